"""The themes as they are shown and exported: with a person's names, merges and splits, and as many as asked for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from textad.anomaly.model import Model
from textad.anomaly.sampling import sample
from textad.anomaly.scored import Scored
from textad.anomaly.themes.naming import READ_TEXTS, name_sets
from textad.anomaly.themes.theme import NO_THEME, TOP_WORDS, short_name
from textad.encoders.base import unit
from textad.wording import distinct_labels

MANY_THEMES, MOST_PARENTS = 12, 8
CENTRE_ROWS, SPLITTING_STEPS, FEWEST_TO_SPLIT = 1_000, 8, 6
NAMED_ALIKE = 0.75  # of a theme's named rows must have one name for the theme to take it


@dataclass(frozen=True, eq=False)
class ListedTheme:
    name: str
    rows: np.ndarray  # most typical first
    words: dict[str, float]
    centre: np.ndarray = field(repr=False)  # the mean vector
    before: float  # its share of the fitted texts
    parent: str = ""
    distance: float = 0.0  # the cosine distance from its centre to that of the other texts

    def record(self) -> dict[str, Any]:
        """In plain types, as `--themes` writes it."""
        plain = {"name": self.name, "words": list(self.words), "parent": self.parent or self.name}
        return plain | {"distance": round(self.distance, 4), "rows": self.rows.tolist()}


@dataclass(frozen=True)
class ThemeList:
    themes: tuple[ListedTheme, ...]  # largest first
    scored: np.ndarray  # which rows could have one

    @cached_property
    def of_row(self) -> np.ndarray:
        """Positions in `themes`."""
        numbers = np.full(len(self.scored), NO_THEME)
        for number, theme in enumerate(self.themes):
            numbers[theme.rows] = number
        return numbers

    @cached_property
    def without(self) -> np.ndarray:
        """The rows that fit no theme."""
        return np.flatnonzero(self.scored & (self.of_row == NO_THEME))

    @cached_property
    def total(self) -> int:
        return max(int(self.scored.sum()), 1)

    @property
    def names(self) -> np.ndarray:
        """For each row; empty where it has no theme."""
        return np.array([*(theme.name for theme in self.themes), ""], object)[self.of_row]


def context_names(model: Model, scored: Scored, named: Mapping[int, str]) -> list[str]:
    """A person names rows, so that a name outlasts a refit. A theme takes the name that most of its rows were given."""
    given = [Counter[str]() for _ in range(len(model.themes) + 1)]
    for context, name in zip(scored.contexts[list(named)].tolist(), named.values(), strict=True):
        given[context][name] += 1
    sizes, names = np.bincount(scored.contexts[scored.contexts >= 0], minlength=len(model.themes)), []
    for theme, own, size in zip(model.themes, given, sizes, strict=False):
        name, count = max(own.items(), key=lambda one: one[1], default=("", 0))
        names.append(
            name if count and 2 * own.total() >= size and count >= NAMED_ALIKE * own.total() else theme.name
        )
    return names


def _theme(model: Model, scored: Scored, name: str, rows: np.ndarray) -> ListedTheme:
    """Its words, its order and its earlier share come from the contexts that its rows have."""
    contexts, sizes = (
        scored.contexts[rows],
        np.bincount(scored.contexts + 1, minlength=len(model.themes) + 1)[1:],
    )
    own = np.bincount(contexts + 1, minlength=len(sizes) + 1)[1:]
    words: Counter[str] = Counter()
    for context in np.flatnonzero(own):
        theme = model.themes[context]
        weights = np.array(theme.weights) * own[context] / max(sum(theme.weights), 1e-9)
        words.update(dict(zip(theme.words, weights.tolist(), strict=True)))
    rows = rows[np.argsort(scored.scores.distances[rows, own.argmax()], kind="stable")]
    centre = scored.vectors[rows[:: -(-len(rows) // CENTRE_ROWS)]].mean(axis=0, dtype=np.float32)
    before = float(own / sizes.clip(1) @ [theme.share for theme in model.themes])
    return ListedTheme(name, rows, dict(words.most_common(TOP_WORDS)), centre, before)


def _joined(themes: Sequence[ListedTheme], count: int) -> list[list[ListedTheme]]:
    """So many sets of like themes, by Ward's method."""
    sets, sizes = [[theme] for theme in themes], np.array([len(theme.rows) for theme in themes], float)
    centres = np.array([theme.centre for theme in themes])
    centres = unit(centres - np.average(centres, 0, sizes))
    while len(sets) > count:
        squares = (centres**2).sum(axis=1)
        cost = (squares[:, None] + squares - 2 * centres @ centres.T) / (1 / sizes[:, None] + 1 / sizes)
        np.fill_diagonal(cost, np.inf)
        first, second = sorted(map(int, np.unravel_index(cost.argmin(), cost.shape)))
        centres[first] = np.average(centres[[first, second]], 0, sizes[[first, second]])
        sizes[first] += sizes[second]
        sets[first] += sets.pop(second)
        centres, sizes = np.delete(centres, second, axis=0), np.delete(sizes, second)
    return sets


def _broad_names(sets: Sequence[Sequence[ListedTheme]]) -> list[str]:
    words = [sum((Counter(theme.words) for theme in own), Counter()) for own in sets]
    return distinct_labels(
        short_name([word for word, _ in counts.most_common(TOP_WORDS)]) if len(own) > 1 else own[0].name
        for own, counts in zip(sets, words, strict=True)
    )


def halves(
    model: Model, scored: Scored, texts: Sequence[str], theme: ListedTheme, taken: Sequence[str]
) -> dict[str, np.ndarray]:
    """A theme's rows in two named parts, by two-means; nothing if its texts are too few or all alike."""
    some = sample(np.unique(scored.leaders[theme.rows]), CENTRE_ROWS, 0)
    vectors = scored.vectors[some].astype(np.float32)
    if len(some) < FEWEST_TO_SPLIT or not np.ptp(vectors, axis=0).any():
        return {}
    middle = vectors.mean(axis=0)
    direction = np.linalg.svd(vectors - middle, full_matrices=False)[2][0]
    for _ in range(SPLITTING_STEPS):
        side = (vectors - middle) @ direction > 0
        one, other = vectors[side].mean(axis=0), vectors[~side].mean(axis=0)
        middle, direction = (one + other) / 2, one - other
    side = (scored.vectors[scored.leaders[theme.rows]].astype(np.float32) - middle) @ direction > 0
    parts = [theme.rows[side], theme.rows[~side]]
    read = [[texts[row] for row in sample(np.unique(scored.leaders[rows]), READ_TEXTS, 0)] for rows in parts]
    return dict(
        zip(name_sets(read, list(map(len, parts)), model.word_filter, taken=taken), parts, strict=True)
    )


def _resized(
    model: Model, scored: Scored, texts: Sequence[str], themes: list[ListedTheme], count: int
) -> list[ListedTheme]:
    if count < len(themes):
        sets = _joined(themes, count)
        return [
            _theme(model, scored, name, np.concatenate([theme.rows for theme in own]))
            for name, own in zip(_broad_names(sets), sets, strict=True)
        ]
    whole: list[ListedTheme] = []  # those that can't be split
    while themes and len(themes) + len(whole) < count:
        largest, *themes = sorted(themes, key=lambda theme: -len(theme.rows))
        parts = halves(model, scored, texts, largest, [theme.name for theme in (*themes, *whole)])
        themes += [_theme(model, scored, name, rows) for name, rows in parts.items()]
        whole += [] if parts else [largest]
    return themes + whole


def list_themes(
    model: Model,
    scored: Scored,
    texts: Sequence[str],
    named: Mapping[int, str] | None = None,
    count: int | None = None,
) -> ThemeList:
    """`named` gives rows the names that a person chose. With `count`, like themes are joined or large ones split."""
    names = np.array([*context_names(model, scored, named or {}), None], object)[scored.contexts]
    if named:
        names[list(named)] = list(named.values())
    codes, distinct = pd.factorize(np.where(scored.has_score, names, None))
    themes = [
        _theme(model, scored, name, np.flatnonzero(codes == code)) for code, name in enumerate(distinct)
    ]
    if not themes:
        return ThemeList((), scored.has_score)
    themes.sort(key=lambda theme: (-len(theme.rows), theme.name))
    themes = _resized(model, scored, texts, themes, count) if count else themes
    themes.sort(key=lambda theme: (-len(theme.rows), theme.name))

    parents: dict[ListedTheme, str] = {}
    if len(themes) > MANY_THEMES:
        sets = _joined(themes, min(round(len(themes) ** 0.5), MOST_PARENTS))
        parents = {theme: name for name, own in zip(_broad_names(sets), sets, strict=True) for theme in own}
    sums = np.array([len(theme.rows) * theme.centre for theme in themes])
    distances = (1 - (unit(sums) * unit(sums.sum(axis=0) - sums)).sum(axis=1)) * (len(themes) > 1)
    listed = zip(themes, distances.tolist(), strict=True)
    return ThemeList(
        tuple(replace(theme, parent=parents.get(theme, ""), distance=distance) for theme, distance in listed),
        scored.has_score,
    )
