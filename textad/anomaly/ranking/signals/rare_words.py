"""How seldom normal texts have the passage's words, on average."""

import numpy as np

from textad.anomaly.ranking.neighbours import Comparison
from textad.anomaly.ranking.signal import Signal


def _measure(comparison: Comparison) -> np.ndarray:
    reference, columns, passages = comparison.reference, comparison.counts.indices, len(comparison)
    owners = np.repeat(np.arange(passages), np.diff(comparison.counts.indptr))
    rarity = reference.rarity(columns, comparison.own_counts[owners] > 0)
    # Function words count for next to nothing, but decide for a text that has no others.
    weights = np.where(reference.weights[columns] > 0, 1, 1e-3)
    total = np.bincount(owners, weights * rarity, passages)
    return total / np.maximum(np.bincount(owners, weights, passages), 1e-6)


RARE_WORDS = Signal("rare words", 1, _measure, weight=0.15, words_only_weight=0.6, smallest_spread=0.1)
