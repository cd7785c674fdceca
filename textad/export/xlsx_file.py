"""XLSX in which no cell is a formula, and what is too long for a cell or a sheet continues in the next."""

import datetime as dt
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import IO, Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from textad.errors import InputError
from textad.export.chunks import Chunks
from textad.export.values import is_missing, plain_text
from textad.files import scratch_folder

CELL_UNITS = 32_767  # UTF-16 code units
SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
EXACT_DIGITS = 15
# No leading zero, which marks an id, and no long run after a plus, which marks a telephone number.
NUMBER = re.compile(
    r"(?!\+\d{7})[-+]?(?:0|[1-9]\d*)(?:\.(?P<decimals>\d+)(?P<exponent>[eE][-+]?\d\d?)?)?", re.ASCII
)


def write_xlsx(chunks: Chunks, file: IO[bytes], scratch: Path | None) -> None:
    widths = _cells_needed(chunks)
    header = [
        name if part == 1 else f"{name} (part {part})"
        for name, width in zip(chunks.columns, widths, strict=True)
        for part in range(1, width + 1)
    ]
    if len(header) > SHEET_COLUMNS or any(len(name) > CELL_UNITS for name in header):
        raise InputError("The table is too wide for a workbook. Export it as CSV, JSONL or Parquet.")
    with scratch_folder(scratch) as folder:
        book = _Book(Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}), header)
        for row in chunks.rows():
            book.add_row(row, widths)
        try:
            book.workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _cells_needed(chunks: Chunks) -> list[int]:
    widths = [1] * len(chunks.columns)
    for row in chunks.rows():
        for place, value in enumerate(row):
            if not isinstance(value, float) and len(text := plain_text(value)) > CELL_UNITS // 2:
                widths[place] = max(widths[place], len(list(_pieces(text))))
    return widths


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        piece = text[start : start + CELL_UNITS]
        if not piece.isascii():
            piece = piece.encode("utf-16-le")[: 2 * CELL_UNITS].decode("utf-16-le", "ignore")
        yield piece
        start += len(piece)


class _Book:
    def __init__(self, workbook: Workbook, header: list[str]) -> None:
        self.workbook, self.header = workbook, header
        self.number_format = cache(lambda pattern: workbook.add_format({"num_format": pattern}))
        self.bold = workbook.add_format({"bold": True})
        self._add_sheet()

    def _add_sheet(self) -> None:
        count = len(self.workbook.worksheets())
        self.sheet: Worksheet = self.workbook.add_worksheet(f"Results {count + 1}" if count else "Results")
        self.sheet.freeze_panes(1, 0)
        self.sheet.set_row(0, None, self.bold)
        self.row = 0
        for column, name in enumerate(self.header):
            self._write_text(column, name)

    def add_row(self, values: tuple[Any, ...], widths: list[int]) -> None:
        if self.row + 1 == SHEET_ROWS:
            self._add_sheet()
        self.row += 1
        column = 0
        for value, width in zip(values, widths, strict=True):
            if not is_missing(value) and not self._write_typed(column, value):
                for offset, piece in enumerate(_pieces(plain_text(value))):
                    self._write_text(column + offset, piece)
            column += width

    def _write_text(self, column: int, text: str) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own rich-text XML and write it unescaped.
            self.sheet.write_rich_string(self.row, column, text[0], text[1], text[2:])
        else:
            self.sheet.write_string(self.row, column, text)

    def _write_typed(self, column: int, value: Any) -> bool:
        """Write a number, truth value or date, if Excel can hold it exactly."""
        if isinstance(value, bool):
            self.sheet.write_boolean(self.row, column, value)
        elif isinstance(value, float) and math.isfinite(value):
            self.sheet.write_number(self.row, column, value)
        elif isinstance(value, str | int | Decimal) and (number := NUMBER.fullmatch(str(value))):
            decimals, exponent = number["decimals"] or "", number["exponent"] or ""
            digits = re.sub(r"\D", "", number[0].removesuffix(exponent)).lstrip("0")
            # A computed fraction has 17 digits, and loses nothing that matters.
            if len(digits) > EXACT_DIGITS and not (decimals and repr(float(value)) == str(value)):
                return False
            pattern = "0." + "0" * len(decimals) if decimals.endswith("0") and not exponent else None
            pattern = "0" if not decimals and len(digits) > 11 else pattern
            self.sheet.write_number(self.row, column, float(value), pattern and self.number_format(pattern))
        elif isinstance(value, dt.date) and value.year > 1900 and getattr(value, "tzinfo", None) is None:
            pattern = "yyyy-mm-dd hh:mm:ss" if isinstance(value, dt.datetime) else "yyyy-mm-dd"
            self.sheet.write_datetime(self.row, column, value, self.number_format(pattern))
        else:
            return False
        return True
