"""A search as it stands in a review: a tag, with its marks and guesses."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from textad.anomaly.search.estimate import Draw
from textad.anomaly.search.tags import GUESSED_NO, GUESSED_YES, NO, YES

PROBLEM, FINE = "real problem", "fine"
REAL_PROBLEM = 0  # the number of the tag that is always there; its marks are those of the reading list


@dataclass(frozen=True)
class Tag:
    number: int
    name: str
    description: str = ""
    like: tuple[int, ...] = ()  # the rows that it started from
    marks: Mapping[int, bool] = field(default_factory=dict)
    guessed: np.ndarray | None = None  # the rows, once it has been applied to the rest
    draw: Draw | None = None

    def values(self, scored: np.ndarray) -> np.ndarray:
        """For each row: a person's mark, else a guess, else nothing."""
        values = np.full(len(scored), "", object)
        if self.guessed is not None:
            values[scored], values[self.guessed] = GUESSED_NO, GUESSED_YES
        values[list(self.marks)] = [YES if mark else NO for mark in self.marks.values()]
        return values
