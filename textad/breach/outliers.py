"""The `outliers` lens.

Safin and Kuznetsova, "Style Breach Detection with Neural Sentence Embeddings", PAN at CLEF 2017.
"""

import numpy as np

from textad.breach.fitted_parts import Part
from textad.breach.scores import Scores, unmeasured

THRESHOLD_RANGE = (0.6, 1.1, 0.002)
_STEP = 0.001


def mean_distances(vectors: np.ndarray) -> np.ndarray:
    """Each sentence's cosine distances to the others, summed, over N; the matrix itself is never built."""
    vectors = vectors.astype(np.float64)
    similarity = vectors @ vectors.sum(axis=0) - (vectors**2).sum(axis=1)
    return (len(vectors) - 1 - similarity) / max(len(vectors), 1)


def known_distances(vectors: np.ndarray) -> np.ndarray:
    """NaN for a sentence with no word that the encoder knows."""
    known = vectors.any(axis=1)
    statistic = np.full(len(vectors), np.nan)
    statistic[known] = mean_distances(vectors[known])
    return statistic


def outlier_scores(vectors: np.ndarray, part: Part, tuned: bool) -> Scores:
    """Delta is `tuned` for one encoder. Others spread their distances differently, so they get a delta a
    tuned number of standard deviations above the document's mean."""
    statistic = known_distances(vectors)
    values = statistic[~np.isnan(statistic)]
    if tuned or not len(values):
        return Scores(statistic, statistic, float(part["delta"][0]), THRESHOLD_RANGE, part["false_alarms"])
    delta = round(float(values.mean() + part["deviations"][0] * values.std()) + _STEP, 3)
    low, high = min(float(values.min()), delta) - _STEP, max(float(values.max()), delta) + _STEP
    return Scores(statistic, statistic, delta, (round(low, 3), round(high, 3), _STEP), unmeasured())
