"""A table of rows, and the text of each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from textad.notes import Note
from textad.reading.notes import ReadingNote
from textad.reading.tables.text_columns import row_texts, select_columns

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Detected:
    """How the file was read, in the terms that `read_corpus` accepts. None where it doesn't apply."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None
    sheet: str | None = None
    split: str | None = None
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Batches:
    """One file's rows. `notes` may be gone through once, after `frames` has been read to its end."""

    frames: Iterator[pd.DataFrame]
    detected: Detected
    notes: Iterable[ReadingNote] = ()
    text_columns: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Corpus:
    """Every input row and column in `table`, and one string a row in `texts`.

    Columns from Parquet have Arrow types. All others hold Python objects, with None for a missing value.
    """

    name: str
    table: pd.DataFrame = field(repr=False)
    text_columns: tuple[str, ...]
    texts: list[str] = field(repr=False)
    detected: Detected
    notes: tuple[Note, ...] = ()

    def with_text_columns(self, columns: str | Sequence[str]) -> Corpus:
        table, names = select_columns(
            self.table, [columns] if isinstance(columns, str) else columns, self.name
        )
        return replace(self, table=table, text_columns=names, texts=row_texts(table, names, self.name))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Corpus):
            return NotImplemented
        simple = ("name", "text_columns", "texts", "detected", "notes")
        return all(getattr(self, key) == getattr(other, key) for key in simple) and self.table.equals(
            other.table
        )
