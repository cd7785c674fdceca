"""PDF: each page's lines with their positions, which `pdf_layout` turns into paragraphs.

pdfminer.six takes six times as long, and leaves running headers, hyphens and page breaks inside sentences.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from textad import limits
from textad.errors import InputError
from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.format import Format, Glimpse
from textad.reading.formats.pdf_furniture import without_furniture
from textad.reading.formats.pdf_layout import Line, write_pages
from textad.reading.messages import damaged, locked
from textad.reading.remarks import Oddities, ReadingNote
from textad.reading.sources.files import File, blocks

if TYPE_CHECKING:
    import pypdfium2 as pdfium

# PDFium must not be entered from two threads, and the app serves each visitor from a thread.
PDFIUM_LOCK = threading.Lock()
# PDFium puts one of these in place of a hyphen at the end of a line, and leaves out the line break.
HYPHEN_MARKS = "\x02\ufffe"
LINE = re.compile(f"[^\\s{HYPHEN_MARKS}][^\r\n{HYPHEN_MARKS}]*[{HYPHEN_MARKS}]?")
UNREADABLE = re.compile("[\x00-\x08\x0b-\x1f\ue000-\uf8ff\ufffd]")
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
OCR_ADVICE = "Run it through OCR (for example OCRmyPDF) and try again."


class FurnitureLeftOut(ReadingNote, kind="page_furniture_left_out"):
    sentence = "Running headers, footers and page numbers were left out."


def _recognises(glimpse: Glimpse) -> bool:
    head = glimpse.head
    return head.lstrip().startswith(b"%PDF-") or (glimpse.extension == "pdf" and b"%PDF-" in head[:1024])


def _read_document(file: File, given_encoding: str | None) -> Document:
    with file.open() as stream:
        data = b"".join(blocks(stream))
    with PDFIUM_LOCK:
        pages = list(_pages(data, file.name))
    text = "".join(line.text for page in pages for line in page)
    if not text:
        raise InputError(f"{file.name} has no text layer, so it is probably a scan. {OCR_ADVICE}")
    if len(UNREADABLE.findall(text)) > len(text) / 4:
        raise InputError(f"The fonts of {file.name} don't say which letters they show. {OCR_ADVICE}")

    builder = DocumentBuilder(file.name)
    scans = Oddities("page")
    for number, page in enumerate(pages, 1):
        if not page:
            scans.add("scanned", number)
    builder.notes += scans
    kept = without_furniture(pages)
    if kept != pages:
        builder.notes.append(FurnitureLeftOut())
    write_pages(kept, builder)
    return builder.build("pdf")


def _pages(data: bytes, name: str) -> Iterator[list[Line]]:
    import pypdfium2 as pdfium

    characters = 0
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            for index in range(len(document)):
                with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
                    characters += text_page.count_chars()
                    limits.TEXT_CHARACTERS.check(characters, name)
                    yield list(_lines(text_page))
    except pdfium.PdfiumError as error:
        raise (
            locked(name) if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD else damaged(name, error)
        ) from error


def _lines(page: pdfium.PdfTextPage) -> Iterator[Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    # One call for each character, because the text that PDFium gives whole is not indexed like its boxes.
    codes = (FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    for match in LINE.finditer(text):
        line = match[0].rstrip()
        first, last = match.start(), match.start() + len(line) - 1
        lefts, _, rights, _ = zip(
            *(page.get_charbox(index, loose=True) for index in (first, last)), strict=True
        )
        letters = [index for index in range(first, last + 1, len(line) // 7 + 1) if text[index] != " "]
        boxes = (page.get_charbox(index, loose=True) for index in letters)
        heights = sorted((top - bottom, bottom) for _, bottom, _, top in boxes)
        height, bottom = heights[len(heights) // 2]
        if line[-1] in HYPHEN_MARKS:
            line = f"{line[:-1]}-"
        line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(LIGATURES)
        yield Line(line, min(lefts), max(rights), bottom, max(height, 1))


PDF = Format("PDF", ("pdf",), _recognises, read_document=_read_document, binary=True)
