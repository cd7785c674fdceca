"""Re-ranking from a reviewer's marks: texts like a real problem rise, texts like a false alarm sink."""

from collections.abc import Mapping

import numpy as np

from textad.anomaly.ranking.cutoff import centre_and_spread, threshold_from_scores

PROBLEM, FINE = "real problem", "fine"
MOST_MARKS = 300  # the latest ones; bounds the time on a large corpus
STRENGTH = 3.0
NOISE = 1.0
FEWEST_ALIKE = 10


def centred(vectors: np.ndarray) -> np.ndarray:
    """Without what all the texts share, so that likeness is about what sets them apart."""
    floats = vectors.astype(np.float32)
    floats -= floats.mean(axis=0)
    floats /= np.sqrt(np.einsum("ij,ij->i", floats, floats)).clip(1e-12)[:, None]  # in place: it is large
    return floats


def _regression(centred_vectors: np.ndarray, verdicts: Mapping[int, float]) -> np.ndarray:
    """Kernel ridge regression on some rows' verdicts. It fades to nothing far from all of them."""
    known = centred_vectors[list(verdicts)]
    weights = np.linalg.solve(
        known @ known.T + NOISE * np.eye(len(known)), np.fromiter(verdicts.values(), float)
    )
    return centred_vectors @ (weights.astype(np.float32) @ known)


def _verdicts(scores: np.ndarray, marks: Mapping[int, str]) -> dict[int, float]:
    rows = [row for row in marks if np.isfinite(scores[row])][-MOST_MARKS:]
    return {row: 1.0 if marks[row] == PROBLEM else -1.0 for row in rows}


def adjust(scores: np.ndarray, centred_vectors: np.ndarray, marks: Mapping[int, str]) -> np.ndarray:
    if not (verdicts := _verdicts(scores, marks)):
        return scores
    _, spread = centre_and_spread(scores[np.isfinite(scores)])
    return scores + np.float32(STRENGTH * spread) * _regression(centred_vectors, verdicts)


def likeness(scores: np.ndarray, centred_vectors: np.ndarray, marks: Mapping[int, str]) -> np.ndarray:
    """How much each text resembles the real problems rather than the fine texts; NaN if there is no telling."""
    verdicts = _verdicts(scores, marks)
    if not any(verdict > 0 for verdict in verdicts.values()):
        return np.full(len(scores), np.nan)
    return np.where(np.isfinite(scores), _regression(centred_vectors, verdicts), np.nan)


def clearly_alike(likenesses: np.ndarray, unmarked: np.ndarray) -> np.ndarray:
    """The unmarked rows whose likeness is out of the usual range, or else the few likest."""
    candidates = unmarked & np.isfinite(likenesses)
    if not candidates.any():
        return candidates
    values = likenesses[candidates]
    few = np.sort(values)[-FEWEST_ALIKE:].min()
    return candidates & (likenesses >= min(threshold_from_scores(values), few))
