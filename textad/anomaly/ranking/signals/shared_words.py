"""TF-IDF distance to the ten normal passages that share the most words."""

import numpy as np

from textad.anomaly.ranking.neighbours import Comparison
from textad.anomaly.ranking.signal import Signal


def _measure(comparison: Comparison) -> np.ndarray:
    return comparison.by_words.distance()


SHARED_WORDS = Signal("shared words", 1, _measure, weight=0.35, words_only_weight=0.6, smallest_spread=0.01)
