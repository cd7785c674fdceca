"""Measure a workbook before calamine opens it.

calamine allocates every cell up to the farthest filled one, copies a repeated text into each of its cells,
and ends the whole process if memory runs out. A file of a few kilobytes can ask for that.
"""

import re
import zipfile
from collections.abc import Iterator
from typing import Any

from textad import limits
from textad.reading.formats.xml_parts import attribute, local, xml_elements
from textad.reading.sources.archives import open_entry
from textad.reading.sources.files import blocks

FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br=["\']([A-Za-z]+)0*(\d{1,20})\d*["\'][^<>]*(?<!/)>')
SHARED_TEXT_USE = re.compile(rb't=["\']s["\'][^<>]*>\s*<(?:\w+:)?v>0*(\d{1,20})<')
SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si\s*/>")
BYTES_PER_CELL = 32
SHORT_TEXT = 100
LARGEST_REWRITTEN = 100 * limits.MEGABYTE


def check_workbook_size(archive: zipfile.ZipFile, format: str, name: str) -> None:
    most = limits.UNPACKED_MB.value * limits.MEGABYTE
    for size in _sizes(archive, format):
        if size > most:
            limits.UNPACKED_MB.check(size / limits.MEGABYTE, f"{name}, up to its farthest filled cell,")


def is_mostly_gaps(archive: zipfile.ZipFile, format: str, name: str) -> bool:
    """Whether opening it would take far more memory than its XML does. If not, its size has been checked."""
    stored = sum(entry.file_size for entry in archive.infolist())
    if stored <= LARGEST_REWRITTEN:
        ample = min(8 * stored + 4 * limits.MEGABYTE, limits.UNPACKED_MB.value * limits.MEGABYTE)
        return any(size > ample for size in _sizes(archive, format))
    check_workbook_size(archive, format, name)
    return False


def _sizes(archive: zipfile.ZipFile, format: str) -> Iterator[int]:
    return _ods_sizes(archive) if format == "ods" else _xlsx_sizes(archive)


def column_number(letters: bytes) -> int:
    """A sheet's column, from 1: A is 1 and AA is 27."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:8])))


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


def _ods_sizes(archive: zipfile.ZipFile) -> Iterator[int]:
    """ODS writes a run of equal rows, cells or spaces once, with a count."""

    def repeats(element: Any, key: str) -> int:
        return int(re.sub(r"\D", "", attribute(element, key)).lstrip("0")[:20] or 1)

    for entry in archive.infolist():
        if entry.filename != "content.xml":
            yield sum(map(len, _blocks(archive, entry)))
    row = column = last_row = last_column = stored = in_cell = 0
    for element in xml_elements(archive, "content.xml"):
        tag, before = local(element.tag), element.getprevious()
        in_cell += len("".join([*element.itertext(), "" if before is None else before.tail or ""]).strip())
        if tag == "s":
            in_cell += repeats(element, "c")
        elif tag.endswith("table-cell"):
            across = repeats(element, "number-columns-repeated")
            down = repeats(element.getparent(), "number-rows-repeated")
            column += across
            if any("value" in key or local(key) == "formula" for key in element.attrib):
                last_row, last_column = row + down, max(last_column, column)
                in_cell += sum(map(len, element.values()))
            stored, in_cell = stored + in_cell * across * down, 0
            yield stored + last_row * last_column * BYTES_PER_CELL
        elif tag == "table-row":
            row, column = row + repeats(element, "number-rows-repeated"), 0
        elif tag == "table":
            stored += last_row * last_column * BYTES_PER_CELL
            row = last_row = last_column = 0
