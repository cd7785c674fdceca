"""Bring a workbook's stray cells near to its table, since calamine allocates every cell up to the farthest.

By calamine alone, a table with one cell typed at the sheet's end would take 550 GB, and be refused.
"""

import io
import re
import zipfile
from dataclasses import replace
from functools import partial

from textad.reading.sources.archives import open_entry
from textad.reading.sources.files import File, blocks

WIDEST_GAP = 30  # rows or columns
FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br=["\']([A-Za-z]+)0*(\d{1,20})\d*["\'][^<>]*(?<!/)>')
PLACE = re.compile(rb"""(<(?:\w+:)?c\s[^<>]*?\br=["'])([A-Za-z]+)0*(\d{1,20})""")
CLAIMED_AREA = re.compile(rb"<(?:\w+:)?dimension\s[^<>]*/>")
# In ODS, a run of empty cells, or of rows that have only those.
EMPTY_RUN = re.compile(
    rb"""(?<=number-columns-repeated=")\d{3,}(?="[^<>]*/>)"""
    rb"""|(?<=number-rows-repeated=")\d{3,}(?="[^<>]*>(?:\s*<[\w:-]+-cell\b[^<>]*/>)*+\s*</)"""
)


def without_gaps(file: File, archive: zipfile.ZipFile) -> tuple[File, dict[str, dict[int, int]]]:
    """The workbook with no wide gaps; and for each part, the numbers that its moved rows had."""
    buffer, numbers = io.BytesIO(), {}
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name, entry in {entry.filename: entry for entry in archive.infolist()}.items():
            with open_entry(archive, entry) as stream:
                content = b"".join(blocks(stream))
            if name == "content.xml":
                content = EMPTY_RUN.sub(b"%d" % WIDEST_GAP, content)
            elif name.endswith(".xml"):
                content, numbers[name] = _closed_up(content)
            copy.writestr(name, content)
    return replace(file, open_stored=partial(io.BytesIO, buffer.getvalue())), numbers


def _closed_up(sheet: bytes) -> tuple[bytes, dict[int, int]]:
    places = FILLED_CELL.findall(sheet)
    rows = _nearer({int(row) for _, row in places})
    columns = _nearer({column_number(column) for column in {column for column, _ in places}})

    def moved(cell: re.Match[bytes]) -> bytes:
        column, row = column_number(cell[2]), int(cell[3])
        return cell[1] + _letters(columns.get(column, column)) + b"%d" % rows.get(row, row)

    return PLACE.sub(moved, CLAIMED_AREA.sub(b"", sheet)), {new: old for old, new in rows.items()}


def _nearer(filled: set[int]) -> dict[int, int]:
    places, last = {0: 0}, 0
    for place in sorted(filled):
        places[place], last = places[last] + min(place - last, WIDEST_GAP), place
    return places


def column_number(letters: bytes) -> int:
    """A sheet's column, from 1: A is 1 and AA is 27."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:8])))


def _letters(column: int) -> bytes:
    return _letters((column - 1) // 26) + bytes([65 + (column - 1) % 26]) if column else b""
