"""Measuring passages against the reference, a block at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.ranking.neighbours import Comparison, Reference
from textad.anomaly.ranking.signal import Signal
from textad.threads import in_threads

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
    def measured(block: Comparison) -> Measures:
        values = {signal.name: signal.measure(block) for signal in signals}
        return Measures(values, block.likeness.distance(PLAIN_NEIGHBOURS), block.likeness.nearest)

    parts = list(in_threads(measured, reference.compare(vectors, counts, groups)))
    return Measures(
        {
            name: np.concatenate([part.signals[name] for part in parts], dtype=np.float32)
            for name in parts[0].signals
        },
        np.concatenate([part.neighbours for part in parts]),
        np.concatenate([part.nearest for part in parts]),
    )
