"""What the `any` lens measures at each gap between sentences.

Similarities are in standard deviations of the document's own, so that every encoder gives a like scale.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from textad.breach.lexical import letter_groups, lexical_vectors
from textad.breach.prose import Prose
from textad.encoders.base import unit

_WINDOWS = (2, 4, 8, 16)
_LOOKING_BACK = (
    "this these that those it its he she they his her their but and however also so then thus such"
)
_CONTINUATIONS = tuple(word + mark for word in _LOOKING_BACK.split() for mark in " ,")


def _standard(similarity: np.ndarray) -> np.ndarray:
    others = ~np.eye(len(similarity), dtype=bool)
    return others * (similarity - similarity[others].mean()) / max(similarity[others].std(), 1e-3)


def _table(similarity: np.ndarray) -> np.ndarray:
    return np.pad(similarity.astype(float).cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))


def _contrasts(similarity: np.ndarray) -> list[np.ndarray]:
    """Similarity across the gap against that within each side, for several sizes of side."""
    table = _table(similarity)

    def total(top: np.ndarray, bottom: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]

    gap = np.arange(1, len(similarity))
    columns = [similarity.diagonal(1)]
    for window in _WINDOWS:
        low, high = np.maximum(gap - window, 0), np.minimum(gap + window, len(similarity))
        before, after = gap - low, high - gap
        across = total(low, gap, gap, high) / (before * after)
        pairs = np.maximum(before * (before - 1) + after * (after - 1), 1)
        contrast = (total(low, gap, low, gap) + total(gap, high, gap, high)) / pairs - across
        contrast *= np.sqrt(np.minimum(before, after) / window)
        best_nearby = sliding_window_view(np.pad(contrast, 3, mode="edge"), 7).max(axis=1)
        # Whether the two sentences at the gap each side with their own half.
        last = total(gap - 1, gap, low, gap) / np.maximum(before - 1, 1)
        last -= total(gap - 1, gap, gap, high) / after
        following = total(gap, gap + 1, gap, high) / np.maximum(after - 1, 1)
        following -= total(gap, gap + 1, low, gap) / before
        columns += [across, contrast, contrast - best_nearby, last, following]
    return columns


def _links(similarity: np.ndarray) -> list[np.ndarray]:
    """The closest pair of sentences across the gap: one shared name is enough to tie two sides."""
    gaps = range(1, len(similarity))
    return [
        np.array([similarity[max(gap - before, 0) : gap, gap : gap + after].max() for gap in gaps])
        for before, after in ((2, 2), (4, 4), (8, 8), (4, 1), (1, 4))
    ]


def _merge_costs(similarity: np.ndarray) -> list[np.ndarray]:
    """Join the likest neighbouring runs until one is left: the cost, size and lateness of each gap's join."""
    count = len(similarity)
    centred = similarity - similarity.mean(axis=0) - similarity.mean(axis=1)[:, None] + similarity.mean()
    table = _table(centred / max(centred.diagonal().mean(), 1e-6))

    def coherence(first: np.ndarray, end: np.ndarray) -> np.ndarray:
        return (table[first, first] + table[end, end] - 2 * table[first, end]) / (end - first)

    edges, joins = np.arange(count + 1), np.zeros((3, count - 1))
    while len(edges) > 2:
        runs = coherence(edges[:-1], edges[1:])
        costs = runs[:-1] + runs[1:] - coherence(edges[:-2], edges[2:])
        at = costs.argmin()
        joins[:, edges[at + 1] - 1] = costs[at], np.diff(edges[at : at + 3]).min(), len(costs) / count
        edges = np.delete(edges, at + 1)
    return list(joins)


def _layout(prose: Prose) -> list[np.ndarray]:
    position = np.cumsum(prose.weights)
    breaks = prose.starts_paragraph[1:]
    paragraph = np.concatenate([[0], np.cumsum(breaks)])
    sizes = np.bincount(paragraph, prose.weights)
    to_paragraph_end = (np.cumsum(sizes)[paragraph] - position)[:-1]
    return [
        breaks,
        breaks / (breaks.mean() + 0.01),
        np.full(len(breaks), breaks.mean()),
        np.full(len(breaks), position[-1]),
        np.minimum(position[:-1], 400),
        np.minimum(position[-1] - position[:-1], 400),
        prose.weights[:-1],
        prose.weights[1:],
        sizes[paragraph[:-1]],
        sizes[paragraph[1:]],
        to_paragraph_end,
        sizes[paragraph[:-1]] - to_paragraph_end,
        np.array([sentence.endswith((".", "?", "!", '"')) for sentence in prose.sentences[:-1]]),
        np.array([sentence.lower().startswith(_CONTINUATIONS) for sentence in prose.sentences[1:]]),
    ]


def _smoothed(vectors: np.ndarray) -> np.ndarray:
    """Each sentence mixed with those like it, which brings out the document's own subjects."""
    vectors = unit(vectors - vectors.mean(axis=0))
    likeness = np.maximum(vectors @ vectors.T, 0)
    np.fill_diagonal(likeness, 0.5)
    return unit(likeness @ vectors)


def gap_measures(prose: Prose, subject: np.ndarray, styles: Sequence[np.ndarray]) -> np.ndarray:
    """A row for the gap before each sentence but the first."""
    wording = [subject, lexical_vectors(prose.sentences), lexical_vectors(prose.sentences, letter_groups)]
    views = [*wording, _smoothed(subject), *(unit(style) for style in styles)]
    similarities = [view @ view.T for view in views]
    similarities.append(sum(similarities[:3]) + 2 * sum(similarities[4:]))
    columns = _layout(prose)
    for number, similarity in enumerate(similarities):
        standard = _standard(similarity)
        columns += _contrasts(standard)
        if number < len(wording):
            columns += _links(standard)
        if number in (0, 3) or number >= len(views) - 1:
            columns += _merge_costs(similarity)
    return np.column_stack(columns).astype(np.float32)
