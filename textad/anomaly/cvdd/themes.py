"""CVDD's contexts in words: which texts belong to each, its top words and its name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

TOP_WORDS = 12
LEAST_ATTENTION = 0.25  # where a head reads one word alone, its neighbours still say what the theme is
CORE = 0.25  # in spreads nearer than the typical text
PAPER_TEXTS, PAPER_WORDS_PER_TEXT = 100, 10
NEARLY_EVERY_TEXT, MOSTLY = 0.8, 0.5


@dataclass(frozen=True)
class Theme:
    name: str
    words: tuple[str, ...]
    weights: tuple[float, ...]
    share: float  # of the texts the detector was fitted on
    centre: float  # the typical distance to this context
    spread: float  # how much nearer its nearest texts are
    collapsed_onto: str | None = None


def _assign(distances: np.ndarray, centres: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    # Raw distances would send nearly every text to the most general context.
    return ((distances - centres) / spreads).argmin(axis=1)


def assign(distances: np.ndarray, themes: Sequence[Theme]) -> np.ndarray:
    """Each text's context: the one it is nearest to, relative to the other texts."""
    return _assign(distances, np.array([t.centre for t in themes]), np.array([t.spread for t in themes]))


def _attended(words: Sequence[str], attention: np.ndarray) -> Counter[str]:
    """One text's attention per distinct word."""
    totals: dict[str, float] = {}
    for word, weight in zip(words, attention.tolist(), strict=True):
        totals[word] = totals.get(word, 0.0) + weight
    return Counter(totals)


def _paper_words(attended: Sequence[Counter[str]]) -> Counter[str]:
    return Counter(word for text in attended for word, _ in text.most_common(PAPER_WORDS_PER_TEXT))


def _telling_words(attended: Sequence[Counter[str]], frequency: Counter[str], texts: int) -> Counter[str]:
    """Attention, counted only as far as a word is commoner in these texts than in all."""
    totals: dict[str, float] = {}
    for text in attended:
        peak = max(text.values())
        for word, weight in text.items():
            totals[word] = totals.get(word, 0.0) + LEAST_ATTENTION + (weight / peak) ** 0.5
    here = Counter(word for text in attended for word in text)
    lifts = {word: (here[word] / len(attended)) / ((frequency[word] + 1) / (texts + 1)) for word in totals}
    return Counter({word: total * max(np.log(lifts[word]), 0.01) for word, total in totals.items()})


def _collapse(attended: Sequence[Counter[str]], frequency: Counter[str], texts: int) -> str | None:
    favourites = Counter(word for text in attended for word, weight in text.most_common(1) if weight > MOSTLY)
    for word, count in favourites.most_common(1):
        if count > MOSTLY * len(attended) and frequency[word] >= NEARLY_EVERY_TEXT * texts:
            return word
    return None


def short_name(words: Sequence[str], count: int = 3) -> str:
    """The first few words, passing over other forms of one already taken."""
    taken: list[str] = []
    for word in words:
        if not any(word.startswith(other[:5]) or other.startswith(word[:5]) for other in taken):
            taken.append(word)
    return ", ".join(word[:30] for word in taken[:count])


def describe(
    words: Sequence[str], starts: np.ndarray, attention: np.ndarray, distances: np.ndarray, as_in_paper: bool
) -> tuple[Theme, ...]:
    """`words` and `attention` hold all texts' words end to end, split by `starts`."""
    texts = len(distances)
    of_text = [slice(starts[text], starts[text + 1]) for text in range(texts)]
    frequency = Counter(word for text in of_text for word in set(words[text]))
    centres = np.median(distances, axis=0)
    spreads = np.maximum(centres - np.quantile(distances, 0.05, axis=0), 1e-3)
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
        attended = [_attended(words[of_text[text]], attention[of_text[text], context]) for text in chosen]
        ranked = _paper_words(attended) if as_in_paper else _telling_words(attended, frequency, texts)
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
