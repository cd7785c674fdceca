"""Workbooks: XLSX, XLS and ODS."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from textad.errors import InputError
from textad.reading.corpus import Batches, Detected
from textad.reading.formats.format import LOCKED_PART, OLE_SIGNATURE, Format, Glimpse
from textad.reading.formats.leading_zeros import restore_leading_zeros, sheet_part
from textad.reading.formats.stray_cells import without_gaps
from textad.reading.formats.workbook_size import check_workbook_size, is_mostly_gaps
from textad.reading.messages import CHOICES_LISTED, damaged, library_errors, listed, locked
from textad.reading.notes import ReadingNote
from textad.reading.options import Options
from textad.reading.sources.archives import open_archive
from textad.reading.sources.files import File
from textad.reading.tables.cell_kinds import word_count
from textad.reading.tables.grids import Grid, NumberedRow

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SAMPLE_ROWS = 100
ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"


@dataclass(frozen=True)
class SheetChosen(ReadingNote, kind="sheet_chosen"):
    sheet: str
    others: tuple[str, ...]

    @property
    def sentence(self) -> str:
        return f"Read the sheet {listed([self.sheet])}, which has the most text, not {listed(self.others)}."


def _read_rows(format: str, file: File, options: Options) -> Batches:
    from python_calamine import CalamineError

    file, moved = (file, {}) if format == "xls" else _fit_to_open(file, format)
    numbers: dict[int, int] = {}
    with library_errors(file.name, CalamineError, OSError):
        sheet, names = _open_sheet(file, options.sheet)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=True) if sheet.start else []
    for row in rows:
        row[:] = map(_cell, row)
    top, left = sheet.start or (0, 0)
    if format == "xlsx":
        with open_archive(file) as archive:
            restore_leading_zeros(archive, sheet.name, rows, top, left)
            numbers = moved.get(sheet_part(archive, sheet.name), {}) if moved else {}
    label = file.name if len(names) == 1 else f"{file.name}, sheet {listed([sheet.name])}"
    grid = Grid(_numbered(rows, top, numbers), label, options.header)
    if len(names) > 1 and options.sheet is None:
        grid.notes.append(SheetChosen(sheet.name, tuple(name for name in names if name != sheet.name)))
    detected = Detected(format, header=grid.header, sheet=sheet.name, sheets=names)
    return Batches(grid.frames(), detected, grid.notes)


def _fit_to_open(file: File, format: str) -> tuple[File, dict[str, dict[int, int]]]:
    with open_archive(file) as archive:
        if not is_mostly_gaps(archive, format, file.name):
            return file, {}
        file, moved = without_gaps(file, archive)
    with open_archive(file) as archive:
        check_workbook_size(archive, format, file.name)
    return file, moved


def _numbered(rows: list[list[Any]], top: int, moved: dict[int, int]) -> Iterator[NumberedRow]:
    number = top
    for place, row in enumerate(rows, top + 1):
        number = moved.get(place, number + 1)
        yield number, row


def _open_sheet(file: File, wanted: str | int | None) -> tuple[CalamineSheet, tuple[str, ...]]:
    """The sheet that is wanted, or else the visible one with the most text; and the names of all."""
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        with file.open() as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
    except PasswordError:
        raise locked(file.name) from None
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if not names:
        raise damaged(file.name, "it has no worksheet")
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    candidates = visible or names if wanted is None else [_named_sheet(names, str(wanted), file.name)]
    return max(map(workbook.get_sheet_by_name, candidates), key=_amount_of_text), names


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


def _amount_of_text(sheet: CalamineSheet) -> float:
    sample = sheet.to_python(skip_empty_area=True, nrows=SAMPLE_ROWS) if sheet.start else []
    texts = [[cell for cell in row if isinstance(cell, str)] for row in sample]
    # Capped for each row, so that a few long instructions don't outweigh many short answers.
    words = sum(min(10, max(0, max(map(word_count, row), default=0) - 0.9)) for row in texts)
    return words * sheet.height / max(len(texts), 1)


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
