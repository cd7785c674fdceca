"""Long runs of a long document whose little words differ from the rest's, as a co-writer's do."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from textad.breach.features.word_counts import WordCounts, count_words, dispersion, g_statistics
from textad.breach.fitted_parts import Part, Recipe
from textad.breach.lenses.scan import block_firsts
from textad.breach.prose import Prose

PART = "word_scan"
RECIPE: Recipe = {"word scan version": 1}  # raised whenever `strongest_run` measures otherwise
FEWEST_WORDS = 2500  # in a shorter text, few words come often enough to count
_SHORTEST_RUN = 400
_BLOCK_WORDS, _MOST_BLOCKS = 100, 240
_FEWEST_TERMS = 10
# A new subject moves the little words too. At this power, one writer's strongest run is about as strong in
# news as in books.
_SUBJECT_POWER = 0.25
_USUAL = 0.8  # about what a run of one writer's text has, on that footing
_INSIDE_PARAGRAPH = 0.02  # how much stronger a run must be for each end that is not a paragraph's
_MOST_PASSAGES = 5


class Run(NamedTuple):
    first: int
    end: int
    strength: float


def strongest_run(counted: WordCounts, left: np.ndarray, starts_paragraph: np.ndarray) -> Run | None:
    """Among the unbroken runs of the blocks that are `left`.

    Each term's G statistic is divided by its dispersion. A run's strength is their mean, discounted by the same
    for the subject's words, in standard errors above the usual.
    """
    counts, words = counted.counts[left], counted.words[left]
    totals, position = counts.sum(axis=0, dtype=np.int32), np.append(0, np.cumsum(words))
    kinds = np.array([counted.of_style, ~counted.of_style]) & (totals > 0)
    lengths = position - position[:, None]
    first, end = np.nonzero((lengths >= _SHORTEST_RUN) & (lengths <= position[-1] / 2))
    unbroken = left[end - 1] - left[first] == end - 1 - first
    first, end = first[unbroken], end[unbroken]
    if position[-1] < FEWEST_WORDS or not len(first) or kinds.sum(axis=1).min() < _FEWEST_TERMS:
        return None
    running = np.pad(counts.cumsum(axis=0, dtype=np.int32), ((1, 0), (0, 0)))
    statistics = g_statistics(running[end] - running[first], totals, lengths[first, end] / position[-1])
    means = kinds / kinds.sum(axis=1, keepdims=True) / dispersion(counts, words)
    style, subject = means.astype(np.float32) @ statistics.T
    strengths = (style / np.maximum(subject, 1) ** _SUBJECT_POWER - _USUAL) * np.sqrt(kinds[0].sum() / 2)
    peak = strengths.argmax()
    # A co-writer has words of their own for the subject too, so these are no reason to move the ends.
    inside = ~np.append(starts_paragraph[left], True) * _INSIDE_PARAGRAPH
    around = np.minimum(end, end[peak]) - np.maximum(first, first[peak]) > (end[peak] - first[peak]) / 2
    best = np.where(around, style * (1 - inside[first] - inside[end]), -np.inf).argmax()
    return Run(int(left[first[best]]), int(left[end[best] - 1]) + 1, float(strengths[peak]))


def strongest_runs(prose: Prose, set_aside: np.ndarray, english: bool) -> Iterator[Run]:
    """Runs of sentences, each found once those before it are `set_aside` too, and none stronger than they."""
    if (words := prose.weights.sum()) < FEWEST_WORDS:
        return
    firsts = block_firsts(prose.weights, prose.starts_paragraph, min(int(words / _BLOCK_WORDS), _MOST_BLOCKS))
    counted, edges = count_words(prose.sentences, firsts.tolist(), english), np.append(firsts, len(set_aside))
    free, strength = ~np.logical_or.reduceat(set_aside, firsts), np.inf
    for _ in range(_MOST_PASSAGES):
        if not (run := strongest_run(counted, np.flatnonzero(free), prose.starts_paragraph[firsts])):
            return
        free[run.first : run.end], strength = False, min(strength, run.strength)
        yield Run(int(edges[run.first]), int(edges[run.end]), strength)


def above_cutoff(strength: float, words: float, part: Part) -> float:
    """In units of which each makes a false alarm about e times rarer, as a unit of log odds does."""
    cutoff = np.interp(np.log(words), *part["cutoffs"])
    return float((np.log(max(strength, 1)) - cutoff) / part["unit"].item())
