"""Re-ranking from a reviewer's marks: texts like a real problem rise, texts like a false alarm sink."""

from collections.abc import Mapping

import numpy as np

from textad.anomaly.ranking.cutoff import centre_and_spread

PROBLEM, FINE = "real problem", "fine"
MOST_MARKS = 300  # the latest ones; bounds the time on a large corpus
STRENGTH = 3.0
NOISE = 1.0


def centred(vectors: np.ndarray) -> np.ndarray:
    """Without what all the texts share, so that likeness is about what sets them apart."""
    floats = vectors.astype(np.float32)
    floats -= floats.mean(axis=0)
    floats /= np.sqrt(np.einsum("ij,ij->i", floats, floats)).clip(1e-12)[:, None]  # in place: it is large
    return floats


def adjust(scores: np.ndarray, centred_vectors: np.ndarray, marks: Mapping[int, str]) -> np.ndarray:
    """Scores plus a kernel ridge regression on the marks, which fades to nothing far from any of them."""
    rows = np.array([row for row in marks if np.isfinite(scores[row])][-MOST_MARKS:], np.int64)
    if not len(rows):
        return scores
    verdicts = np.array([1.0 if marks[row] == PROBLEM else -1.0 for row in rows])
    likeness = centred_vectors @ centred_vectors[rows].T
    weights = np.linalg.solve(likeness[rows] + NOISE * np.eye(len(rows)), verdicts).astype(np.float32)
    spread = centre_and_spread(scores[np.isfinite(scores)])[1]
    return scores + np.float32(STRENGTH * spread) * (likeness @ weights)
