"""A signal: one way for a text to be far from the normal ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from textad.anomaly.neighbours.reference import Comparison

VectorKind = Literal["model", "student", "words"]


class Weights(NamedTuple):
    """In the blend, once the signal is divided by its spread, for each kind of vector. 0 leaves it out."""

    model: float
    student: float
    words: float  # where there are no vectors to compare


@dataclass(frozen=True)
class Signal:
    name: str  # under which detectors store its weight
    measure: Callable[[Comparison], np.ndarray]  # one value a text; higher is more unusual
    weights: Weights
    smallest_spread: float  # so that a corpus of near-copies doesn't blow it up
