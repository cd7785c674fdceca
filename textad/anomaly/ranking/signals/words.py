"""How many words a text shares with normal texts, and how seldom they have its words."""

import numpy as np

from textad.anomaly.neighbours.reference import NEIGHBOURS, Comparison
from textad.anomaly.ranking.signal import Signal, Weights


def _distance(comparison: Comparison) -> np.ndarray:
    """The TF-IDF distance to the normal texts that share the most words."""
    return comparison.by_words.distance(NEIGHBOURS)


def _rarity(comparison: Comparison) -> np.ndarray:
    reference, columns, texts = comparison.reference, comparison.counts.indices, len(comparison)
    owners = np.repeat(np.arange(texts), np.diff(comparison.counts.indptr))
    rarity = reference.rarity(columns, comparison.is_inside[owners])
    # Function words count for next to nothing, but decide for a text that has no others.
    weights = np.where(reference.weights[columns] > 0, 1, 1e-3)
    total = np.bincount(owners, weights * rarity, texts)
    return total / np.maximum(np.bincount(owners, weights, texts), 1e-6)


SHARED_WORDS = Signal("shared words", _distance, Weights(0.35, 0.35, 0.6), smallest_spread=0.01)
RARE_WORDS = Signal("rare words", _rarity, Weights(0.15, 0.15, 0.6), smallest_spread=0.1)
