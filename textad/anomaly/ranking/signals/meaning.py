"""Cosine distances to the closest normal texts, and to all of them."""

import numpy as np

from textad.anomaly.neighbours.nearest import Neighbours
from textad.anomaly.ranking.signal import Signal, Weights


def by_meaning(neighbours: Neighbours) -> dict[str, np.ndarray]:
    return {"closest": neighbours.closest(), "average": 1 - neighbours.mean}


# A student knows little of a foreign text's neighbours, but sees that it is not of the usual kind.
CLOSEST = Signal("closest", lambda texts: texts.normal.closest(), Weights(0.7, 0.4, 0), smallest_spread=0.02)
AVERAGE = Signal("average", lambda texts: 1 - texts.normal.mean, Weights(0.3, 0.7, 0), smallest_spread=0.02)
