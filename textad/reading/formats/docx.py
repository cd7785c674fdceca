"""DOCX, read as if tracked changes were accepted.

docx2python gives hidden text as the writer's, and reports neither page breaks nor tracked changes.
"""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any
from zipfile import ZipFile

from textad.errors import LimitError
from textad.reading.block_quotations import Role
from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.format import Format
from textad.reading.formats.mail import MIME_START, read_message
from textad.reading.formats.office_text import ChangesAccepted, FootnotesFollow, lineage, points, style_role
from textad.reading.formats.rtf import write_rtf
from textad.reading.formats.symbol_fonts import as_shown
from textad.reading.formats.web_page import MARKUP_PER_TEXT
from textad.reading.formats.xml_parts import attribute, local, xml_tree
from textad.reading.markup import write_html
from textad.reading.sources.archives import SIGNATURES, members, open_archive
from textad.reading.sources.decoding import TextFile
from textad.reading.sources.files import Allowance, File, extension

MAIN_PART = "word/document"
DELETED = ("{*}del", "{*}moveFrom")
# Earlier formatting, and the reading above a kanji.
LEFT_OUT = (*DELETED, "{*}pPrChange", "{*}rPrChange", "{*}rt")
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
OFF = ("", "0", "false", "off")
DEEPEST_EMBEDDING = 3


def _read_document(file: File, encoding: str | None) -> Document:
    builder = DocumentBuilder(file.name)
    _write_file(file, builder, Allowance(), 0)
    builder.notes = list({type(note): note for note in builder.notes}.values())
    document = builder.build("docx")
    # Word marks only the breaks, and marks a typed break a second time when it lays out the page.
    return replace(document, page_starts=document.page_starts and tuple(sorted({0, *document.page_starts})))


def _write_file(file: File, builder: DocumentBuilder, unpacked: Allowance, depth: int) -> None:
    if depth > DEEPEST_EMBEDDING:
        raise LimitError(f"{builder.name} has documents inside documents. Open it in Word and save it again.")
    with open_archive(file) as archive:
        unpacked.spend(sum(entry.file_size for entry in archive.infolist()), builder.name)
        main = min((name for name in archive.namelist() if name.startswith(MAIN_PART)), default=MAIN_PART)
        parts = [xml_tree(archive, name) for name in (main, "word/footnotes.xml", "word/endnotes.xml")]
        if any((text.text or "").strip() for part in parts[1:] for text in part.iter("{*}t")):
            builder.notes.append(FootnotesFollow())
        if any(list(part.iter("{*}ins", *DELETED)) for part in parts):
            builder.notes.append(ChangesAccepted())
        styles, embedded = _Styles(xml_tree(archive, "word/styles.xml")), _embedded(archive, main)
        for part in parts:
            running_on = _accept_changes(part)
            for block in part.iter(_paragraph_tag(part), "{*}altChunk"):
                if local(block.tag) == "p":
                    for run in block.iter("{*}r"):
                        _write_run(run, styles.is_hidden(run, block), builder)
                    if block not in running_on:
                        builder.end_paragraph(styles.role(block), styles.indent(block))
                elif chunk := embedded.pop(attribute(block, "id"), None):
                    _write_chunk(
                        replace(chunk, name=f"{builder.name}: {chunk.name}"), builder, unpacked, depth
                    )


def _embedded(archive: ZipFile, main: str) -> dict[str, File]:
    """The files that are stored in the document to be shown as part of it, by their ids."""
    links = xml_tree(archive, f"word/_rels/{posixpath.basename(main)}.rels")
    ids = {
        posixpath.normpath(posixpath.join("/word", link.get("Target", ""))).lstrip("/"): link.get("Id")
        for link in links
        if link.get("Type", "").lower().endswith("afchunk")
    }
    return {ids[file.name]: file for file in members(archive) if file.name in ids}


def _write_chunk(chunk: File, builder: DocumentBuilder, unpacked: Allowance, depth: int) -> None:
    unpacked.admit(replace(chunk, size=0))
    head = chunk.head(1000)
    if head.startswith(SIGNATURES):
        _write_file(chunk, builder, unpacked, depth + 1)
    elif head.startswith(b"{\\rtf"):
        write_rtf(chunk, builder)
    elif MIME_START.match(head.decode("latin-1")):
        _write_lines(read_message(chunk)["text"], builder)
    elif extension(chunk.name) == "txt":
        _write_lines(TextFile(chunk, None).whole(), builder)
    else:
        write_html(TextFile(chunk, None, markup=True).whole(MARKUP_PER_TEXT), builder)
        builder.end_paragraph()


def _write_lines(text: str, builder: DocumentBuilder) -> None:
    for line in text.splitlines():
        builder.write(line)
        builder.end_paragraph()


def _setting(elements: Iterable[Any], path: str, key: str = "val") -> str:
    """From the first element that has it, or empty. A switch with no value is on."""
    found = (element.find("{*}" + path.replace("/", "/{*}")) for element in elements)
    values = (attribute(one, key, "true" if key == "val" else "") for one in found if one is not None)
    return next(filter(None, values), "")


class _Styles:
    def __init__(self, root: Any) -> None:
        styles = {attribute(style, "styleId"): style for style in root.iter("{*}style")}
        self.lineage = cache(
            lambda key: list(lineage(styles, key, lambda style: _setting([style], "basedOn")))
        )
        self.any_hidden = root.find(".//{*}vanish") is not None

    def _of(self, paragraph: Any) -> list[Any]:
        return self.lineage(_setting([paragraph], "pPr/pStyle"))

    def is_hidden(self, run: Any, paragraph: Any) -> bool:
        styles = (
            [*self.lineage(_setting([run], "rPr/rStyle")), *self._of(paragraph)] if self.any_hidden else []
        )
        return _setting([run, *styles], "rPr/vanish") not in OFF

    def role(self, paragraph: Any) -> Role:
        """A style's id is in the author's language, but the built-in names are always English."""
        if _setting([paragraph], "pPr/outlineLvl") not in ("", "9"):
            return "heading"
        names = [
            *(_setting([style], "name") for style in self._of(paragraph)[:2]),
            _setting([paragraph], "pPr/pStyle"),
        ]
        return next(filter(None, map(style_role, names)), "body")

    def indent(self, paragraph: Any) -> float | None:
        sources = [paragraph, *self._of(paragraph)]
        is_item = _setting(sources, "pPr/numPr/numId") not in OFF or _setting(sources[1:], "name").startswith(
            "List"
        )
        if (
            is_item
            or _setting(sources, "pPr/ind", "hanging") not in OFF
            or local(paragraph.getparent().tag) == "tc"
        ):
            return None
        return points(_setting(sources, "pPr/ind", "left") or _setting(sources, "pPr/ind", "start"))


def _paragraph_tag(root: Any) -> str:
    return str(root.tag.removesuffix(local(root.tag)) + "p")


def _accept_changes(root: Any) -> set[Any]:
    """Leaves what Word shows, in its order. Gives the paragraphs whose mark was deleted, which run on."""
    from lxml.etree import strip_elements, strip_tags

    paragraph_tag = _paragraph_tag(root)
    marks = (mark.getparent() for mark in root.iter(*DELETED))
    running_on = {next(mark.iterancestors(paragraph_tag), None) for mark in marks if local(mark.tag) == "rPr"}
    # The copy for older programs is needed only where the newer form has no text, as with an emoji.
    for copy in list(root.iter("{*}Fallback")):
        if any(choice.find(".//{*}t") is not None for choice in copy.itersiblings(preceding=True)):
            copy.clear()
    strip_elements(root, *LEFT_OUT)
    strip_tags(root, "{*}AlternateContent", "{*}Choice", "{*}Fallback")
    # A text box sits in the middle of a paragraph, and is written after it.
    for box in reversed(list(root.iter("{*}txbxContent"))):
        next(box.iterancestors(paragraph_tag), box.getparent()).addnext(box)
    return running_on


def _write_run(run: Any, hidden: bool, builder: DocumentBuilder) -> None:
    for child in run:
        tag = local(child.tag)
        if tag == "lastRenderedPageBreak" or (tag == "br" and attribute(child, "type") == "page"):
            builder.write(" " if tag == "br" else "")
            builder.start_page()
        elif hidden:
            continue
        elif tag == "t":
            builder.write(
                as_shown(child.text or "", _setting([run], "rPr/rFonts", "ascii")).replace("\xad", "")
            )
        elif tag == "sym" and re.fullmatch(r"[0-9a-fA-F]{1,4}", code := attribute(child, "char")):
            builder.write(as_shown(chr(int(code, 16)), attribute(child, "font")))
        else:
            builder.write(CHARACTERS.get(tag, ""))


DOCX = Format(
    "DOCX",
    ("docx",),
    lambda glimpse: any(part.startswith(MAIN_PART) for part in glimpse.parts),
    read_document=_read_document,
    binary=True,
)
