"""A corpus run as a reviewer sees it: ranked, cut off, filtered. Each step takes milliseconds on 100,000 texts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from textad.anomaly import kinds, reasons
from textad.anomaly.review import feedback
from textad.reading.cell_text import cell_text
from textad.reading.frames import cells
from textad.runs.corpus_runs import CorpusRun
from textad.surrogates import encodable
from textad.threads import in_threads

SEARCH_STEP = 10_000
UNMARKED = "unmarked"
ALL_ROWS, FLAGGED_ROWS, CLEANED_ROWS = "All rows", "Flagged rows", "All but the real problems"


@dataclass(frozen=True)
class Column:
    codes: np.ndarray  # per row, its position in `values`
    values: list[str]
    numbers: np.ndarray | None  # per row, if every filled cell is a number

    @cached_property
    def lowered(self) -> pa.Array:
        return pc.utf8_lower(pa.array(self.values, pa.large_string()))


class Lookup:
    """Search and column values of one corpus, worked out once."""

    def __init__(self, result: CorpusRun) -> None:
        self._table = result.corpus.table
        self._lowered = pc.utf8_lower(pa.array(result.corpus.texts, pa.large_string()))
        self.containing = lru_cache(8)(self._containing)
        self.column = lru_cache(8)(self._column)

    def _containing(self, query: str) -> np.ndarray:
        return contains(self._lowered, query)

    def _column(self, name: str) -> Column:
        codes, distinct = pd.factorize(
            np.array([cell_text(cell) for cell in cells(self._table[name])], object)
        )
        values = [encodable(value) for value in distinct]
        filled = np.array([bool(value.strip()) for value in values])
        numeric = (
            filled.any()
            and pd.to_numeric(pd.Series(np.array(values, object)[filled][:50]), errors="coerce").notna().all()
        )
        numbers = pd.to_numeric(pd.Series(values), errors="coerce").to_numpy(float) if numeric else None
        if numbers is not None and not np.isfinite(numbers[filled]).all():
            numbers = None
        return Column(codes, values, None if numbers is None else numbers[codes])


def contains(lowered: pa.Array, query: str) -> np.ndarray:
    # Arrow's regex engine scans for a literal several times faster than its substring search.
    literal = "".join(f"\\x{{{ord(character):x}}}" for character in pc.utf8_lower(query).as_py())
    parts = [lowered[start : start + SEARCH_STEP] for start in range(0, max(len(lowered), 1), SEARCH_STEP)]
    found = in_threads(lambda part: pc.match_substring_regex(part, literal), parts)
    return np.concatenate([part.to_numpy(zero_copy_only=False) for part in found])


@dataclass(frozen=True)
class Review:
    result: CorpusRun
    method: str
    threshold: float
    weights: Sequence[float] | None = None  # of CVDD's contexts
    marks: Mapping[int, str] = field(default_factory=dict)

    @cached_property
    def scores(self) -> np.ndarray:
        return self.result.scored.scores.by(self.method, self.weights)

    @property
    def ranked_by(self) -> str:
        if self.method != "cvdd" or self.weights is None:
            return self.method
        return f"cvdd, with theme weights {', '.join(f'{weight:g}' for weight in self.weights)}"

    @cached_property
    def flagged(self) -> np.ndarray:
        return self.scores > self.threshold

    @property
    def answer(self) -> str:
        count, rows = int(self.flagged.sum()), len(self.scores)
        if not count:
            return f"None of the {rows:,} texts stands out" if rows > 1 else "The text doesn't stand out"
        return f"{count:,} of {rows:,} texts {'stands' if count == 1 else 'stand'} out"

    def label(self, row: int) -> str:
        return reasons.label(self.result.scored, row, bool(self.flagged[row]))

    def of_kinds(self, hidden: list[str]) -> np.ndarray:
        return ~np.isin(self.result.scored.kinds, [kinds.KINDS.index(kind) for kind in hidden])

    def marked(self, mark: str) -> np.ndarray:
        mask = np.zeros(len(self.scores), bool)
        mask[[row for row, given in self.marks.items() if mark in (given, UNMARKED)]] = True
        return ~mask if mark == UNMARKED else mask

    def order(self, shown: np.ndarray, *, normal_first: bool = False, learn: bool = False) -> np.ndarray:
        """The `shown` rows by score, one for each set of duplicates; rows with no score come last.

        With `learn`, the marks re-rank the unread rows, and marked rows follow them.
        """
        scores = self.scores
        if learn and self.marks:
            scores = feedback.adjust(scores, self.result.centred_vectors, self.marks)
        rows = np.flatnonzero(shown)
        rows = rows[np.argsort(scores[rows] if normal_first else -scores[rows], kind="stable")]
        rows = rows[~pd.Index(self.result.scored.leaders[rows]).duplicated()]
        return rows[np.argsort(~self.marked(UNMARKED)[rows], kind="stable")] if learn else rows

    def with_duplicates(self, rows: np.ndarray | list[int]) -> np.ndarray:
        leaders = self.result.scored.leaders
        return np.flatnonzero(np.isin(leaders, leaders[rows]))

    def table(self, which: str = ALL_ROWS) -> pd.DataFrame:
        result = self.result
        added = reasons.result_columns(
            result.model, result.scored, result.corpus.texts, self.scores, self.threshold
        )
        if self.marks:
            added["anomaly_mark"] = [self.marks.get(row, "") for row in range(len(added))]
        if which == CLEANED_ROWS:
            return result.corpus.table[~self.marked(feedback.PROBLEM)].reset_index(drop=True)
        table = reasons.beside(result.corpus.table, added)
        return table[self.flagged].reset_index(drop=True) if which == FLAGGED_ROWS else table
