"""Measuring passages against the reference, a block at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.ranking.neighbours import Reference
from textad.anomaly.ranking.signal import Signal

PLAIN_NEIGHBOURS = 5


@dataclass(frozen=True)
class Measures:
    signals: dict[str, np.ndarray]  # by name, each (passages,)
    neighbours: np.ndarray  # (passages,): mean cosine distance to the 5 nearest
    nearest: np.ndarray  # as Likeness.nearest


def measure(
    signals: Sequence[Signal],
    reference: Reference,
    vectors: np.ndarray | None,
    counts: csr_array,
    groups: np.ndarray,
) -> Measures:
    blocks = list(reference.compare(vectors, counts, groups))
    return Measures(
        {
            signal.name: np.concatenate([signal.measure(block) for block in blocks], dtype=np.float32)
            for signal in signals
        },
        np.concatenate([block.likeness.distance(PLAIN_NEIGHBOURS) for block in blocks]),
        np.concatenate([block.likeness.nearest for block in blocks]),
    )
