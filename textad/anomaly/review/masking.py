"""Masking personal data in a table."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from textad.reading import cell_text, cells
from textad.reading.tables.frames import object_column
from textad.surrogates import encodable
from textad.text.personal import masked, places_by_row

Cells = Mapping[str, Mapping[int, Any]]  # new values, by column and row


def masked_cell(cell: Any, column: str = "") -> Any:
    """Of the same shape: a chat stays a list of messages."""
    if isinstance(cell, list | tuple):
        return type(cell)(masked_cell(item, column) for item in cell)
    if isinstance(cell, dict):
        return {key: masked_cell(value, str(key)) for key, value in cell.items()}
    if isinstance(cell, float) and cell.is_integer():  # as a spreadsheet holds a long number
        return cell if (new := masked_cell(int(cell), column)) == cell else new
    if isinstance(cell, str | int) and (new := masked(str(cell), column)) != str(cell):
        return new
    return cell


def _masked_cells(name: str, column: pd.Series) -> dict[int, Any]:
    """Those that masking changes, by row. The cells of a score or a flag have nothing to mask."""
    if str(name).startswith("anomaly_") and pd.api.types.is_numeric_dtype(column):
        return {}
    values = cells(column)
    # A nested cell is looked through whole: its text leaves out fields such as a sender's address.
    nested = {row for row, cell in enumerate(values) if isinstance(cell, list | tuple | dict)}
    texts = ["" if row in nested else encodable(cell_text(cell)) for row, cell in enumerate(values)]
    new = {
        row: masked_cell(values[row], str(name))
        for row in sorted({*places_by_row(texts, str(name)), *nested})
    }
    return {row: cell for row, cell in new.items() if cell != values[row] and values[row] == values[row]}


def with_cells(table: pd.DataFrame, changed: Cells) -> pd.DataFrame:
    table = table.copy(deep=False)
    for name, new in changed.items():
        if new:
            values = [new.get(row, cell) for row, cell in enumerate(cells(table[name]))]
            table[name] = object_column(values).set_axis(table.index)
    return table


def personal_cells(table: pd.DataFrame) -> Cells:
    return {name: _masked_cells(name, table[name]) for name in table.columns}


def masked_table(table: pd.DataFrame) -> pd.DataFrame:
    return with_cells(table, personal_cells(table))
