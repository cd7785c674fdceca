"""Measure a workbook before calamine opens it.

calamine allocates every cell up to the farthest filled one, copies a repeated text into each of its cells,
and ends the whole process if memory runs out. A file of a few kilobytes can ask for that.
"""

import re
import zipfile
from collections.abc import Iterator

from textad import limits
from textad.reading.formats.xml_parts import column_number, xml_events
from textad.reading.messages import library_errors
from textad.reading.sources.archives import open_entry
from textad.reading.sources.files import blocks

FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br=["\']([A-Za-z]+)0*(\d{1,20})\d*["\'][^<>]*(?<!/)>')
SHARED_TEXT_USE = re.compile(rb't=["\']s["\'][^<>]*>\s*<(?:\w+:)?v>0*(\d{1,20})<')
SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si\s*/>")
BYTES_PER_CELL = 32
SHORT_TEXT = 100


def check_workbook_size(archive: zipfile.ZipFile, format: str, name: str) -> None:
    most = limits.UNPACKED_MB.value * limits.MEGABYTE
    for size in _ods_sizes(archive, name) if format == "ods" else _xlsx_sizes(archive):
        if size > most:
            limits.UNPACKED_MB.check(size / limits.MEGABYTE, f"{name}, up to its farthest filled cell,")


def _blocks(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    with open_entry(archive, entry) as part:
        yield from blocks(part)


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


def _ods_sizes(archive: zipfile.ZipFile, name: str) -> Iterator[int]:
    """ODS writes a run of equal rows, cells or spaces once, with a count."""

    def repeats(attributes: dict[str, str], key: str) -> int:
        if key not in attributes:
            return 1
        with library_errors(name):
            return abs(int(attributes[key]))

    for entry in archive.infolist():
        if entry.filename != "content.xml":
            yield sum(map(len, _blocks(archive, entry)))
    row = column = last_row = last_column = stored = 0
    row_copies = copies = 1
    for event, content, attributes in xml_events(archive, "content.xml"):
        if event == "end":
            continue
        if event == "text":
            stored += len(content.strip()) * copies
        elif content == "table":
            stored += last_row * last_column * BYTES_PER_CELL
            row = last_row = last_column = 0
        elif content == "table-row":
            row_copies = repeats(attributes, "number-rows-repeated")
            row, column = row + row_copies, 0
        elif content.endswith("table-cell"):
            across = repeats(attributes, "number-columns-repeated")
            column, copies = column + across, across * row_copies
            if any("value" in key or key == "formula" for key in attributes):
                last_row, last_column = row, max(last_column, column)
                stored += sum(map(len, attributes.values())) * copies
        elif content == "s":
            stored += repeats(attributes, "c") * copies
        yield stored + last_row * last_column * BYTES_PER_CELL
