"""Which passages resemble each other."""

import numpy as np

from textad.encoders.base import unit

GROUPS = 8
# Cosine between two passages' departures from the document's average.
_ALIKE = 0.25


def passage_groups(vectors: np.ndarray, firsts: np.ndarray, apart: np.ndarray | None = None) -> list[int]:
    """A group for each passage, given the passages' first sentences. The longest passage has group 0.

    With `apart`, group 0 is exactly the passages that it does not mark.
    """
    vectors = vectors.astype(np.float32)
    counted = vectors.any(axis=1)
    sizes = np.add.reduceat(counted.astype(np.float32), firsts)
    average = vectors.sum(axis=0) / max(counted.sum(), 1)
    departures = unit(np.add.reduceat(vectors, firsts) - sizes[:, None] * average)

    groups = np.zeros(len(firsts), int)
    waiting = np.ones(len(firsts), bool) if apart is None else apart.copy()
    best = np.full(len(firsts), -np.inf)
    for group in range(apart is not None, GROUPS):
        if not waiting.any():
            break
        leader = np.argmax(np.where(waiting, sizes, -1))
        likeness = departures @ departures[leader]
        likeness[leader] = 1
        # Passages still waiting when the colours run out keep the nearest group.
        groups[waiting & (likeness > best)] = group
        best = np.maximum(best, likeness)
        waiting &= likeness < _ALIKE
    return groups.tolist()
