"""A table's columns and texts in a form that is quick to filter."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textad.reading import cell_text, cells
from textad.surrogates import encodable
from textad.threads import in_threads

SEARCH_STEP = 10_000


def lowered(texts: Sequence[str]) -> pa.Array:
    return pc.utf8_lower(pa.array(texts, pa.large_string()))


def contains(lowered_texts: pa.Array, query: str) -> np.ndarray:
    # Arrow's regex engine scans for a literal several times faster than its substring search.
    literal = "".join(f"\\x{{{ord(character):x}}}" for character in pc.utf8_lower(query).as_py())
    starts = range(0, max(len(lowered_texts), 1), SEARCH_STEP)
    parts = [lowered_texts[start : start + SEARCH_STEP] for start in starts]
    found = in_threads(lambda part: pc.match_substring_regex(part, literal), parts)
    return np.concatenate([part.to_numpy(zero_copy_only=False) for part in found])


@dataclass(frozen=True)
class Column:
    codes: np.ndarray  # per row, its position in `values`
    values: list[str]
    numbers: np.ndarray | None  # per row, if every filled cell is a number

    @classmethod
    def of(cls, series: pd.Series) -> "Column":
        codes, distinct = pd.factorize(np.array([cell_text(cell) for cell in cells(series)], object))
        values = [encodable(value) for value in distinct]
        filled = np.array([bool(value.strip()) for value in values])
        first = pd.to_numeric(pd.Series(np.array(values, object)[filled][:50]), errors="coerce")
        if not (filled.any() and first.notna().all()):
            return cls(codes, values, None)
        numbers = pd.to_numeric(pd.Series(values), errors="coerce").to_numpy(float)
        return cls(codes, values, numbers[codes] if np.isfinite(numbers[filled]).all() else None)

    @cached_property
    def _lowered(self) -> pa.Array:
        return lowered(self.values)

    @cached_property
    def extent(self) -> tuple[float, float] | None:
        return (
            None if self.numbers is None else (float(np.nanmin(self.numbers)), float(np.nanmax(self.numbers)))
        )

    @cached_property
    def is_whole(self) -> bool:
        return self.numbers is not None and not np.nan_to_num(self.numbers % 1).any()

    def containing(self, query: str) -> np.ndarray:
        return contains(self._lowered, query)[self.codes]

    def between(self, low: float, high: float) -> np.ndarray:
        numbers = np.full(len(self.codes), np.nan) if self.numbers is None else self.numbers
        return (numbers >= low) & (numbers <= high)
