"""The `style` lens: passages that lack the manner which the rest of the document keeps to."""

from collections.abc import Sequence

import numpy as np

from textad.breach import scan
from textad.breach.fitted_parts import Part
from textad.breach.scores import Scores
from textad.encoders.base import unit

FEWEST_WORDS = 300
FEWEST_SENTENCES = 8
DEFAULT_THRESHOLD = 4.0
THRESHOLD_RANGE = (1.0, 12.0, 0.1)
_FLOOR = -8.0
_MOST_PASSAGES = 40
_DISPLAY_WIDTH = 16


def long_enough(weights: np.ndarray) -> bool:
    return weights.sum() >= FEWEST_WORDS and len(weights) >= FEWEST_SENTENCES


def length_offset(words: float, part: Part) -> float:
    """What to add to log odds so that one threshold gives one false-alarm rate at every length."""
    return DEFAULT_THRESHOLD - float(np.interp(np.log(words), *part["cutoffs"]))


def _passage_scores(blocks: scan.Blocks, part: Part) -> tuple[np.ndarray, np.ndarray]:
    """Each block's score, and the number of its passage (0 for none).

    The oddest run is set aside and the rest scanned again. Two passages in one voice hide each other until
    one is gone, so an earlier passage scores at least as high as any found after it.
    """
    scores, numbers = np.full(len(blocks.firsts), _FLOOR), np.zeros(len(blocks.firsts), int)
    lowest = THRESHOLD_RANGE[0]
    for number in range(1, _MOST_PASSAGES + 1):
        left = np.flatnonzero(numbers == 0)
        rest = blocks.take(left)
        first, end, prior = scan.candidate_runs(rest)
        unbroken = left[end - 1] - left[first] == end - 1 - first
        if rest.words.sum() < FEWEST_WORDS or not unbroken.any():
            break
        first, end = first[unbroken], end[unbroken]
        odds = scan.run_odds(scan.run_measures(rest, first, end), part["weights"]) + prior[unbroken]
        covering = scan.covering_odds(first, end, odds, len(left)) + length_offset(rest.words.sum(), part)
        scores[left] = np.clip(covering, _FLOOR, lowest)
        peak = covering.argmax()
        if covering[peak] <= lowest:
            break
        best = np.where((first <= peak) & (peak < end), odds, -np.inf).argmax()
        numbers[left[first[best] : end[best]]] = number
        scores = np.where(numbers > 0, np.maximum(scores, covering[peak]), _FLOOR)
    return scores, numbers


def style_scores(
    views: Sequence[np.ndarray], weights: np.ndarray, starts_paragraph: np.ndarray, part: Part
) -> Scores:
    blocks = scan.make_blocks(views, weights, starts_paragraph)
    statistic, numbers = (np.repeat(values, blocks.sentences) for values in _passage_scores(blocks, part))
    strength = np.full(len(statistic), np.nan)
    changes = np.flatnonzero(np.diff(numbers)) + 1
    strength[changes] = np.maximum(statistic[changes - 1], statistic[changes])
    return Scores(statistic, strength, DEFAULT_THRESHOLD, THRESHOLD_RANGE, part["false_alarms"])


def display_vectors(views: Sequence[np.ndarray]) -> np.ndarray:
    """The document's few main directions of style, for the heatmap; in all of them, noise hides the rest."""
    vectors = np.hstack([unit(view) for view in views])
    vectors -= vectors.mean(axis=0)
    sums = np.add.reduceat(vectors, np.arange(0, len(vectors), 1 + len(vectors) // 300))
    _, mixes = np.linalg.eigh(sums @ sums.T)
    return unit(vectors @ unit(mixes[:, -_DISPLAY_WIDTH:].T @ sums).T)
