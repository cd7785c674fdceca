"""The `any` lens: a small network scores each gap between sentences as a change of style or subject."""

from collections.abc import Sequence

import numpy as np

from textad.breach.fitted_parts import Part
from textad.breach.lexical import letter_groups, lexical_vectors
from textad.breach.prose import Prose
from textad.breach.scores import Scores
from textad.breach.style_space import SURFACE, style_vectors
from textad.encoders.base import unit

THRESHOLD_RANGE = (0.02, 1.0, 0.01)
_WINDOWS = (1, 2, 4, 8, 16)
_STRETCH = 400  # sentences measured at a time, so that a thesis is judged like the documents fitted on
_CLOSEST_BORDERS = 80  # words
_LOOKING_BACK = (
    "this these that those it its he she they his her their but and however also so then thus such"
)
_CONTINUATIONS = tuple(word + mark for word in _LOOKING_BACK.split() for mark in " ,")


def _view_measures(vectors: np.ndarray) -> list[np.ndarray]:
    """Similarities are in standard deviations of the document's own, so any encoder gives a like scale."""
    count = len(vectors)
    similarity = (vectors @ vectors.T).astype(float)
    others = similarity[~np.eye(count, dtype=bool)]
    similarity = (similarity - others.mean()) / max(others.std(), 1e-3)
    np.fill_diagonal(similarity, 0)
    table = np.pad(similarity.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))

    def total(top: np.ndarray, bottom: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]

    gap = np.arange(1, count)
    columns = []
    for window in _WINDOWS:
        low, high = np.maximum(gap - window, 0), np.minimum(gap + window, count)
        before, after = gap - low, high - gap
        across = total(low, gap, gap, high) / (before * after)
        columns.append(across)
        if window == 1:
            continue
        pairs = np.maximum(before * (before - 1) + after * (after - 1), 1)
        contrast = (total(low, gap, low, gap) + total(gap, high, gap, high)) / pairs - across
        contrast *= np.sqrt(np.minimum(before, after) / window)
        nearby = np.lib.stride_tricks.sliding_window_view(np.pad(contrast, 3, mode="edge"), 7)
        # Whether the two sentences at the gap each side with their own half.
        last = (total(gap - 1, gap, low, gap) / np.maximum(before - 1, 1)) - total(
            gap - 1, gap, gap, high
        ) / after
        following = (
            total(gap, gap + 1, gap, high) / np.maximum(after - 1, 1) - total(gap, gap + 1, low, gap) / before
        )
        columns += [contrast, contrast - nearby.max(axis=1), last, following]
    return columns


def _stretch_measures(
    views: Sequence[np.ndarray], sentences: Sequence[str], weights: np.ndarray, starts_paragraph: np.ndarray
) -> np.ndarray:
    position = np.cumsum(weights)
    before, after = position[:-1], position[-1] - position[:-1]
    breaks = starts_paragraph[1:]
    lengths = np.log(weights)
    columns = [
        breaks,
        breaks * np.log((breaks.sum() + 1) / len(sentences)),
        np.full(len(breaks), breaks.mean()),
        np.full(len(breaks), np.log(min(position[-1], 4000))),
        np.log(np.minimum(before, 400)),
        np.log(np.minimum(after, 400)),
        lengths[:-1],
        lengths[1:],
        np.array([sentence[-1:] in (".", "?", "!", '"') for sentence in sentences[:-1]]),
        np.array([sentence.lower().startswith(_CONTINUATIONS) for sentence in sentences[1:]]),
    ]
    return np.column_stack(columns + [column for view in views for column in _view_measures(view)])


def gap_measures(prose: Prose, vectors: np.ndarray, surface: np.ndarray, space: Part) -> np.ndarray:
    """A row for the gap before each sentence but the first."""
    sentences, weights = prose.sentences, prose.weights
    rows = []
    margin = 2 * max(_WINDOWS)
    for start in range(1, len(sentences), _STRETCH):
        low = max(start - margin, 0)
        near = slice(low, start + _STRETCH + margin)
        views = [
            vectors[near],
            lexical_vectors(sentences[near]),
            lexical_vectors(sentences[near], letter_groups),
            unit(style_vectors(surface[near], weights[near], space, SURFACE)),
        ]
        measures = _stretch_measures(views, sentences[near], weights[near], prose.starts_paragraph[near])
        rows.append(measures[start - low - 1 :][:_STRETCH])
    return np.vstack(rows).astype(np.float32)


def gap_chances(measures: np.ndarray, part: Part) -> np.ndarray:
    """The mean answer of several one-layer networks."""
    inputs = np.clip((measures - part["mean"]) / part["scale"], -5, 5)
    hidden = np.maximum(inputs @ part["hidden_weights"] + part["hidden_bias"], 0)
    return 0.5 + 0.5 * np.tanh((hidden @ part["output_weights"] + part["output_bias"]) / 2)


def strongest_gaps(chances: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Per sentence, the chance of a change before it; next to a likelier change, too low to be flagged."""
    position = np.cumsum(weights)[:-1]
    lows = np.searchsorted(position, position - _CLOSEST_BORDERS, side="right")
    highs = np.searchsorted(position, position + _CLOSEST_BORDERS)
    strength = np.minimum(chances, THRESHOLD_RANGE[0] / 2).astype(float)
    free = np.ones(len(chances), bool)
    for gap in np.argsort(-chances, kind="stable"):
        if free[gap]:
            strength[gap] = chances[gap]
            free[lows[gap] : highs[gap]] = False
    return np.concatenate([[0], strength])


def gap_scores(measures: np.ndarray, weights: np.ndarray, part: Part) -> Scores:
    strength = strongest_gaps(gap_chances(measures, part), weights)
    return Scores(strength, strength, float(part["threshold"][0]), THRESHOLD_RANGE, part["false_alarms"])
