"""Whether a corpus falls into parts. Past about a tenth, foreign texts count as normal and go unflagged."""

import numpy as np

from textad.anomaly.sampling import sample

MOST_TEXTS, FEWEST_TEXTS = 1_000, 50
CORE_SHARE, ROUNDS = 0.6, 6
LITTLE_IN_COMMON = 0.25  # a text's mean cosine to the core, as a share of a typical core text's
SMALLEST_SHARE = 0.2


def share_apart(vectors: np.ndarray) -> float | None:
    """The share of the texts that have little in common with the corpus's core, if it is a large one."""
    vectors = vectors[sample(np.flatnonzero(vectors.any(axis=1)), MOST_TEXTS, 0)]
    if len(vectors) < FEWEST_TEXTS:
        return None
    core = np.ones(len(vectors), bool)
    for _ in range(ROUNDS):
        # Taking off `core` leaves out each text's cosine of 1 to itself.
        likeness = (vectors @ vectors[core].sum(axis=0) - core) / (core.sum() - core)
        core = likeness >= np.quantile(likeness, 1 - CORE_SHARE)
    share = float((likeness < LITTLE_IN_COMMON * np.median(likeness[core])).mean())
    return share if share >= SMALLEST_SHARE else None
