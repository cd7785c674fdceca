"""What a style feature is."""

from collections.abc import Callable, Iterable, Sequence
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
    # None for a few rates, which are no part of the style space and serve the learned axes only.
    whitening: Whitening | None
    model: str | None = None  # the pinned hub model that it runs


def model_free(features: Iterable[StyleFeature]) -> tuple[StyleFeature, ...]:
    return tuple(feature for feature in features if feature.model is None)


def pooled(documents: Sequence[Sequence[str]]) -> tuple[list[str], list[list[int]]]:
    """Each sentence once, however many documents have it, and where each document's are among those."""
    index: dict[str, int] = {}
    positions = [
        [index.setdefault(sentence, len(index)) for sentence in sentences] for sentences in documents
    ]
    return list(index), positions


# What each feature measured on a document, a row for each sentence.
Rows = dict[StyleFeature, np.ndarray]
# The same in the style space.
Styles = dict[StyleFeature, np.ndarray]
