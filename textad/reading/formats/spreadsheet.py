"""Workbooks: XLSX, XLS and ODS."""

from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from textad.errors import InputError
from textad.reading import archives
from textad.reading.cell_kinds import word_count
from textad.reading.corpus import Detected
from textad.reading.formats.leading_zeros import restore_leading_zeros
from textad.reading.formats.workbook_size import check_workbook_size
from textad.reading.frames import Batches
from textad.reading.grids import Grid
from textad.reading.messages import listed
from textad.reading.options import Options
from textad.reading.sources import File

SAMPLE_ROWS = 100


def read_spreadsheet(file: File, format: str, options: Options) -> Batches:
    with file.open_seekable() as stream:
        if format != "xls":
            archive = archives.open_archive(stream, file.name)
            check_workbook_size(archive, format, file.name)
        stream.seek(0)
        try:
            workbook = CalamineWorkbook.from_filelike(stream)
        except PasswordError:
            raise InputError(f"{file.name} is protected by a password. Save a copy without one.") from None
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if options.sheet is not None:
            sheet = workbook.get_sheet_by_name(_named_sheet(names, str(options.sheet), file.name))
        else:
            visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            sheet = max(map(workbook.get_sheet_by_name, visible or names), key=_amount_of_text)
        rows, start = _rows(sheet), sheet.start or (0, 0)
        if format == "xlsx":
            restore_leading_zeros(archive, sheet.name, rows, start)
    label = file.name if len(names) == 1 else f"{file.name}, sheet {listed([sheet.name])}"
    grid = Grid(enumerate(rows, start[0] + 1), label, options.header)
    if len(names) > 1 and options.sheet is None:
        others = [name for name in names if name != sheet.name]
        grid.notes.append(
            f"Read the sheet {listed([sheet.name])}, which has the most text, not {listed(others)}."
        )
    return Batches(
        grid.frames(), Detected(format, header=grid.header, sheet=sheet.name, sheets=names), grid.notes
    )


def _named_sheet(names: tuple[str, ...], wanted: str, file_name: str) -> str:
    for name in sorted(names, key=lambda name: name != wanted):
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(f"{file_name} has no sheet {listed([wanted])}. Choose from {listed(names, 30)}.")


def _amount_of_text(sheet: CalamineSheet) -> float:
    sample = sheet.to_python(nrows=SAMPLE_ROWS) if sheet.start else []
    texts = [[cell for cell in row if isinstance(cell, str)] for row in sample]
    # Capped for each row, so that a few long instructions don't outweigh many short answers.
    words = sum(min(10, max(0, max(map(word_count, row), default=0) - 0.9)) for row in texts)
    return words * sheet.height / max(len(texts), 1)


def _rows(sheet: CalamineSheet) -> list[list[Any]]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=True) if sheet.start else []
    for row in rows:
        row[:] = map(_cell, row)
    return rows


def _cell(value: Any) -> Any:
    # A workbook stores every number as a float.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return None if value == "" else value
