"""DOCX, read as if tracked changes were accepted. The XML is streamed, so size costs no memory.

docx2python reads hidden text as the writer's, and reports neither page breaks nor tracked changes.
"""

import re
import zipfile
from collections import Counter
from dataclasses import replace

from textad.reading.document import Document, DocumentBuilder, Role
from textad.reading.formats.format import Format, Glimpse
from textad.reading.formats.xml_parts import xml_elements, xml_events
from textad.reading.messages import damaged
from textad.reading.remarks import ReadingNote
from textad.reading.sources.archives import open_archive
from textad.reading.sources.files import File

# Deleted text, a second copy for older programs, earlier formatting, and the reading above a kanji.
LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPrChange", "rPrChange", "rt"})
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
STYLE_ROLES: dict[str, Role] = {r"heading ?\d|(sub)?title$": "heading", r".*quot|block ?text": "quotation"}
DEEPEST_ELEMENT = 1000
MAIN_PART = "word/document"


class FootnotesFollow(ReadingNote, kind="footnotes_follow"):
    sentence = "Footnotes and endnotes follow the main text."


class ChangesAccepted(ReadingNote, kind="tracked_changes_accepted"):
    sentence = "Tracked changes were read as accepted."


def _recognises(glimpse: Glimpse) -> bool:
    return any(part.startswith(MAIN_PART) for part in glimpse.parts)


def _read_document(file: File, given_encoding: str | None) -> Document:
    builder = DocumentBuilder(file.name)
    with open_archive(file) as archive:
        body = _Body(builder, _style_roles(archive))
        body.read(archive, min(name for name in archive.namelist() if name.startswith(MAIN_PART)))
        paragraphs = body.paragraphs
        body.read(archive, "word/footnotes.xml")
        body.read(archive, "word/endnotes.xml")
    if body.paragraphs > paragraphs:
        builder.notes.append(FootnotesFollow())
    if body.tracked_changes:
        builder.notes.append(ChangesAccepted())
    return _with_first_page(builder.build("docx"))


def _with_first_page(document: Document) -> Document:
    """Word marks only the breaks, and marks a typed break a second time when it lays out the page."""
    if not document.page_starts:
        return document
    return replace(document, page_starts=tuple(dict.fromkeys((0, *document.page_starts))))


def _style_roles(archive: zipfile.ZipFile) -> dict[str, Role]:
    """A style's id is in the author's language, but the built-in names are always English."""
    own: dict[str, Role | None] = {}
    bases, style = {}, ""
    for tag, attributes in xml_elements(archive, "word/styles.xml"):
        if tag == "style":
            style = attributes.get("styleId", "")
        elif tag == "name":
            own[style] = _role(attributes.get("val", ""))
        elif tag == "basedOn":
            bases[style] = attributes.get("val", "")
    return {style: role or own.get(bases.get(style, "")) or "body" for style, role in own.items()}


def _role(style_name: str) -> Role | None:
    return next((role for pattern, role in STYLE_ROLES.items() if re.match(pattern, style_name, re.I)), None)


class _Body:
    def __init__(self, builder: DocumentBuilder, roles: dict[str, Role]) -> None:
        self.builder, self.roles = builder, roles
        self.stack = ["", ""]
        self.left_out = 0
        self.role: Role = "body"
        self.hidden_run = self.joins_next = self.tracked_changes = self.has_text = False
        self.paragraphs = 0
        # A text box sits in the middle of a paragraph, and is written after it.
        self.boxes: list[str] = []
        self.open: Counter[str] = Counter()

    def read(self, archive: zipfile.ZipFile, part: str) -> None:
        for event, content, attributes in xml_events(archive, part):
            if event == "start":
                self._start(content, attributes)
            elif event == "end":
                self._end()
            elif self.stack[-1] == "t" and not self.left_out and not self.hidden_run:
                self._write(content.replace("\xad", ""))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        grandparent, parent = self.stack[-2:]
        value = attributes.get("val", "")
        self.stack.append(tag)
        self.open[tag] += 1
        if len(self.stack) > DEEPEST_ELEMENT:
            raise damaged(self.builder.name, "its XML is nested too deeply")
        self.tracked_changes |= tag in ("ins", "del", "moveFrom")
        if self.left_out or tag in LEFT_OUT:
            self.joins_next |= not self.left_out and parent == "rPr" and tag in ("del", "moveFrom")
            self.left_out += 1
        elif tag == "r":
            self.hidden_run = False
        elif tag == "vanish" and grandparent == "r":
            self.hidden_run = value not in ("0", "false")
        elif tag == "lastRenderedPageBreak" or (tag == "br" and attributes.get("type") == "page"):
            self._write(" " if tag == "br" else "")
            self.builder.start_page()
        elif tag in CHARACTERS and parent == "r":
            self._write(CHARACTERS[tag])
        elif tag == "pStyle" and not self.open["txbxContent"]:
            self.role = self.roles.get(value) or _role(value) or "body"
        elif tag == "outlineLvl" and value != "9":
            self.role = "heading"

    def _write(self, text: str) -> None:
        self.has_text |= bool(text.strip())
        if self.open["txbxContent"]:
            self.boxes.append(text)
        else:
            self.builder.write(text)

    def _end(self) -> None:
        tag = self.stack.pop()
        self.open[tag] -= 1
        if self.left_out:
            self.left_out -= 1
        elif tag == "p" and self.open["txbxContent"]:
            self.boxes.append("\n\n")
        elif tag == "p":
            if not self.joins_next:
                self._end_paragraph()
            self.role, self.joins_next = "body", False

    def _end_paragraph(self) -> None:
        self.builder.end_paragraph(self.role)
        self.builder.write("".join(self.boxes))
        self.builder.end_paragraph()
        self.paragraphs += self.has_text
        self.boxes, self.has_text = [], False


DOCX = Format("DOCX", ("docx",), _recognises, read_document=_read_document, binary=True)
