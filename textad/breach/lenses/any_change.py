"""The `any` lens: boosted trees score each gap between sentences as a change of style or subject."""

from collections.abc import Collection, Iterable

import numpy as np

from textad.breach.features import FEATURES
from textad.breach.features.base import Rows, StyleFeature, Styles
from textad.breach.features.sentence_vectors import Subjects
from textad.breach.features.space import fitted_space, main_directions, styles_of, styles_recipe
from textad.breach.fitted_parts import Part, Recipe, fitted_part, pinned
from textad.breach.lenses.base import (
    Answers,
    Lens,
    LensReading,
    Marks,
    NamedMeasures,
    as_matrix,
    has_model,
    part_name,
)
from textad.breach.lenses.gap_measures import gap_measures
from textad.breach.prose import Prose
from textad.breach.scores import LensScores, ThresholdRange, unmeasured
from textad.encoders.base import CORPUS_ENCODER, DEFAULT_ENCODER, unit

THRESHOLD_RANGE = ThresholdRange(0.05, 1.0, 0.01)
# A thesis is measured a stretch at a time, so that it looks like the documents the trees were fitted on.
_STRETCH, _MARGIN = 160, 32
_CLOSEST_BORDERS = 40  # words


def document_measures(prose: Prose, subject: np.ndarray, styles: Styles) -> NamedMeasures:
    count = len(prose.sentences)
    stretches = []
    for gaps in np.array_split(np.arange(1, count), -(-count // _STRETCH)):
        near = np.arange(max(gaps[0] - _MARGIN, 0), min(gaps[-1] + _MARGIN, count))
        near_styles = {feature: vectors[near] for feature, vectors in styles.items()}
        measures = gap_measures(prose.take(near), subject[near], near_styles)
        stretches.append({name: values[gaps - near[1]] for name, values in measures.items()})
    return {name: np.concatenate([stretch[name] for stretch in stretches]) for name in measures}


def gap_chances(measures: np.ndarray, trees: Part) -> np.ndarray:
    """All trees' nodes lie in one table, in which a leaf is its own child."""
    nodes = np.tile(trees["roots"], (len(measures), 1))
    for _ in range(trees["depth"].item()):
        goes_left = np.take_along_axis(measures, trees["measure"][nodes], axis=1) <= trees["split"][nodes]
        nodes = np.where(goes_left, trees["left"][nodes], trees["right"][nodes])
    return 1 / (1 + np.exp(-trees["value"][nodes].sum(axis=1) - trees["baseline"].item()))


def strongest_gaps(chances: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Per sentence, the chance of a change before it. A gap takes over the chances of weaker ones close by,
    since they are doubt about where one change lies."""
    position = np.cumsum(weights)[:-1]
    lows = np.searchsorted(position, position - _CLOSEST_BORDERS, side="right")
    highs = np.searchsorted(position, position + _CLOSEST_BORDERS)
    strength, free = np.zeros(len(chances) + 1), np.ones(len(chances), bool)
    for gap in np.argsort(-chances, kind="stable"):
        if free[gap]:
            near = slice(lows[gap], highs[gap])
            strength[gap + 1] = 1 - np.prod(1 - chances[near][free[near]])
            free[near] = False
    return strength


def any_recipe(features: Collection[StyleFeature], space: Part, measures: Iterable[str]) -> Recipe:
    """`measures` names the columns that the trees' nodes refer to by number."""
    encoder = pinned(DEFAULT_ENCODER) if has_model(features) else CORPUS_ENCODER
    return ANY.recipe | styles_recipe(features, space) | {"encoder": encoder, "measures": list(measures)}


def _compare(prose: Prose, subjects: Subjects, rows: Rows) -> LensReading:
    styles = styles_of(rows, prose.weights, fitted_space())
    measures = document_measures(prose, subjects.vectors, styles)
    part = fitted_part(part_name(ANY, styles), any_recipe(styles, fitted_space(), measures))
    strength = strongest_gaps(gap_chances(as_matrix(measures), part), prose.weights)
    calibrated = subjects.encoder == (DEFAULT_ENCODER if has_model(styles) else CORPUS_ENCODER)
    false_alarms = part["false_alarms"] if calibrated else unmeasured()
    scores = LensScores(strength, strength, part["threshold"].item(), THRESHOLD_RANGE, false_alarms)
    return LensReading(scores, unit(np.hstack([subjects.vectors, main_directions(styles)])))


def _default_threshold() -> float:
    return fitted_part(part_name(ANY, FEATURES), ANY.recipe)["threshold"].item()


ANY = Lens(
    name="any",
    version=1,
    label="Style or subject",
    caption="Any change, also inside a paragraph.",
    statistic="Chance of a change",
    distance="The distance in subject and style between any two sentences.",
    marks=Marks.BORDERS,
    answers=Answers(
        "No change of style or subject found",
        "change of style or subject found",
        "changes of style or subject found",
        "{documents} read for style or subject",
    ),
    compare=_compare,
    default_threshold=_default_threshold,
    threshold_range=THRESHOLD_RANGE,
    fewest_sentences=6,
    features=FEATURES,
)
