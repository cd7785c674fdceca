"""Measure a workbook before calamine opens it.

calamine allocates every cell up to the farthest filled one, copies a repeated text into each of its cells,
and ends the whole process if memory runs out. A file of a few kilobytes can ask for that.
"""

import re
import zipfile
from collections.abc import Iterator
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml.expatreader import create_parser

from textad import limits
from textad.reading import archives
from textad.reading.formats.xml_parts import column_number

FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br=["\']([A-Za-z]+)(\d+)["\'][^<>]*(?<!/)>')
SHARED_TEXT_USE = re.compile(rb't=["\']s["\'][^<>]*>\s*<(?:\w+:)?v>(\d+)<')
SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si\s*/>")
BYTES_PER_CELL = 32
SHORT_TEXT = 100


def check_workbook_size(archive: zipfile.ZipFile, format: str, name: str) -> None:
    for size in _ods_sizes(archive) if format == "ods" else _xlsx_sizes(archive):
        limits.UNPACKED_MB.check(size / limits.MEGABYTE, f"{name}, up to its farthest filled cell,")


def _blocks(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    with archives.open_entry(archive, entry) as part:
        yield from archives.blocks(part)


def _xlsx_sizes(archive: zipfile.ZipFile) -> Iterator[int]:
    shared = _long_shared_texts(archive)
    # Every part is read to its end, which is where zipfile notices a false declared size.
    for entry in archive.infolist():
        rows = columns = texts = 0
        tail = b""
        for block in _blocks(archive, entry):
            places = FILLED_CELL.findall(tail + block)
            rows = max(rows, max((int(row) for _, row in places), default=0))
            columns = max([columns, *map(column_number, {column for column, _ in places})])
            if shared:
                texts += sum(shared.get(int(index), 0) for index in SHARED_TEXT_USE.findall(block))
            tail = block[-200:]
            yield rows * columns * BYTES_PER_CELL + texts


def _long_shared_texts(archive: zipfile.ZipFile) -> dict[int, int]:
    sizes, index, size = {}, 0, 0
    for entry in archive.infolist():
        for block in _blocks(archive, entry) if entry.filename.lower().endswith("sharedstrings.xml") else ():
            *ended, rest = SHARED_TEXT_END.split(block)
            for piece in ended:
                if size + len(piece) > SHORT_TEXT:
                    sizes[index] = size + len(piece)
                index, size = index + 1, 0
            size += len(rest)
    return sizes


def _ods_sizes(archive: zipfile.ZipFile) -> Iterator[int]:
    extent, parser = _OdsExtent(), create_parser(forbid_dtd=True)
    parser.setContentHandler(extent)
    for entry in archive.infolist():
        for block in _blocks(archive, entry):
            if entry.filename == "content.xml":
                parser.feed(block)
                yield extent.size


class _OdsExtent(ContentHandler):
    """ODS writes a run of equal rows, cells or spaces once, with a count."""

    def __init__(self) -> None:
        self.row = self.column = self.last_row = self.last_column = self.stored = 0
        self.row_copies = self.copies = 1

    @property
    def size(self) -> int:
        return self.stored + self.last_row * self.last_column * BYTES_PER_CELL

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        if name == "table:table":
            self.stored = self.size
            self.row = self.last_row = self.last_column = 0
        elif name == "table:table-row":
            self.row_copies = abs(int(attrs.get("table:number-rows-repeated", "1")))
            self.row, self.column = self.row + self.row_copies, 0
        elif name.endswith("table-cell"):
            across = abs(int(attrs.get("table:number-columns-repeated", "1")))
            self.column += across
            self.copies = across * self.row_copies
            if any(key.startswith("office:") or key == "table:formula" for key in attrs.getNames()):
                self.last_row, self.last_column = self.row, max(self.last_column, self.column)
                self.stored += sum(map(len, attrs.values())) * self.copies
        elif name == "text:s":
            self.stored += abs(int(attrs.get("text:c", "1"))) * self.copies

    def characters(self, content: str) -> None:
        self.stored += len(content.strip()) * self.copies
