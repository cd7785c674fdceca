"""PDF: each page's lines with their positions, which `pdf_layout` turns into paragraphs.

pdfminer.six takes six times as long, and leaves running headers, hyphens and page breaks inside sentences.
"""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

from textad import limits
from textad.errors import InputError
from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.format import Format, Glimpse
from textad.reading.formats.pdf_columns import in_reading_order, without_line_numbers
from textad.reading.formats.pdf_furniture import without_furniture
from textad.reading.formats.pdf_layout import write_pages
from textad.reading.formats.pdf_lines import Line, page_lines
from textad.reading.messages import damaged, locked
from textad.reading.notes import Oddities, ReadingNote
from textad.reading.sources.files import File, blocks

# PDFium must not be entered from two threads, and the app serves each visitor from a thread.
PDFIUM_LOCK = threading.Lock()
UNREADABLE = re.compile("[\x00-\x08\x0b-\x1f\ue000-\uf8ff\ufffd]")
OCR_ADVICE = "Run it through OCR (for example OCRmyPDF) and try again."


class FurnitureLeftOut(ReadingNote, kind="page_furniture_left_out"):
    sentence = "Running headers, footers and page numbers were left out."


class LineNumbersLeftOut(ReadingNote, kind="line_numbers_left_out"):
    sentence = "The line numbers in the margin were left out."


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
    unnumbered = without_line_numbers(pages)
    if unnumbered != pages:
        builder.notes.append(LineNumbersLeftOut())
    kept = without_furniture(unnumbered)
    if kept != unnumbered:
        builder.notes.append(FurnitureLeftOut())
    write_pages(list(map(in_reading_order, kept)), builder)
    return builder.build("pdf")


def _pages(data: bytes, name: str) -> Iterator[list[Line]]:
    import pypdfium2 as pdfium

    characters = 0

    def count_characters(more: int) -> None:
        nonlocal characters
        limits.TEXT_CHARACTERS.check(characters := characters + more, name)

    try:
        with closing(pdfium.PdfDocument(data)) as document:
            for index in range(len(document)):
                with closing(document[index]) as page:
                    yield page_lines(page, count_characters)
    except pdfium.PdfiumError as error:
        raise (
            locked(name) if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD else damaged(name, error)
        ) from error


PDF = Format("PDF", ("pdf",), _recognises, read_document=_read_document, binary=True)
