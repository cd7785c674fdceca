"""Themes by CVDD alone: which texts belong to each, its top words and its name."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from textad.anomaly.themes.theme import (
    TOP_WORDS,
    Theme,
    attended_words,
    attention_by_word,
    short_name,
    usual_distances,
)

CORE = 0.25  # in spreads nearer than the typical text
PAPER_TEXTS, PAPER_WORDS_PER_TEXT = 100, 10
NEARLY_EVERY_TEXT, MOSTLY = 0.8, 0.5


def _assign(distances: np.ndarray, centres: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    # Raw distances would send nearly every text to the most general context.
    return ((distances - centres) / spreads).argmin(axis=1)


def assign(distances: np.ndarray, themes: Sequence[Theme]) -> np.ndarray:
    """Each text's context: the one it is nearest to, relative to the other texts."""
    return _assign(distances, np.array([t.centre for t in themes]), np.array([t.spread for t in themes]))


def _paper_words(attended: Sequence[Counter[str]]) -> Counter[str]:
    return Counter(word for text in attended for word, _ in text.most_common(PAPER_WORDS_PER_TEXT))


def _collapse(attended: Sequence[Counter[str]], frequency: Counter[str], texts: int) -> str | None:
    favourites = Counter(word for text in attended for word, weight in text.most_common(1) if weight > MOSTLY)
    for word, count in favourites.most_common(1):
        if count > MOSTLY * len(attended) and frequency[word] >= NEARLY_EVERY_TEXT * texts:
            return word
    return None


def describe(
    words: Sequence[str], starts: np.ndarray, attention: np.ndarray, distances: np.ndarray, as_in_paper: bool
) -> tuple[Theme, ...]:
    """`words` and `attention` hold all texts' words end to end, split by `starts`."""
    texts = len(distances)
    of_text = [slice(starts[text], starts[text + 1]) for text in range(texts)]
    frequency = Counter(word for text in of_text for word in set(words[text]))
    centres, spreads = usual_distances(distances)
    assigned = _assign(distances, centres, spreads)

    themes = []
    for context, column in enumerate(distances.T):
        nearest = np.argsort(column, kind="stable")
        members = nearest[assigned[nearest] == context]
        if as_in_paper or len(members) < 2:
            chosen = nearest[: PAPER_TEXTS if as_in_paper else max(2, texts // distances.shape[1])]
        else:
            core = (column[members] < centres[context] - CORE * spreads[context]).sum()
            chosen = members[: max(2, min(core, int(0.9 * len(members))))]
        attended = [
            attention_by_word(words[of_text[text]], attention[of_text[text], context]) for text in chosen
        ]
        ranked = _paper_words(attended) if as_in_paper else attended_words(attended, frequency, texts)
        top, weights = zip(*ranked.most_common(TOP_WORDS), strict=True)
        themes.append(
            Theme(
                name=f"{context + 1}: {short_name(top)}",
                words=top,
                weights=tuple(map(float, weights)),
                share=len(members) / texts,
                centre=float(centres[context]),
                spread=float(spreads[context]),
                collapsed_onto=_collapse(attended, frequency, texts),
            )
        )
    return tuple(themes)
