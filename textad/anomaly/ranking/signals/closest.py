"""Cosine distance to the three normal passages nearest in meaning."""

import numpy as np

from textad.anomaly.ranking.neighbours import CLOSEST, Comparison
from textad.anomaly.ranking.signal import Signal


def _measure(comparison: Comparison) -> np.ndarray:
    best = comparison.by_meaning.best
    # The nearest counts twice: one close match is good evidence that a text belongs.
    return 1 - np.nanmean(np.c_[best[:, :1], best[:, :CLOSEST]], axis=1)


CLOSEST_FEW = Signal("closest", 1, _measure, weight=0.7, words_only_weight=0, smallest_spread=0.02)
