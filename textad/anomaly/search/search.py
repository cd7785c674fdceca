"""A search among a corpus's texts: the likeliest come first, and each mark teaches it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np
import pandas as pd
from scipy.special import logit

from textad.anomaly.search import estimate
from textad.anomaly.search.features import (
    COLUMNS,
    READ_CHARACTERS,
    Direction,
    SearchFeatures,
    character_runs,
    weigh,
)
from textad.anomaly.search.learning import Lesson, learn
from textad.anomaly.search.tags import LearntTags
from textad.encoders.base import unit
from textad.errors import InputError
from textad.hashing import hash_values
from textad.text.words import Span, term_spans

PRIOR_WEIGHT = 0.05  # of a standardised likeness; a few marks outweigh it
WORDING_SHARE = 0.3  # of a description's likeness, beside its meaning
NEAR_IN_MEANING, NEAR_IN_WORDING = (
    0.3,
    0.25,
)  # cosines; a description under both with every text matches nothing
FEWEST_MATCHES = 3  # marked, before a guess is worth applying
GUESS_FROM = 0.3  # a chance; they run low, since the marked matches are the plainest
MOST_EXAMPLES = 2_000  # of the texts that it starts from; the first are a sample
MOST_WORDS, LEAST_SHARE = 6, 0.3


@dataclass(frozen=True)
class SearchIndex:
    """A corpus's distinct texts, in the order of a hash. Every search in it shares this."""

    text_of_row: np.ndarray  # -1 for a row that has no score
    texts: Sequence[str]
    features: SearchFeatures

    @classmethod
    def of(cls, rows: Sequence[str], vectors: np.ndarray, scores: np.ndarray) -> "SearchIndex":
        scored, text_of_row = np.flatnonzero(~np.isnan(scores)), np.full(len(rows), -1)
        hashes = hash_values(rows[row] for row in scored.tolist())
        _, firsts, text_of_row[scored] = np.unique(hashes, return_index=True, return_inverse=True)
        texts = [rows[row] for row in scored[firsts].tolist()]
        features = SearchFeatures.of(texts, vectors[scored[firsts]], scores[scored[firsts]])
        return cls(text_of_row, texts, features)

    def copies_of(self, rows: Sequence[int]) -> np.ndarray:
        texts = self.text_of_row[list(rows)]
        return np.union1d(np.array(rows, int), np.flatnonzero(np.isin(self.text_of_row, texts[texts >= 0])))


@dataclass(frozen=True)
class Prior:
    """Where a search starts, before any mark."""

    direction: Direction
    scores: np.ndarray
    matches_nothing: bool = False

    @classmethod
    def of(
        cls,
        index: SearchIndex,
        description: str = "",
        embed: Callable[[list[str]], np.ndarray] | None = None,
        like: Sequence[int] = (),
    ) -> "Prior":
        """From a description, else from the rows that it is `like`, else from the ranking. No `embed`: by words."""
        features, matches_nothing = index.features, False
        dense, runs = np.zeros(features.dense.shape[1], np.float32), np.zeros(COLUMNS, np.float32)
        examples = (texts := index.text_of_row[list(like)])[texts >= 0]
        if description := " ".join(description.split()):
            spellings = [description, description.lower(), description.capitalize()]
            runs = unit(weigh(character_runs(spellings), features.scaling.rarity).sum(axis=0))
            by_wording = Direction(dense, runs)
            matches_nothing = by_wording(features).max(initial=0) < NEAR_IN_WORDING
            direction = by_wording.standardised(features)
            if embed is not None:
                by_meaning = Direction(np.append(embed([description])[0], np.float32(0)), 0 * runs)
                matches_nothing &= by_meaning(features).max(initial=0) < NEAR_IN_MEANING
                direction = by_meaning.standardised(features) + direction * WORDING_SHARE
        elif len(examples):
            examples = np.unique(examples)[:MOST_EXAMPLES]
            dense[:-1] = features.dense[examples, :-1].mean(axis=0)
            direction = Direction(dense, features.runs[examples].mean(axis=0).astype(np.float32))
        else:
            dense[-1] = 1
            direction = Direction(dense, runs)
        direction = direction.standardised(features) * PRIOR_WEIGHT
        return cls(direction, direction(features), bool(matches_nothing))


class Search:
    """Rows are positions from 0, and a mark covers a text's exact copies."""

    def __init__(
        self,
        index: SearchIndex,
        prior: Prior,
        marks: Mapping[int, bool] | None = None,
        draw: estimate.Draw | None = None,
    ) -> None:
        self._index, self.prior, self.marks, self.draw = index, prior, dict(marks or {}), draw

    @cached_property
    def _marked_texts(self) -> dict[int, bool]:
        marks = dict(
            zip(self._index.text_of_row[list(self.marks)].tolist(), self.marks.values(), strict=True)
        )
        marks.pop(-1, None)
        return marks

    @cached_property
    def _lesson(self) -> Lesson:
        return learn(self._index.features, self.prior.direction, self.prior.scores, self._marked_texts)

    @property
    def unmarked(self) -> np.ndarray:
        """Which rows are still to be read."""
        unmarked = self._index.text_of_row >= 0
        unmarked[list(self.marks)] = False
        return unmarked

    def next(self, count: int = 1) -> list[int]:
        """The likeliest rows that have no mark yet, one for each set of copies."""
        scores, enough = self._lesson.scores, _count(count) + len(self._marked_texts) + 1
        least = np.partition(scores, -enough)[-enough] if enough < len(scores) else -np.inf
        rows = np.flatnonzero(self.unmarked & np.append(scores >= least, False)[self._index.text_of_row])
        texts = self._index.text_of_row[rows]
        first = ~pd.Index(texts).duplicated()
        order = np.lexsort((texts[first], -self._lesson.scores[texts[first]]))
        return rows[first][order[: _count(count)]].tolist()

    def mark(self, marks: Mapping[int, bool | None]) -> None:
        """Say of some rows whether they are what is sought; None takes a mark off."""
        rows = len(self._index.text_of_row)
        for row, mark in marks.items():
            if not isinstance(row, Integral) or not 0 <= int(row) < rows:
                raise InputError(f"There is no row {row!r}. Give positions from 0 to {rows - 1:,}.")
            if mark not in (True, False, None):
                raise InputError(f"Row {row} can't be marked {mark!r}. Give True, False or None.")
        for row, mark in marks.items():
            for copy in self._index.copies_of([row]).tolist():
                self.marks.pop(copy, None)
                if mark is not None:
                    self.marks[copy] = bool(mark)
        for derived in ("_marked_texts", "_lesson"):
            vars(self).pop(derived, None)

    def chances(self) -> np.ndarray:
        """For each row, the chance that it is a match; 1 or 0 where it is marked."""
        chances = np.append(self._lesson.chances, 0)[self._index.text_of_row]
        chances[list(self.marks)] = list(self.marks.values())
        return chances

    def matches(self) -> np.ndarray:
        """One boolean a row: the marks, and its best guess for the rest."""
        return self.chances() > GUESS_FROM

    @property
    def can_guess(self) -> bool:
        return sum(self._marked_texts.values()) >= FEWEST_MATCHES

    def new_draw(self, count: int) -> estimate.Draw:
        rows = np.flatnonzero(self.unmarked)
        rows = rows[np.argsort(self._index.text_of_row[rows], kind="stable")]
        random = np.random.default_rng([len(rows), *self._marked_texts][:100])
        return estimate.Draw(tuple(random.permutation(rows)[: _count(count)].tolist()), tuple(self.marks))

    def sample(self, count: int = 100) -> list[int]:
        """Unmarked rows, drawn by chance for `remaining`. Mark these too."""
        self.draw = self.new_draw(count)
        return list(self.draw.rows)

    def remaining(self) -> tuple[int, int]:
        """A 95% interval for the matches that have no mark."""
        if self.draw is None:
            raise InputError(
                "Nothing can be said of what is left without a sample. Call sample(), and mark its rows."
            )
        return estimate.remaining(self.draw, self.marks, self._index.text_of_row >= 0)

    def telling_spans(self, row: int) -> list[Span]:
        """The words whose spelling counts most towards the row's place."""
        text = self._index.texts[self._index.text_of_row[row]][:READ_CHARACTERS]
        spans, rarity = term_spans(text), self._index.features.scaling.rarity
        weights = character_runs([text[start:end] for start, end in spans]) @ (
            self._lesson.direction.runs * rarity
        )
        best = np.argsort(-weights)[:MOST_WORDS]
        return sorted(spans[at] for at in best if weights[at] > LEAST_SHARE * weights.max() > 0)

    @staticmethod
    def learnt(searches: Mapping[str, "Search"]) -> LearntTags | None:
        """What a detector keeps of named searches in one corpus: those that have enough marks to guess."""
        directions, scaling = {}, None
        for name, search in searches.items():
            if search.can_guess:
                lesson, scaling = search._lesson, search._index.features.scaling
                odds = lesson.direction * lesson.slope
                directions[name] = Direction(
                    odds.dense,
                    odds.runs.astype(np.float16),
                    odds.offset + lesson.intercept - float(logit(GUESS_FROM)),
                )
        return LearntTags(scaling, directions) if scaling else None


def _count(count: int) -> int:
    if not isinstance(count, Integral) or count < 0:
        raise InputError(f"The number of rows can't be {count!r}. Give a whole number from 0 up.")
    return int(count)
