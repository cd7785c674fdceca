"""What the `any` lens measures at each gap between sentences.

Similarities are in standard deviations of the document's own, so that every encoder gives a like scale.
"""

from functools import reduce

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from textad.breach.features.base import Styles
from textad.breach.features.lexical import letter_groups, lexical_vectors
from textad.breach.lenses.base import NamedMeasures, has_model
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


def _contrasts(similarity: np.ndarray) -> NamedMeasures:
    """Similarity across the gap against that within each side, for several sizes of side."""
    table = _table(similarity)

    def total(top: np.ndarray, bottom: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]

    gap = np.arange(1, len(similarity))
    measures = {"neighbours": similarity.diagonal(1)}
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
        measures |= {
            f"across {window}": across,
            f"contrast {window}": contrast,
            f"lead {window}": contrast - best_nearby,
            f"last {window}": last,
            f"following {window}": following,
        }
    return measures


def _links(similarity: np.ndarray) -> NamedMeasures:
    """The closest pair of sentences across the gap: one shared name is enough to tie two sides."""
    gaps = range(1, len(similarity))
    return {
        f"link {before}:{after}": np.array(
            [similarity[max(gap - before, 0) : gap, gap : gap + after].max() for gap in gaps]
        )
        for before, after in ((2, 2), (4, 4), (8, 8), (4, 1), (1, 4))
    }


def _merge_costs(similarity: np.ndarray) -> NamedMeasures:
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
    return dict(zip(("join cost", "join size", "join lateness"), joins, strict=True))


def _layout(prose: Prose) -> NamedMeasures:
    position = np.cumsum(prose.weights)
    breaks = prose.starts_paragraph[1:]
    paragraph = np.concatenate([[0], np.cumsum(breaks)])
    sizes = np.bincount(paragraph, prose.weights)
    to_paragraph_end = (np.cumsum(sizes)[paragraph] - position)[:-1]
    return {
        "break": breaks,
        "break rarity": breaks / (breaks.mean() + 0.01),
        "break share": np.full(len(breaks), breaks.mean()),
        "words": np.full(len(breaks), position[-1]),
        "words before": np.minimum(position[:-1], 400),
        "words after": np.minimum(position[-1] - position[:-1], 400),
        "last sentence": prose.weights[:-1],
        "next sentence": prose.weights[1:],
        "last paragraph": sizes[paragraph[:-1]],
        "next paragraph": sizes[paragraph[1:]],
        "to paragraph end": to_paragraph_end,
        "from paragraph start": sizes[paragraph[:-1]] - to_paragraph_end,
        "finished": np.array([sentence.endswith((".", "?", "!", '"')) for sentence in prose.sentences[:-1]]),
        "looks back": np.array(
            [sentence.lower().startswith(_CONTINUATIONS) for sentence in prose.sentences[1:]]
        ),
    }


def _cosines(vectors: np.ndarray) -> np.ndarray:
    return vectors @ vectors.T


def _smoothed(vectors: np.ndarray) -> np.ndarray:
    """Each sentence mixed with those like it, which brings out the document's own subjects."""
    vectors = unit(vectors - vectors.mean(axis=0))
    likeness = np.maximum(_cosines(vectors), 0)
    np.fill_diagonal(likeness, 0.5)
    return unit(likeness @ vectors)


def gap_measures(prose: Prose, subject: np.ndarray, styles: Styles) -> NamedMeasures:
    """Each measure, for the gap before every sentence but the first, in the precision of `subject`."""
    wording = {
        "subject": _cosines(subject),
        "stems": _cosines(lexical_vectors(prose.sentences).astype(subject.dtype)),
        "letters": _cosines(lexical_vectors(prose.sentences, letter_groups).astype(subject.dtype)),
    }
    manner = {feature.name: _cosines(unit(vectors)) for feature, vectors in styles.items()}
    blend = reduce(np.add, wording.values()) + 2 * reduce(np.add, manner.values())
    similarities = wording | {"smoothed": _cosines(_smoothed(subject))} | manner | {"blend": blend}
    # Joining is the slow measure, so of the styles only the strongest get it.
    strongest = [feature.name for feature in styles if feature.model or not has_model(styles)]

    measures = _layout(prose)
    for view, similarity in similarities.items():
        standard = _standard(similarity)
        own = _contrasts(standard)
        if view in wording:
            own |= _links(standard)
        if view in ("subject", "smoothed", "blend", *strongest):
            own |= _merge_costs(similarity)
        measures |= {f"{view}.{name}": values for name, values in own.items()}
    return measures
