"""Workbooks: XLSX, XLS and ODS."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from textad import limits
from textad.errors import InputError
from textad.reading.corpus import Batches, Detected
from textad.reading.formats.format import LOCKED_PART, OLE_SIGNATURE, Format, Glimpse
from textad.reading.formats.leading_zeros import restore_leading_zeros, sheet_part
from textad.reading.formats.stray_cells import without_gaps
from textad.reading.formats.workbook import OverMemoryCapError, Sheet, read_sheets
from textad.reading.messages import CHOICES_LISTED, damaged, listed
from textad.reading.notes import ReadingNote
from textad.reading.options import Options
from textad.reading.sources.archives import open_archive
from textad.reading.sources.files import File
from textad.reading.tables.cell_kinds import word_count
from textad.reading.tables.grids import Grid, NumberedRow

SAMPLE_ROWS = 100
# A workbook that takes more than this for each byte of its XML is mostly gaps.
MEMORY_PER_BYTE, BARE_PROCESS = 8, 48 * limits.MEGABYTE
LARGEST_REWRITTEN = 100 * limits.MEGABYTE
ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"


@dataclass(frozen=True)
class SheetChosen(ReadingNote, kind="sheet_chosen"):
    sheet: str
    others: tuple[str, ...]

    @property
    def sentence(self) -> str:
        return f"Read the sheet {listed([self.sheet])}, which has the most text, not {listed(self.others)}."


def _read_rows(format: str, file: File, options: Options) -> Batches:
    names: list[str] = []

    def choose(visible: dict[str, bool]) -> list[str]:
        names[:] = visible
        if not names:
            raise damaged(file.name, "it has no worksheet")
        if options.sheet is not None:
            return [_named_sheet(tuple(names), str(options.sheet), file.name)]
        return list(filter(visible.get, names)) or names

    sheet, file, moved = _sheet_with_most_text(file, format, choose)
    for row in sheet.rows:
        row[:] = map(_cell, row)
    numbers: dict[int, int] = {}
    if format == "xlsx":
        with open_archive(file) as archive:
            restore_leading_zeros(archive, sheet.name, sheet.rows, sheet.top, sheet.left)
            numbers = moved.get(sheet_part(archive, sheet.name), {}) if moved else {}
    label = file.name if len(names) == 1 else f"{file.name}, sheet {listed([sheet.name])}"
    grid = Grid(_numbered(sheet.rows, sheet.top, numbers), label, options.header)
    if len(names) > 1 and options.sheet is None:
        grid.notes.append(SheetChosen(sheet.name, tuple(name for name in names if name != sheet.name)))
    detected = Detected(format, header=grid.header, sheet=sheet.name, sheets=tuple(names))
    return Batches(grid.frames(), detected, grid.notes)


def _sheet_with_most_text(
    file: File, format: str, choose: Callable[[dict[str, bool]], list[str]]
) -> tuple[Sheet, File, dict[str, dict[int, int]]]:
    """Also the file that it was read from, and the rows that `without_gaps` moved in that."""

    def within(most: int) -> Sheet:
        with file.open() as stream:
            return max(
                read_sheets(stream.read(), file.name, choose, BARE_PROCESS + most), key=_amount_of_text
            )

    stored, moved = file.size, dict[str, dict[int, int]]()
    if format != "xls":
        with open_archive(file) as archive:
            stored = sum(entry.file_size for entry in archive.infolist())
            if stored <= LARGEST_REWRITTEN:
                with suppress(OverMemoryCapError, *[InputError] * (format == "ods")):
                    return within(MEMORY_PER_BYTE * stored), file, moved
                file, moved = without_gaps(file, archive)
    try:
        return within(limits.UNPACKED_MB.value * limits.MEGABYTE + 2 * stored), file, moved
    except OverMemoryCapError:
        raise limits.UNPACKED_MB.error(f"{file.name}, up to its farthest filled cell,") from None


def _numbered(rows: list[list[Any]], top: int, moved: dict[int, int]) -> Iterator[NumberedRow]:
    number = top
    for place, row in enumerate(rows, top + 1):
        number = moved.get(place, number + 1)
        yield number, row


def _named_sheet(names: tuple[str, ...], wanted: str, file_name: str) -> str:
    for name in sorted(names, key=lambda name: name != wanted):
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(
        f"{file_name} has no sheet {listed([wanted])}. Choose from {listed(names, CHOICES_LISTED)}.",
        "--sheet",
    )


def _amount_of_text(sheet: Sheet) -> float:
    sample = sheet.rows[:SAMPLE_ROWS]
    texts = [[cell for cell in row if isinstance(cell, str)] for row in sample]
    # Capped for each row, so that a few long instructions don't outweigh many short answers.
    words = sum(min(10, max(0, max(map(word_count, row), default=0) - 0.9)) for row in texts)
    return words * len(sheet.rows) / max(len(texts), 1)


def _cell(value: Any) -> Any:
    # A workbook stores every number as a float.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return None if value == "" else value


def _is_xls(glimpse: Glimpse) -> bool:
    """The list of an OLE file's contents may lie anywhere in it, so the name has a say."""
    is_word = (
        glimpse.extension in ("doc", "docx", "msg") or "WordDocument".encode("utf-16-le") in glimpse.head
    )
    is_locked = LOCKED_PART in glimpse.head
    return (
        glimpse.head.startswith(OLE_SIGNATURE)
        and not is_locked
        and (glimpse.extension == "xls" or not is_word)
    )


XLSX = Format(
    "XLSX",
    ("xlsx", "xlsm"),
    lambda glimpse: "xl/workbook.xml" in glimpse.parts,
    partial(_read_rows, "xlsx"),
    binary=True,
)
XLS = Format("XLS", ("xls",), _is_xls, partial(_read_rows, "xls"), binary=True)
ODS = Format(
    "ODS",
    ("ods",),
    lambda glimpse: any(part.startswith(ODS_TYPE) for part in glimpse.parts),
    partial(_read_rows, "ods"),
    binary=True,
)
