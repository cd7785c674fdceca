"""Rows of cells, from a delimited file or a sheet, to a table with named columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING, Any

from textad.errors import InputError
from textad.reading.messages import listed
from textad.reading.notes import Oddities, ReadingNote
from textad.reading.tables.cell_kinds import is_usual_name, word_count
from textad.reading.tables.cell_text import cell_text
from textad.reading.tables.frames import batched, frame_of, unique_names
from textad.reading.tables.header_rows import further_header_rows, joined_names, top_of_header
from textad.reading.tables.headers import find_start, is_numbered

if TYPE_CHECKING:
    import pandas as pd

SAMPLE_ROWS = 200
MOST_COLUMNS = 16_384
NumberedRow = tuple[int, list[Any]]


class NoHeader(ReadingNote, kind="no_header"):
    sentence = "No header was used, so the first row is data and the columns are numbered."


@dataclass(frozen=True)
class RepeatedNames(ReadingNote, kind="repeated_column_names"):
    names: tuple[str, ...]

    @property
    def sentence(self) -> str:
        return f"Columns with the same name were numbered: {listed(self.names)}."


@dataclass(frozen=True)
class HeaderAssumed(ReadingNote, kind="header_assumed"):
    name: str

    @property
    def sentence(self) -> str:
        return f"The first row, {listed([self.name])}, was read as the header. If it is a text, set the header to none."


def is_blank(row: Sequence[Any]) -> bool:
    # \x1a is the end-of-file mark of old DOS programs.
    for cell in row:  # noqa: SIM110 (twice as fast as all(), and run on every row)
        if cell is not None and (not isinstance(cell, str) or cell.strip().strip("\x1a")):
            return False
    return True


class Grid:
    """`separator` is what split the rows of a delimited file; a sheet has none."""

    def __init__(
        self, rows: Iterator[NumberedRow], name: str, header: int | None, separator: str | None = None
    ) -> None:
        self.name, self.separator = name, separator
        self.missing = None if separator is None else ""
        self.notes: list[ReadingNote] = []
        self._odd = Oddities("row" if separator is None else "line")

        rows = map(self._not_too_wide, rows)
        sample = self._sample(rows, header)
        self.header = 0
        self._header_row: list[Any] = []
        self._names: list[str] = []
        is_guessed = header is None
        if is_guessed and sample:
            texts = [list(map(cell_text, row)) for _, row in sample]
            start = find_start(texts)
            top = top_of_header(texts, start.index)
            for number, row in sample[:top]:
                if not is_blank(row):
                    self._odd.add("above_table", number)
            sample, header = sample[top:], start.is_header or top < start.index
        if header and sample:
            self.header, self._header_row = sample.pop(0)
            sample = self._below_header(sample)
            if is_guessed and len(self._names) == 1 and not is_usual_name(self._names[0]):
                self.notes.append(HeaderAssumed(self._names[0]))
        elif sample:
            self.notes.append(NoHeader())
        self._rows = chain(sample, rows)
        self._set_columns([row for _, row in sample if not is_blank(row)])

    def _not_too_wide(self, numbered: NumberedRow) -> NumberedRow:
        number, row = numbered
        if len(row) > MOST_COLUMNS:
            raise InputError(
                f"{self.name}, {self._odd.unit} {number:,}, has over {MOST_COLUMNS:,} cells. "
                "Check the separator, and put long texts in quotation marks.",
                option="--separator",
            )
        return numbered

    def _sample(self, rows: Iterator[NumberedRow], header: int | None) -> list[NumberedRow]:
        for number, row in rows:
            if not is_blank(row):
                if number >= (header or 0):
                    return [(number, row), *islice(rows, SAMPLE_ROWS)]
                self._odd.add("above_table", number)
        if header and self._odd.counts:
            raise InputError(
                f"{self.name} has nothing at {self._odd.unit} {header:,} or below. Choose an earlier header.",
                option="--header",
            )
        return []

    def _below_header(self, sample: list[NumberedRow]) -> list[NumberedRow]:
        self._names = [cell_text(cell).strip() for cell in self._header_row]
        filled = [(number, list(map(cell_text, row))) for number, row in sample if not is_blank(row)]
        further = dict(filled[: further_header_rows(self._names, [row for _, row in filled])])
        for number, row in further.items():
            self._odd.add("more_header", number)
            self._names = joined_names(self._names, row)
        return [(number, row) for number, row in sample if number not in further]

    def _set_columns(self, body: list[list[Any]]) -> None:
        names = self._names
        one_longer = all(len(row) == len(names) + 1 and cell_text(row[-1])[:1].strip() for row in body)
        if names and one_longer and is_numbered(body):
            names.insert(0, "")
        self._width = _used_width(names) if names else max(map(_used_width, body), default=0)
        # A separator at the end of every line makes no column, nor does a comma in the last text.
        for place in range(self._width, len(names)):
            if any(cell_text(row[place])[:1].strip() for row in body if place < len(row)):
                self._width = place + 1
        self._names = names[: self._width]
        if repeated := [name for name, count in Counter(self._names).items() if name and count > 1]:
            self.notes.append(RepeatedNames(tuple(repeated)))
        words = [
            sum(word_count(cell_text(row[at])) for row in body if at < len(row)) for at in range(self._width)
        ]
        self._wordiest = words.index(max(words)) if words else 0

    def frames(self) -> Iterator[pd.DataFrame]:
        for rows in batched(self._fitted_rows()):
            columns = list(zip_longest(*rows, fillvalue=self.missing))
            names = unique_names(self._names + [""] * (len(columns) - len(self._names)))
            yield frame_of(dict(zip(names, columns, strict=True)))

    def _fitted_rows(self) -> Iterator[list[Any]]:
        width = self._width
        for number, row in self._rows:
            # In a file of one column, "" is how an empty cell is told from a blank line.
            if is_blank(row) and not (width == 1 and row == [""]):
                self._odd.add("blank", number)
                continue
            if width > 1 and row == self._header_row:
                self._odd.add("repeated_header", number)
                continue
            if len(row) < width:
                self._odd.add("short", number)
                row = row + [self.missing] * (width - len(row))
            elif len(row) > width:
                row = row[: max(width, _used_width(row))]
                if len(row) > width:
                    row = self._rejoined(row)
                    self._odd.add("long" if len(row) > width else "rejoined", number)
            yield row
        self.notes += self._odd

    def _rejoined(self, row: list[Any]) -> list[Any]:
        """Undo the split of a text that holds the separator and was not quoted."""
        start = self._wordiest
        end = start + len(row) - self._width + 1
        in_text = start == self._width - 1 or all(str(cell)[:1] == " " for cell in row[start + 1 : end])
        if not self.separator or not in_text:
            return row
        return [*row[:start], self.separator.join(row[start:end]), *row[end:]]


def _used_width(row: Sequence[Any]) -> int:
    return next((len(row) - at for at, cell in enumerate(reversed(row)) if cell not in (None, "")), 0)
