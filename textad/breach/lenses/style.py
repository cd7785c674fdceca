"""The `style` lens: passages that lack the manner which the rest of the document keeps to."""

import numpy as np

from textad.breach.features.base import Styles
from textad.breach.features.sentence_vectors import Subjects
from textad.breach.features.space import fitted_space, styles_recipe
from textad.breach.fitted_parts import Part, fitted_part
from textad.breach.lenses.base import Answers, Lens, LensReading, Marks, part_name
from textad.breach.lenses.scan import (
    SentenceBlocks,
    candidate_runs,
    covering_odds,
    make_blocks,
    run_measures,
    run_odds,
)
from textad.breach.notes import LongDocument
from textad.breach.prose import Prose
from textad.breach.scores import LensScores, ThresholdRange
from textad.encoders.base import unit

DEFAULT_THRESHOLD = 4.0
THRESHOLD_RANGE = ThresholdRange(1.0, 12.0, 0.1)
_FLOOR = -8.0
_MOST_PASSAGES = 40
_DISPLAY_WIDTH = 16
_LONG_WORDS = 15_000
WEIGHT = "weight."  # and a measure's name: an array's name in the fitted part


def length_offset(words: float, part: Part) -> float:
    """What to add to log odds so that one threshold gives one false-alarm rate at every length."""
    return DEFAULT_THRESHOLD - float(np.interp(np.log(words), *part["cutoffs"]))


def _passage_scores(blocks: SentenceBlocks, part: Part) -> tuple[np.ndarray, np.ndarray]:
    """Each block's score, and the number of its passage (0 for none).

    The oddest run is set aside and the rest scanned again. Two passages in one voice hide each other until
    one is gone, so an earlier passage scores at least as high as any found after it.
    """
    scores, numbers = np.full(len(blocks.firsts), _FLOOR), np.zeros(len(blocks.firsts), int)
    lowest = THRESHOLD_RANGE.low
    for number in range(1, _MOST_PASSAGES + 1):
        left = np.flatnonzero(numbers == 0)
        rest = blocks.take(left)
        first, end, prior = candidate_runs(rest)
        unbroken = left[end - 1] - left[first] == end - 1 - first
        if rest.words.sum() < STYLE.fewest_words or not unbroken.any():
            break
        first, end = first[unbroken], end[unbroken]
        measures = run_measures(rest, first, end)
        odds = run_odds(measures, {name: part[WEIGHT + name] for name in measures}) + prior[unbroken]
        covering = covering_odds(first, end, odds, len(left)) + length_offset(rest.words.sum(), part)
        scores[left] = np.clip(covering, _FLOOR, lowest)
        peak = covering.argmax()
        if covering[peak] <= lowest:
            break
        best = np.where((first <= peak) & (peak < end), odds, -np.inf).argmax()
        numbers[left[first[best] : end[best]]] = number
        scores = np.where(numbers > 0, np.maximum(scores, covering[peak]), _FLOOR)
    return scores, numbers


def style_scores(prose: Prose, styles: Styles, part: Part) -> LensScores:
    blocks = make_blocks(styles, prose.weights, prose.starts_paragraph)
    statistic, numbers = (np.repeat(values, blocks.sentences) for values in _passage_scores(blocks, part))
    strength = np.full(len(statistic), np.nan)
    changes = np.flatnonzero(np.diff(numbers)) + 1
    strength[changes] = np.maximum(statistic[changes - 1], statistic[changes])
    return LensScores(statistic, strength, DEFAULT_THRESHOLD, THRESHOLD_RANGE, part["false_alarms"])


def _display_vectors(styles: Styles) -> np.ndarray:
    """The document's few main directions of style, for the heatmap; in all of them, noise hides the rest."""
    vectors = np.hstack([unit(view) for view in styles.values()])
    vectors -= vectors.mean(axis=0)
    sums = np.add.reduceat(vectors, np.arange(0, len(vectors), 1 + len(vectors) // 300))
    _, mixes = np.linalg.eigh(sums @ sums.T)
    return unit(vectors @ unit(mixes[:, -_DISPLAY_WIDTH:].T @ sums).T)


def _compare(prose: Prose, subjects: Subjects, styles: Styles) -> LensReading:
    part = fitted_part(part_name(STYLE, styles), STYLE.recipe | styles_recipe(styles, fitted_space()))
    notes = (LongDocument(),) if prose.weights.sum() > _LONG_WORDS else ()
    return LensReading(style_scores(prose, styles, part), _display_vectors(styles), notes)


STYLE = Lens(
    name="style",
    version=1,
    label="Writing style",
    caption="Changes of writer, as blind to subject as it can be.",
    statistic="Style difference",
    marks=Marks.PASSAGES,
    answers=Answers("No change of style found", "passage reads differently", "passages read differently"),
    compare=_compare,
    default_threshold=lambda: DEFAULT_THRESHOLD,
    threshold_range=THRESHOLD_RANGE,
    fewest_sentences=8,
    fewest_words=300,
    skips_quoted=True,
)
