"""DOCX, read as if tracked changes were accepted. The XML is streamed, so size costs no memory."""

import re
from collections import Counter
from dataclasses import replace
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from textad.reading import archives
from textad.reading.document import Document, DocumentBuilder, Role
from textad.reading.formats.xml_parts import local_name, parse_part
from textad.reading.sources import File

# Deleted text, a second copy for older programs, earlier formatting, and the reading above a kanji.
LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "pPrChange", "rPrChange", "rt"})
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
STYLE_ROLES: dict[str, Role] = {r"heading ?\d|(sub)?title$": "heading", r".*quot|block ?text": "quotation"}
DEEPEST_ELEMENT = 1000


def read_docx(file: File) -> Document:
    builder = DocumentBuilder(file.name)
    with file.open_seekable() as stream:
        archive = archives.open_archive(stream, file.name)
        names = archive.namelist()
        styles = _Styles()
        if "word/styles.xml" in names:
            parse_part(archive, "word/styles.xml", styles)
        body = _Body(builder, styles)
        parse_part(archive, min(name for name in names if name.startswith("word/document")), body)
        paragraphs = body.paragraphs
        for part in ("word/footnotes.xml", "word/endnotes.xml"):
            if part in names:
                parse_part(archive, part, body)
    if body.paragraphs > paragraphs:
        builder.notes.append("Footnotes and endnotes follow the main text.")
    if body.tracked_changes:
        builder.notes.append("Tracked changes were read as accepted.")

    return _with_first_page(builder.build("docx"))


def _with_first_page(document: Document) -> Document:
    """Word marks only the breaks, and marks a typed break a second time when it lays out the page."""
    if not document.page_starts:
        return document
    return replace(document, page_starts=tuple(dict.fromkeys((0, *document.page_starts))))


def _attribute(attributes: AttributesImpl, name: str) -> str:
    return next((value for key, value in attributes.items() if local_name(key) == name), "")


class _Styles(ContentHandler):
    """A style's id is in the author's language, but the built-in names are always English."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.bases: dict[str, str] = {}
        self.current = ""

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        match local_name(name):
            case "style":
                self.current = _attribute(attrs, "styleId")
            case "name":
                self.names[self.current] = _attribute(attrs, "val")
            case "basedOn":
                self.bases[self.current] = _attribute(attrs, "val")

    def role(self, style: str) -> Role:
        for known in (style, self.bases.get(style, "")):
            for pattern, role in STYLE_ROLES.items():
                if re.match(pattern, self.names.get(known, known), re.I):
                    return role
        return "body"


class _Body(ContentHandler):
    def __init__(self, builder: DocumentBuilder, styles: _Styles) -> None:
        self.builder, self.styles = builder, styles
        self.stack = [""]
        self.left_out = 0
        self.role: Role = "body"
        self.hidden_run = self.joins_next = self.tracked_changes = self.has_text = False
        self.paragraphs = 0
        # A text box sits in the middle of a paragraph, and is written after it.
        self.boxes: list[str] = []
        self.open: Counter[str] = Counter()

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        tag, parent = local_name(name), self.stack[-1]
        self.stack.append(tag)
        self.open[tag] += 1
        if len(self.stack) > DEEPEST_ELEMENT:
            raise ValueError("its XML is nested too deeply")
        self.tracked_changes |= tag in ("ins", "del", "moveFrom")
        if self.left_out or tag in LEFT_OUT:
            self.joins_next |= not self.left_out and parent == "rPr" and tag in ("del", "moveFrom")
            self.left_out += 1
        elif tag == "r":
            self.hidden_run = False
        elif tag == "vanish" and self.stack[-3] == "r":
            self.hidden_run = _attribute(attrs, "val") not in ("0", "false")
        elif tag == "lastRenderedPageBreak" or (tag == "br" and _attribute(attrs, "type") == "page"):
            self._write(" " if tag == "br" else "")
            self.builder.start_page()
        elif tag in CHARACTERS and parent == "r":
            self._write(CHARACTERS[tag])
        elif tag == "pStyle" and not self.open["txbxContent"]:
            self.role = self.styles.role(_attribute(attrs, "val"))
        elif tag == "outlineLvl" and _attribute(attrs, "val") != "9":
            self.role = "heading"

    def characters(self, content: str) -> None:
        if self.stack[-1] == "t" and not self.left_out and not self.hidden_run:
            self._write(content.replace("\xad", ""))

    def _write(self, text: str) -> None:
        self.has_text |= bool(text.strip())
        if self.open["txbxContent"]:
            self.boxes.append(text)
        else:
            self.builder.write(text)

    def endElement(self, name: str) -> None:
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
