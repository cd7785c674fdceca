"""Long runs of a long document whose little words differ from the rest's, as a co-writer's do."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from textad.breach.features.word_counts import WordCounts, count_words, dispersion, g_statistics
from textad.breach.fitted_parts import Part, Recipe
from textad.breach.lenses.scan import block_firsts
from textad.breach.prose import Prose

PART = "word_scan"
RECIPE: Recipe = {"word scan version": 2}  # raised whenever `strongest_run` measures otherwise
FEWEST_WORDS = 2500  # in a shorter text, few words come often enough to count
_SHORTEST_RUN = 400
_FULL_RUN = 2000  # words; a shorter run rests on fewer terms, and counts for less
_BLOCK_WORDS, _MOST_BLOCKS = 125, 240
_FEWEST_TERMS = 10
_WRITERS_VARIANCE = 0.15  # of the log of a term's rate, between writers
_CHANCE = 2  # co-writers differ much in a few terms, so a G statistic counts only past this
# The subject's words always differ somewhat. Past this mean G, a new subject moves the little words too.
_USUAL_SUBJECT, _SUBJECT_POWER = 1.8, 0.6
_INSIDE_PARAGRAPH = 0.04  # how much stronger a run must be for each end that is not a paragraph's
_MOST_PASSAGES = 5


class WordRun(NamedTuple):
    first: int
    end: int
    strength: float


def strongest_run(counted: WordCounts, left: np.ndarray, starts_paragraph: np.ndarray) -> WordRun | None:
    """Among the unbroken runs of the blocks that are `left`.

    Each term's G statistic is divided by its dispersion. A run's strength is their mean excess over chance,
    in which a term weighs by how well its count can tell writers apart, discounted for a change of subject.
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
    shares, spread = lengths[first, end] / position[-1], dispersion(counts, words).astype(np.float32)
    statistics = g_statistics(running[end] - running[first], totals, shares) / spread
    information = _WRITERS_VARIANCE * np.outer(shares * (1 - shares), (totals / spread)[kinds[0]])
    excess = np.maximum(statistics[:, kinds[0]] - _CHANCE, 0)
    style = np.average(excess, axis=1, weights=information / (1 + information))
    subject = statistics[:, kinds[1]].mean(axis=1)
    strengths = 1 + 2 * style * np.sqrt(np.minimum(lengths[first, end] / _FULL_RUN, 1))
    strengths /= np.maximum(subject / _USUAL_SUBJECT, 1) ** _SUBJECT_POWER
    peak = strengths.argmax()
    # A co-writer has words of their own for the subject too, so these are no reason to move the ends.
    inside = ~np.append(starts_paragraph[left], True) * _INSIDE_PARAGRAPH
    around = np.minimum(end, end[peak]) - np.maximum(first, first[peak]) > (end[peak] - first[peak]) / 2
    best = np.where(around, style * (1 - inside[first] - inside[end]), -np.inf).argmax()
    return WordRun(int(left[first[best]]), int(left[end[best] - 1]) + 1, float(strengths[peak]))


def strongest_runs(prose: Prose, set_aside: np.ndarray, english: bool) -> Iterator[WordRun]:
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
        yield WordRun(int(edges[run.first]), int(edges[run.end]), strength)


def vocabulary(english: bool) -> str:
    """Whose cut-offs apply. A text's commonest words follow its subject more than function words do."""
    return "function words" if english else "commonest words"


def above_cutoff(strength: float, words: float, english: bool, part: Part) -> float:
    """In units of which each makes a false alarm about e times rarer, as a unit of log odds does."""
    cutoff = np.interp(np.log(words), *part[f"cutoffs.{vocabulary(english)}"])
    return float((np.log(strength) - cutoff) / part[f"unit.{vocabulary(english)}"].item())
