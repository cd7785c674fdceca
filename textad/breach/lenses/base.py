"""What a lens is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from textad.breach.features.base import Rows, StyleFeature
from textad.breach.features.sentence_vectors import Subjects
from textad.breach.fitted_parts import Recipe
from textad.breach.prose import Prose
from textad.breach.scores import LensScores, ThresholdRange
from textad.notes import Note

# By name, a value for each thing measured, such as a gap or a run of sentences.
NamedMeasures = dict[str, np.ndarray]


class Marks(Enum):
    """What a lens finds, and so what its answer counts and the views point at."""

    PASSAGES = auto()  # set apart from a main text
    BORDERS = auto()
    SENTENCES = auto()


class Answers(NamedTuple):
    none: str
    one: str
    several: str
    # Only a lens that is meant to come back clean counts the `marked` here; another's count would read as suspicion.
    of_class: str = "{documents} read"

    def counting(self, count: int) -> str:
        return f"{count:,} {self.one if count == 1 else self.several}" if count else self.none


class LensReading(NamedTuple):
    scores: LensScores
    vectors: np.ndarray  # (sentences, width): what the heatmap shows
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Lens:
    name: str  # stored with analyses, so never changed
    version: int  # raised whenever `compare` measures otherwise; fitted files are then refused until refitted
    label: str
    caption: str
    statistic: str  # the title of its axis
    distance: str  # what its heatmap shows, as a sentence
    palest: float = 0.0  # the least distance at which its colours may end, so that noise stays dark
    marks: Marks
    answers: Answers
    compare: Callable[[Prose, Subjects, Rows], LensReading]
    # For a document with nothing to compare. Any other has its own, in its scores.
    default_threshold: Callable[[], float]
    threshold_range: ThresholdRange
    fewest_sentences: int
    fewest_words: int = 0
    skips_quoted: bool = False
    features: tuple[StyleFeature, ...] = ()  # `compare` gets all, or else those that need no model
    fixed_scale: bool = True  # its scores mean the same under every encoder

    @property
    def recipe(self) -> Recipe:
        return {"lens": self.name, "lens version": self.version}

    def can_compare(self, prose: Prose) -> bool:
        return len(prose.sentences) >= self.fewest_sentences and prose.weights.sum() >= self.fewest_words


def has_model(features: Iterable[StyleFeature]) -> bool:
    return any(feature.model for feature in features)


def part_name(lens: Lens, features: Iterable[StyleFeature]) -> str:
    """A lens that reads style is fitted twice: on all features, and on those that need no model."""
    return lens.name if has_model(features) else f"{lens.name}_model_free"


def as_matrix(measures: NamedMeasures, names: Iterable[str] | None = None) -> np.ndarray:
    """A column for each of `names`, by default all."""
    return np.array([measures[name] for name in names or measures], np.float32).T
