"""The `any` lens: boosted trees score each gap between sentences as a change of style or subject."""

from collections.abc import Sequence

import numpy as np

from textad.breach.fitted_parts import Part
from textad.breach.gap_measures import gap_measures
from textad.breach.prose import Prose
from textad.breach.scores import Scores

THRESHOLD_RANGE = (0.05, 1.0, 0.01)
# A thesis is measured a stretch at a time, so that it looks like the documents the trees were fitted on.
_STRETCH, _MARGIN = 160, 32
_CLOSEST_BORDERS = 40  # words


def document_measures(prose: Prose, subject: np.ndarray, styles: Sequence[np.ndarray]) -> np.ndarray:
    count = len(prose.sentences)
    rows = []
    for gaps in np.array_split(np.arange(1, count), -(-count // _STRETCH)):
        near = np.arange(max(gaps[0] - _MARGIN, 0), min(gaps[-1] + _MARGIN, count))
        measures = gap_measures(prose.take(near), subject[near], [style[near] for style in styles])
        rows.append(measures[gaps - near[1]])
    return np.vstack(rows)


def gap_chances(measures: np.ndarray, trees: Part) -> np.ndarray:
    """All trees' nodes lie in one table, in which a leaf is its own child."""
    nodes = np.tile(trees["roots"], (len(measures), 1))
    for _ in range(int(trees["depth"][0])):
        goes_left = np.take_along_axis(measures, trees["measure"][nodes], axis=1) <= trees["split"][nodes]
        nodes = np.where(goes_left, trees["left"][nodes], trees["right"][nodes])
    return 1 / (1 + np.exp(-trees["value"][nodes].sum(axis=1) - trees["baseline"][0]))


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


def gap_scores(prose: Prose, subject: np.ndarray, styles: Sequence[np.ndarray], part: Part) -> Scores:
    strength = strongest_gaps(gap_chances(document_measures(prose, subject, styles), part), prose.weights)
    return Scores(strength, strength, float(part["threshold"][0]), THRESHOLD_RANGE, part["false_alarms"])
