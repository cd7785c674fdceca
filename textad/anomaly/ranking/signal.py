"""A signal: one way for a passage to be far from the normal ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from textad.anomaly.ranking.neighbours import Comparison


@dataclass(frozen=True)
class Signal:
    """Saved detectors name it by `name` and `version`, so what a released version measures never changes."""

    name: str
    version: int
    measure: Callable[[Comparison], np.ndarray]  # one value a passage; higher is more unusual
    weight: float  # in the blend, once divided by its spread
    words_only_weight: float  # where there are no vectors to compare; 0 leaves it out
    smallest_spread: float  # so that a corpus of near-copies doesn't blow it up

    def weight_for(self, words_only: bool) -> float:
        return self.words_only_weight if words_only else self.weight
