"""What the `style` lens made of a test document at each threshold, and the rates that ship with it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from textad.breach.fitted_parts import Part
from textad.breach.lenses.style import DEFAULT_THRESHOLD, THRESHOLD_RANGE, slip_rate

from .present_day import BOOKS, MODELS
from .splices import CHATBOT, INSERTED, PLAIN, Splice

LENGTH_BANDS = (0, 350, 600, 1200, 2500, 6000, 15_000)  # the words from which each runs
SLIP_BANDS = (0, 0.01, 1, 2.5)  # the spelling slips in 100 words from which each runs
THRESHOLDS = np.arange(THRESHOLD_RANGE.low, THRESHOLD_RANGE.high + 0.1, 0.25)
NEAR, NEAR_IN_LONG = 300, 2000  # characters
_MOST_BORDERS = 4


class Outcome(NamedTuple):
    variant: str
    source: str
    kind: str
    model: str
    band: int
    guest_words: float
    one_block: bool
    slips: float  # of spelling, per 100 words
    curve: np.ndarray  # at each of THRESHOLDS: found, or if there is no guest, marked
    at_default: bool


def band(words: float) -> int:
    return max(low for low in LENGTH_BANDS if low <= words)


def outcome(splice: Splice, variant: str, strength: np.ndarray, within: int) -> Outcome:
    """Found means a border `within` so many characters of a true one, and at most four borders."""
    prose, (first, end) = splice.prose, splice.guest or (0, 0)
    borders = strength > THRESHOLDS[:, None]
    curve = borders.sum(axis=1) > 0
    if splice.guest:
        starts = np.cumsum([0, *(len(sentence) + 1 for sentence in prose.sentences)])
        true = starts[[edge for edge in splice.guest if 0 < edge < len(prose.sentences)]]
        near = (np.abs(starts[:-1, None] - true) <= within).any(axis=1)
        curve = (borders & near).any(axis=1) & (borders.sum(axis=1) <= _MOST_BORDERS)
    return Outcome(
        variant,
        splice.source,
        splice.kind,
        splice.model,
        band(prose.weights.sum()),
        prose.weights[first:end].sum(),
        not prose.starts_paragraph[1:].any(),
        slip_rate(prose),
        curve,
        curve[np.searchsorted(THRESHOLDS, DEFAULT_THRESHOLD)],
    )


def rate(outcomes: pd.DataFrame) -> np.ndarray:
    return np.mean(outcomes.curve.tolist(), axis=0)


def _found(outcomes: pd.DataFrame) -> np.ndarray:
    """A lower threshold that adds a fifth border has not lost the passage."""
    return np.maximum.accumulate(rate(outcomes)[::-1])[::-1]


def found_rate(outcomes: pd.DataFrame, fewest: int) -> np.ndarray:
    """In present-day prose where there is enough of it. Only another person's passages are in the books."""
    for sample in (outcomes[outcomes.source != BOOKS], outcomes):
        if len(sample) >= fewest:
            return _found(sample)
    return np.full(len(THRESHOLDS), np.nan)


def long_rates(outcomes: pd.DataFrame) -> np.ndarray:
    """The worst source's false alarms, and the guests' chapters found in all sources."""
    one_writer, mixed = outcomes[outcomes.kind != INSERTED], outcomes[outcomes.kind == INSERTED]
    marked = np.max([rate(sample) for _, sample in one_writer.groupby("source")], axis=0)
    return np.array([marked, _found(mixed)])


def shipped_rates(outcomes: pd.DataFrame, fewest: int) -> Part:
    plain = outcomes[(outcomes.kind == PLAIN) & (outcomes.source != MODELS)]
    worst = np.max([rate(sample) for _, sample in plain.groupby("source")], axis=0)
    found = [
        [THRESHOLDS, *(found_rate(banded[banded.kind == kind], fewest) for kind in (INSERTED, CHATBOT))]
        for banded in (outcomes[outcomes.band == low] for low in LENGTH_BANDS)
    ]
    return {
        "false_alarms": np.array([THRESHOLDS, worst]),
        "found": np.array(found),
        "found_from": np.array(LENGTH_BANDS),
    }
