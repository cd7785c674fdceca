"""What a style feature is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textad.notes import Note
from textad.progress import Progress


class FeatureRows(NamedTuple):
    rows: np.ndarray  # (sentences, width); a row depends on its own sentence only
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Whitening:
    """How the fit shrinks the directions in which one writer varies most."""

    # Added to the covariance, in units of its mean variance. Full whitening would magnify rare words.
    shrinkage: float
    # Go halfway to standard scores first, so that common words count for more than rare ones but not for all.
    even_out: bool = False
    directions: int = 160


@dataclass(frozen=True)
class StyleFeature:
    name: str
    version: int  # raised whenever `measure` gives other numbers, so that old fitted files are refused
    measure: Callable[[Sequence[str], Progress], FeatureRows]  # of levelled sentences
    # None for a few columns whose size is the signal, such as a rate: they become standard scores.
    whitening: Whitening | None
    model: str | None = None  # the pinned hub model that it runs


# A document's style vectors, a row for each sentence, under each feature that was measured.
Styles = dict[StyleFeature, np.ndarray]
