"""The cut-offs that hold false alarms down in every source, at every length and for every kind of speller."""

import numpy as np
import pandas as pd

from textad.breach.fitted_parts import Part
from textad.breach.lenses.scan import GUESTS
from textad.breach.lenses.style import DEFAULT_THRESHOLD, offsets

from .outcomes import LENGTH_BANDS, SLIP_BANDS, band
from .present_day import PUPILS
from .splices import PLAIN, TOPIC_JUMP

# The share of a source's one-writer documents that the default may mark. It is under the 5% and 12% that
# are promised, since new writers are less kind than these.
_ALLOWED = {PLAIN: 0.03, TOPIC_JUMP: 0.10}
# The same for one band of length, which has too few documents to pin down so far a tail.
_ALLOWED_IN_BAND = {PLAIN: 0.04, TOPIC_JUMP: 0.12}
# Each kind of guest is first brought to the level that it passes this often. One cut-off for all would
# let the kind that is most often seen wrongly in long web pages hide a chatbot's paragraph in a long essay.
_LEVEL = {PLAIN: 0.04, TOPIC_JUMP: 0.08}
# A chatbot's passage mostly stands far out, so it can spare false alarms for the other kinds.
_HANDICAPS = np.array([[1.5 * (guest == "chatbot")] for guest in GUESTS])


def _needed(peaks: pd.DataFrame, column: str, allowed: dict[str, float], fewest: int) -> float:
    """The strictest source's cut-off. Stretches of the longest band overlap, so there none may be marked."""
    needed = []
    for (_, kind), sample in peaks.groupby(["source", "kind"]):
        if kind == PLAIN and sample.words.min() >= LENGTH_BANDS[-1]:
            needed.append(sample[column].max())
        elif len(sample) >= fewest:
            needed.append(np.quantile(sample[column], 1 - allowed[str(kind)]))
    return max(needed, default=np.nan)


def _by_length(peaks: pd.DataFrame, column: str, allowed: dict[str, float], fewest: int) -> np.ndarray:
    return np.array([_needed(it, column, allowed, fewest) for _, it in peaks.groupby(peaks.words.map(band))])


def _scored(peaks: pd.DataFrame, part: Part) -> pd.DataFrame:
    """With the most that each document can score, less the default threshold."""
    shifts = [offsets(words, slips, part) for words, slips in zip(peaks.words, peaks.slips, strict=True)]
    odds = np.logaddexp.reduce(peaks[list(GUESTS)].to_numpy() + shifts, axis=1)
    return peaks.assign(score=odds - DEFAULT_THRESHOLD)


def fit_cutoffs(peaks: pd.DataFrame, fewest: int) -> Part:
    """`peaks` has each one-writer document's source, kind, words, slips, and highest odds for each guest."""
    peaks = peaks.groupby(peaks.words.map(band)).filter(lambda it: _needed(it, "words", _LEVEL, fewest) > 0)
    log_words = np.log(peaks.words).groupby(peaks.words.map(band)).mean()
    levels = np.array([_by_length(peaks, guest, _LEVEL, fewest) for guest in GUESTS]) + _HANDICAPS
    # Long essays by pupils are missing from the data, so a longer document never gets a lower cut-off.
    cutoffs = np.vstack([log_words, np.maximum.accumulate(levels, axis=1)])
    part = {"cutoffs": cutoffs, "slip_cutoffs": np.zeros((2, 1))}
    scored = _scored(peaks, part)
    in_bands = _by_length(scored, "score", _ALLOWED_IN_BAND, fewest)
    raised = cutoffs[1:] + np.maximum(in_bands, _needed(scored, "score", _ALLOWED, fewest))
    cutoffs[1:] = np.maximum.accumulate(raised, axis=1)

    essays = _scored(peaks[peaks.source == PUPILS], part)
    spellers = essays.score.groupby(np.digitize(essays.slips, SLIP_BANDS) - 1).quantile(1 - _ALLOWED[PLAIN])
    by_slips = np.maximum.accumulate(np.maximum(spellers.to_numpy(), 0))
    return part | {"slip_cutoffs": np.array([np.take(SLIP_BANDS, spellers.index), by_slips])}
