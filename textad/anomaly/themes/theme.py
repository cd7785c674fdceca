"""A theme as a model holds it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

NO_THEME = -1
TOP_WORDS = 12
LEAST_ATTENTION = 0.25  # where a head reads one word alone, its neighbours still say what the theme is


@dataclass(frozen=True)
class Theme:
    """It has one of CVDD's contexts. Themes of one name are shown as one."""

    name: str
    words: tuple[str, ...]
    weights: tuple[float, ...]
    share: float  # of the texts the detector was fitted on
    centre: float  # the typical distance to its context
    spread: float  # how much nearer its nearest texts are
    collapsed_onto: str | None = None


def attention_by_word(words: Sequence[str], attention: np.ndarray) -> Counter[str]:
    """One text's attention per distinct word."""
    totals: dict[str, float] = {}
    for word, weight in zip(words, attention.tolist(), strict=True):
        totals[word] = totals.get(word, 0.0) + weight
    return Counter(totals)


def attended_words(attended: Sequence[Counter[str]], frequency: Counter[str], texts: int) -> Counter[str]:
    """Sum some texts' attention, counted only as far as a word is commoner in them than in all."""
    totals: dict[str, float] = {}
    for text in filter(None, attended):
        peak = max(text.values()) or 1.0
        for word, weight in text.items():
            totals[word] = totals.get(word, 0.0) + LEAST_ATTENTION + (weight / peak) ** 0.5
    here = Counter(word for text in attended for word in text)
    lifts = np.log([(here[word] / len(attended)) / ((frequency[word] + 1) / (texts + 1)) for word in totals])
    return Counter(
        {word: total * max(lift, 0.01) for (word, total), lift in zip(totals.items(), lifts, strict=True)}
    )


def usual_distances(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each context's `centre` and `spread`."""
    centres = np.median(distances, axis=0)
    return centres, np.maximum(centres - np.quantile(distances, 0.05, axis=0), 1e-3)


def short_name(words: Sequence[str], count: int = 3) -> str:
    """The first few words, passing over other forms of one already taken."""
    taken: list[str] = []
    for word in words:
        if not any(word.startswith(other[:5]) or other.startswith(word[:5]) for other in taken):
            taken.append(word)
    return ", ".join(word[:30] for word in taken[:count])
