"""DOCX, read as if tracked changes were accepted.

docx2python gives hidden text as the writer's, and reports neither page breaks nor tracked changes.
"""

import re
from dataclasses import replace
from typing import Any

from textad.reading.document import Document, DocumentBuilder, Role
from textad.reading.formats.format import Format
from textad.reading.formats.xml_parts import attribute, local, xml_tree
from textad.reading.remarks import ReadingNote
from textad.reading.sources.archives import open_archive
from textad.reading.sources.files import File

MAIN_PART = "word/document"
DELETED = ("{*}del", "{*}moveFrom")
# A second copy for older programs, earlier formatting, and the reading above a kanji.
LEFT_OUT = (*DELETED, "{*}Fallback", "{*}pPrChange", "{*}rPrChange", "{*}rt")
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
STYLE_ROLES: dict[str, Role] = {r"heading ?\d|(sub)?title$": "heading", r".*quot|block ?text": "quotation"}


class FootnotesFollow(ReadingNote, kind="footnotes_follow"):
    sentence = "Footnotes and endnotes follow the main text."


class ChangesAccepted(ReadingNote, kind="tracked_changes_accepted"):
    sentence = "Tracked changes were read as accepted."


def _read_document(file: File, encoding: str | None) -> Document:
    with open_archive(file) as archive:
        main = min(name for name in archive.namelist() if name.startswith(MAIN_PART))
        parts = [xml_tree(archive, name) for name in (main, "word/footnotes.xml", "word/endnotes.xml")]
        roles = _style_roles(xml_tree(archive, "word/styles.xml"))
    builder = DocumentBuilder(file.name)
    if any((text.text or "").strip() for part in parts[1:] for text in part.iter("{*}t")):
        builder.notes.append(FootnotesFollow())
    if any(list(part.iter("{*}ins", *DELETED)) for part in parts):
        builder.notes.append(ChangesAccepted())
    for part in parts:
        _write_part(part, roles, builder)
    document = builder.build("docx")
    # Word marks only the breaks, and marks a typed break a second time when it lays out the page.
    return replace(document, page_starts=document.page_starts and tuple(sorted({0, *document.page_starts})))


def _style_roles(styles: Any) -> dict[str, Role | None]:
    """A style's id is in the author's language, but the built-in names are always English."""
    by_id = {attribute(style, "styleId"): style for style in styles.iter("{*}style")}
    own = {key: _role(_setting(style, "{*}name")) for key, style in by_id.items()}
    return {key: own[key] or own.get(_setting(style, "{*}basedOn")) for key, style in by_id.items()}


def _role(style_name: str) -> Role | None:
    return next((role for pattern, role in STYLE_ROLES.items() if re.match(pattern, style_name, re.I)), None)


def _setting(element: Any, path: str) -> str:
    """Empty if it is absent. A switch with no value is on."""
    found = element.find(path)
    return "" if found is None else attribute(found, "val", "true")


def _write_part(root: Any, roles: dict[str, Role | None], builder: DocumentBuilder) -> None:
    from lxml.etree import strip_elements

    paragraph_tag = root.tag.removesuffix(local(root.tag)) + "p"
    # A paragraph whose own mark was deleted runs on into the next.
    marks = (mark.getparent() for mark in root.iter(*DELETED))
    running_on = {next(mark.iterancestors(paragraph_tag), None) for mark in marks if local(mark.tag) == "rPr"}
    strip_elements(root, *LEFT_OUT)
    # A text box sits in the middle of a paragraph, and is written after it.
    for box in reversed(list(root.iter("{*}txbxContent"))):
        next(box.iterancestors(paragraph_tag), box.getparent()).addnext(box)
    for paragraph in root.iter(paragraph_tag):
        for run in paragraph.iter("{*}r"):
            _write_run(run, builder)
        if paragraph not in running_on:
            style = _setting(paragraph, "{*}pPr/{*}pStyle")
            outlined = _setting(paragraph, "{*}pPr/{*}outlineLvl") not in ("", "9")
            builder.end_paragraph("heading" if outlined else roles.get(style) or _role(style) or "body")


def _write_run(run: Any, builder: DocumentBuilder) -> None:
    shown = _setting(run, "{*}rPr/{*}vanish") in ("", "0", "false", "off")
    for child in run:
        tag = local(child.tag)
        if tag == "lastRenderedPageBreak" or (tag == "br" and attribute(child, "type") == "page"):
            builder.write(" " if tag == "br" else "")
            builder.start_page()
        elif shown:
            builder.write((child.text or "").replace("\xad", "") if tag == "t" else CHARACTERS.get(tag, ""))


DOCX = Format(
    "DOCX",
    ("docx",),
    lambda glimpse: any(part.startswith(MAIN_PART) for part in glimpse.parts),
    read_document=_read_document,
    binary=True,
)
