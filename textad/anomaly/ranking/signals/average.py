"""Mean cosine distance to all the normal passages."""

import numpy as np

from textad.anomaly.ranking.neighbours import Comparison
from textad.anomaly.ranking.signal import Signal


def _measure(comparison: Comparison) -> np.ndarray:
    return 1 - comparison.by_meaning.mean


AVERAGE = Signal("average", 1, _measure, weight=0.3, words_only_weight=0, smallest_spread=0.02)
