"""A passage's score, by which a long text with a foreign part stands out although the whole is usual."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from textad.anomaly.ranking.cutoff import centre_and_spread

WEIGHTS = (0.8, 1.5)  # of its distance to normal texts, and to the rest of its own
FEWEST_PASSAGES, SMALLEST_SPREAD = 10, 0.02
# The highest of several values varies less than one does. The allowance spares texts with a signature or a table.
SPREAD_OF_HIGHEST, ALLOWANCE, PER_DRAW = 0.85, 0.9, 0.6
# Below this the score falls away steeply: a mild digression must not lift a usual text over a foreign one.
CLEARLY_ODD, STEEPNESS = 2.0, 3.0
# In a text of fewer passages the rest is too short to show what is usual, and the whole shows a foreign part anyway.
LONG_TEXT, PER_MISSING_PASSAGE = 4, 1.5


@dataclass(frozen=True)
class PassageScale:
    """score = weights . distances - offset - per_draw x (the usual highest of as many normal draws as passages)"""

    weights: tuple[float, float]
    offset: float
    per_draw: float

    def __call__(self, distances: np.ndarray, passages_in_text: np.ndarray) -> np.ndarray:
        by_chance = self.per_draw * ndtri(0.5 ** (1 / passages_in_text))
        scores = distances @ np.array(self.weights) - self.offset - by_chance
        scores = np.minimum(scores, CLEARLY_ODD + STEEPNESS * (scores - CLEARLY_ODD))
        return (scores - PER_MISSING_PASSAGE * (LONG_TEXT - passages_in_text).clip(0)).astype(np.float32)

    @classmethod
    def fit(cls, distances: np.ndarray) -> "PassageScale | None":
        """None if too few texts have several passages."""
        if len(distances := distances[~np.isnan(distances).any(axis=1)]) < FEWEST_PASSAGES:
            return None
        weights = WEIGHTS / np.array([max(centre_and_spread(one)[1], SMALLEST_SPREAD) for one in distances.T])
        centre, spread = centre_and_spread(distances @ weights)
        unit = SPREAD_OF_HIGHEST * max(spread, 1.0)
        first, second = (weights / unit).tolist()
        return cls((first, second), centre / unit + ALLOWANCE, PER_DRAW)
