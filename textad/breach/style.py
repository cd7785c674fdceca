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
_MOST_PASSAGES = 40
_DISPLAY_WIDTH = 16


def long_enough(weights: np.ndarray) -> bool:
    return weights.sum() >= FEWEST_WORDS and len(weights) >= FEWEST_SENTENCES


def length_offset(words: float, part: Part) -> float:
    """What to add to log odds so that one threshold gives one false-alarm rate at every length."""
    return DEFAULT_THRESHOLD - float(np.interp(np.log(words), *part["cutoffs"]))


def _passage_scores(blocks: scan.Blocks, part: Part) -> tuple[np.ndarray, np.ndarray]:
    """Each block's score, and the number of its passage (0 for none).

    The oddest run is set aside and the rest scanned again. No passage scores above an earlier one, so
    any threshold keeps a first few of the same list.
    """
    scores, numbers = np.zeros(len(blocks.firsts)), np.zeros(len(blocks.firsts), int)
    lowest, ceiling = THRESHOLD_RANGE[0], np.inf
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
        scores[left] = np.clip(covering, 0, lowest)
        peak = covering.argmax()
        ceiling = min(ceiling, covering[peak])
        if ceiling <= lowest:
            break
        best = np.where((first <= peak) & (peak < end), odds, -np.inf).argmax()
        passage = left[first[best] : end[best]]
        scores[passage], numbers[passage] = ceiling, number
        scores[numbers == 0] = 0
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
