"""What scoring found, row by row. Thresholds, weights and filters are cheap functions of this."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from textad.anomaly.findings.evidence import Cause
from textad.anomaly.findings.finding import Found
from textad.anomaly.model import Scores


@dataclass(frozen=True)
class Highlights:
    """The words of one text that the encoder read."""

    spans: np.ndarray  # (words, 2), in the order of the text
    attention: np.ndarray  # (words, contexts)
    is_odd: np.ndarray  # (words,)

    @property
    def odd_spans(self) -> list[tuple[int, int]]:
        return [(start, end) for start, end in self.spans[self.is_odd].tolist()]


@dataclass(frozen=True)
class Scored:
    scores: Scores
    contexts: np.ndarray  # the number of its theme; -1 for none
    subject: np.ndarray  # `scores.auto` before any finder raised it
    cause: np.ndarray  # positions in `causes`; -1 for none
    leaders: np.ndarray  # the first row among this row's duplicates
    copies: np.ndarray  # how many rows that group has
    cut: np.ndarray  # whether some or all of the text went unread by the model
    nearest: np.ndarray  # (rows, 3): positions in Model.excerpts; -1 where no normal text is at all alike
    vectors: np.ndarray  # (rows, width)
    word_starts: np.ndarray  # (rows + 1,): splits the three arrays below by row
    word_spans: np.ndarray  # (words, 2)
    attention: np.ndarray  # (words, contexts)
    odd_ranks: np.ndarray  # (words,): 1 for the oddest word, 0 for one not marked
    causes: tuple[Cause, ...]
    found: Found  # empty unless findings were asked for

    def __len__(self) -> int:
        return len(self.contexts)

    def own_scores(self, scores: np.ndarray) -> np.ndarray:
        """Some ranking's scores, without what any finder added."""
        return np.where(scores == self.scores.auto, self.subject, scores)

    def spread(self, rows: np.ndarray, total: int) -> "Scored":
        """Place these results at the rising `rows` of a larger table, whose other rows stay unscored."""

        def placed(values: np.ndarray, unscored: float) -> np.ndarray:
            whole = np.full((total, *values.shape[1:]), unscored, values.dtype)
            whole[rows] = values
            return whole

        leaders = np.arange(total)
        leaders[rows] = rows[self.leaders]
        fillers = {
            "contexts": -1,
            "subject": np.nan,
            "cause": -1,
            "copies": 1,
            "cut": 0,
            "nearest": -1,
            "vectors": 0,
        }
        columns: dict[str, Any] = {
            name: placed(getattr(self, name), filler) for name, filler in fillers.items()
        }
        findings = tuple(finding.placed_at(rows) for finding in self.found.findings)
        return replace(
            self,
            scores=Scores(*(placed(scores, np.nan) for scores in vars(self.scores).values())),
            leaders=leaders,
            word_starts=np.r_[0, placed(np.diff(self.word_starts), 0).cumsum()],
            found=replace(self.found, findings=findings),
            **columns,
        )

    @cached_property
    def has_score(self) -> np.ndarray:
        return ~np.isnan(self.subject)

    def words_of(self, row: int) -> slice:
        return slice(int(self.word_starts[row]), int(self.word_starts[row + 1]))

    def highlights(self, row: int) -> Highlights:
        words = self.words_of(row)
        return Highlights(self.word_spans[words], self.attention[words], self.odd_ranks[words] > 0)

    def odd_words(self, row: int, text: str) -> list[str]:
        """The marked words as they are spelled in `text`, oddest first."""
        words = self.words_of(row)
        ranks, first = np.unique(self.odd_ranks[words], return_index=True)
        return [text[start:end] for start, end in self.word_spans[words][first[ranks > 0]].tolist()]
