"""PDF: each page's lines with their positions, which `pdf_layout` turns into paragraphs."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from textad import limits
from textad.errors import InputError
from textad.reading.archives import blocks
from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.pdf_furniture import without_furniture
from textad.reading.formats.pdf_layout import Line, write_pages
from textad.reading.messages import Tally
from textad.reading.sources import File

# PDFium must not be entered from two threads, and the app serves each visitor from a thread.
PDFIUM_LOCK = threading.Lock()
# PDFium puts one of these in place of a hyphen at the end of a line, and leaves out the line break.
HYPHEN_MARKS = "\x02\ufffe"
LINE = re.compile(f"[^\\s{HYPHEN_MARKS}][^\r\n{HYPHEN_MARKS}]*[{HYPHEN_MARKS}]?")
UNREADABLE = re.compile("[\x00-\x08\x0b-\x1f\ue000-\uf8ff\ufffd]")
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
OCR_ADVICE = "Run it through OCR (for example OCRmyPDF) and try again."


def read_pdf(file: File) -> Document:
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
    scans = Tally("No text layer, so OCR is needed for any text there", "page")
    for number, page in enumerate(pages, 1):
        if not page:
            scans.add(number)
    builder.notes += scans.notes()
    kept = without_furniture(pages)
    if kept != pages:
        builder.notes.append("Running headers, footers and page numbers were left out.")
    write_pages(kept, builder)
    return builder.build("pdf")


def _pages(data: bytes, name: str) -> Iterator[list[Line]]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{name} is protected by a password. Save a copy without one.") from None
        raise
    characters = 0
    with closing(document):
        for index in range(len(document)):
            with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
                characters += text_page.count_chars()
                limits.TEXT_CHARACTERS.check(characters, name)
                yield list(_lines(text_page))


def _lines(page: pdfium.PdfTextPage) -> Iterator[Line]:
    # One call for each character, because the text that PDFium gives whole is not indexed like its boxes.
    codes = (pdfium_c.FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    for match in LINE.finditer(text):
        line = match[0].rstrip()
        first, last = match.start(), match.start() + len(line) - 1
        boxes = [page.get_charbox(index, loose=True) for index in (first, last)]
        letters = [index for index in range(first, last + 1, len(line) // 7 + 1) if text[index] != " "]
        heights = sorted(
            (box[3] - box[1], box[1]) for box in (page.get_charbox(i, loose=True) for i in letters)
        )
        height, bottom = heights[len(heights) // 2]
        if line[-1] in HYPHEN_MARKS:
            line = f"{line[:-1]}-"
        line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(LIGATURES)
        yield Line(line, min(box[0] for box in boxes), max(box[2] for box in boxes), bottom, max(height, 1))
