"""The `outliers` lens.

Safin and Kuznetsova, "Style Breach Detection with Neural Sentence Embeddings", PAN at CLEF 2017.
"""

import numpy as np

from textad.breach.features.base import Rows
from textad.breach.features.sentence_vectors import Subjects
from textad.breach.fitted_parts import Part, Recipe, fitted_part, pinned
from textad.breach.lenses.base import Answers, Lens, LensReading, Marks
from textad.breach.prose import Prose
from textad.breach.scores import LensScores, ThresholdRange, unmeasured
from textad.encoders.base import DEFAULT_ENCODER

THRESHOLD_RANGE = ThresholdRange(0.6, 1.1, 0.002)
_STEP = 0.001


def mean_distances(vectors: np.ndarray) -> np.ndarray:
    """Each sentence's cosine distances to the others, summed, over N; the matrix itself is never built."""
    vectors = vectors.astype(np.float64)
    similarity = vectors @ vectors.sum(axis=0) - (vectors**2).sum(axis=1)
    return (len(vectors) - 1 - similarity) / max(len(vectors), 1)


def known_distances(vectors: np.ndarray) -> np.ndarray:
    """NaN for a sentence with no word that the encoder knows."""
    known = vectors.any(axis=1)
    statistic = np.full(len(vectors), np.nan)
    statistic[known] = mean_distances(vectors[known])
    return statistic


def _scores(vectors: np.ndarray, part: Part, tuned: bool) -> LensScores:
    """Delta is `tuned` for one encoder. Others spread their distances differently, so they get a delta a
    tuned number of standard deviations above the document's mean."""
    statistic = known_distances(vectors)
    values = statistic[~np.isnan(statistic)]
    if tuned or not len(values):
        return LensScores(statistic, statistic, part["delta"].item(), THRESHOLD_RANGE, part["false_alarms"])
    delta = round(float(values.mean() + part["deviations"].item() * values.std()) + _STEP, 3)
    low, high = min(float(values.min()), delta) - _STEP, max(float(values.max()), delta) + _STEP
    return LensScores(
        statistic, statistic, delta, ThresholdRange(round(low, 3), round(high, 3), _STEP), unmeasured()
    )


def outliers_recipe() -> Recipe:
    return OUTLIERS.recipe | {"encoder": pinned(DEFAULT_ENCODER)}


def _part() -> Part:
    return fitted_part(OUTLIERS.name, outliers_recipe())


def _compare(prose: Prose, subjects: Subjects, rows: Rows) -> LensReading:
    scores = _scores(subjects.vectors, _part(), tuned=subjects.encoder == DEFAULT_ENCODER)
    return LensReading(scores, subjects.vectors)


OUTLIERS = Lens(
    name="outliers",
    version=1,
    label="Outlying sentences",
    caption="Safin and Kuznetsova's method, as published.",
    statistic="Mean distance",
    distance="The encoder's cosine distance between any two sentences.",
    marks=Marks.SENTENCES,
    answers=Answers(
        "No sentence stands out",
        "sentence stands out",
        "sentences stand out",
        "Sentences ranked in {documents}",
    ),
    compare=_compare,
    default_threshold=lambda: _part()["delta"].item(),
    threshold_range=THRESHOLD_RANGE,
    fewest_sentences=3,
    fixed_scale=False,
)
