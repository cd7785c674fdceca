"""Every run of sentences measured against the rest of its document.

All measures are sums over rectangles of one matrix of dot products, so a run costs a few look-ups.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textad.breach.features.axes import CHATBOT, WRITER
from textad.breach.fitted_parts import Part
from textad.breach.lenses.base import NamedMeasures, as_matrix

_SHORTEST_RUN, _SHORTEST_SHARE = 100, 0.3  # words, or less in a short document
# A run is the smaller part of its document. Between two ends of a short essay it may be the larger.
_LONGEST_INNER_RUN, _LONGEST_INNER_SHARE = 400, 0.62
# The measures with which every measure's weight varies.
SIZES = ("constant", "run words", "rest words")
# Each kind of other writer differs from a document in its own way, and has its own weights and cut-offs.
GUESTS = ("author", "classmate", "chatbot")
_MOST_BLOCKS = 800
# Text this close shares its subject, so only pairs further apart show what a writer keeps doing.
_NEAR_WORDS = 150
_INSIDE_PARAGRAPH = 0.15  # prior chance that a border is not at the start of a paragraph
_TYPICAL_PARAGRAPH = 200
# Words past which a size counts no more: few documents of the fit are larger.
_LARGEST_RUN, _LARGEST_REST = 1500, 6000
_SUREST = 300  # words past which a mean is no surer, since a writer drifts from chapter to chapter
_QUIETEST = 0.2  # the least variance that a document is credited with on an axis
# A vector for each sentence: under each feature of the style space, and along each set of learned axes.
Views = dict[str, np.ndarray]


@dataclass(frozen=True)
class SentenceBlocks:
    """The units between which a border can fall: sentences, or short groups of them in a long document."""

    firsts: np.ndarray  # (blocks,): each block's first sentence
    words: np.ndarray
    sentences: np.ndarray
    starts_paragraph: np.ndarray
    products: dict[str, np.ndarray]  # by view, (blocks, blocks): dot products of the blocks' weighted sums
    towards_chatbot: np.ndarray  # each block's weighted sum on that axis

    def take(self, kept: np.ndarray) -> "SentenceBlocks":
        products = {name: matrix[np.ix_(kept, kept)] for name, matrix in self.products.items()}
        counts = (self.firsts, self.words, self.sentences, self.starts_paragraph)
        firsts, words, sentences, starts_paragraph = (values[kept] for values in counts)
        return SentenceBlocks(
            firsts, words, sentences, starts_paragraph, products, self.towards_chatbot[kept]
        )


def block_firsts(weights: np.ndarray, starts_paragraph: np.ndarray, most: int) -> np.ndarray:
    if len(weights) <= most:
        return np.arange(len(weights))
    # One cut in each stretch of equal length, at a paragraph's start if it has one.
    before = np.cumsum(weights) - weights
    stretch = (before * most / weights.sum()).astype(int)
    order = np.lexsort((~starts_paragraph, stretch))
    firsts = order[np.unique(stretch[order], return_index=True)[1]]
    firsts[0] = 0
    return firsts


def make_blocks(views: Views, weights: np.ndarray, starts_paragraph: np.ndarray) -> SentenceBlocks:
    firsts = block_firsts(weights, starts_paragraph, _MOST_BLOCKS)
    sums = {name: np.add.reduceat(vectors * weights[:, None], firsts) for name, vectors in views.items()}
    return SentenceBlocks(
        firsts,
        np.add.reduceat(weights.astype(float), firsts),
        np.diff(firsts, append=len(weights)),
        starts_paragraph[firsts],
        {name: (block_sums @ block_sums.T).astype(float) for name, block_sums in sums.items()},
        sums[CHATBOT][:, 0].astype(float),
    )


def _running(values: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(values)])


def candidate_runs(blocks: SentenceBlocks) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """First block, end block and log prior of each run that is neither too short nor too long."""
    position = _running(blocks.words)
    lengths = position - position[:, None]
    longest = np.full(lengths.shape, position[-1] / 2)
    longest[1:, :-1] = max(position[-1] / 2, min(_LONGEST_INNER_RUN, _LONGEST_INNER_SHARE * position[-1]))
    first, end = np.nonzero(
        (lengths >= min(_SHORTEST_RUN, _SHORTEST_SHARE * position[-1])) & (lengths <= longest)
    )
    at_paragraph = np.concatenate([[True], blocks.starts_paragraph[1:], [True]])
    paragraphs = max(at_paragraph.sum(), position[-1] / _TYPICAL_PARAGRAPH)
    edge = (1 - _INSIDE_PARAGRAPH) * at_paragraph / paragraphs + _INSIDE_PARAGRAPH / len(position)
    prior = edge[first] * edge[end] / lengths[first, end]
    return first, end, np.log(prior / prior.sum())


class _PairSums(NamedTuple):
    inside: np.ndarray  # the run
    between: np.ndarray  # the run and the rest
    outside: np.ndarray


def _pair_sums(matrix: np.ndarray, first: np.ndarray, end: np.ndarray) -> _PairSums:
    table = np.pad(matrix.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    corner, margin = table.diagonal(), table[-1]
    inside = corner[end] + corner[first] - 2 * table[first, end]
    between = margin[end] - margin[first] - inside
    return _PairSums(inside, between, table[-1, -1] - inside - 2 * between)


def _axis_measures(
    blocks: SentenceBlocks, view: str, sums: _PairSums, run_words: np.ndarray, rest_words: np.ndarray
) -> NamedMeasures:
    """How far the run lies from the rest, also against how much this document's sentences vary anyway.
    Without that, an uneven writer would be marked more often than a steady one."""
    inside, between, outside = sums
    squared = inside / run_words**2 + outside / rest_words**2 - 2 * between / (run_words * rest_words)
    scatter = (
        (blocks.products[view].diagonal() / blocks.words).sum() - inside / run_words - outside / rest_words
    )
    noise = np.maximum(scatter / max(len(blocks.words) - 2, 1), _QUIETEST)
    gap = np.sqrt(np.maximum(squared, 0))
    errors = gap * np.sqrt(np.minimum(run_words * rest_words / (run_words + rest_words), _SUREST))
    # Each levels off, so that a very clear passage is not judged far outside the range seen in fitting.
    return {
        "gap": np.tanh(gap),
        "apart": np.tanh(errors / 12),
        "sure": np.tanh(errors / np.sqrt(noise) / 6),
        "sure*sure": np.tanh(errors / np.sqrt(noise) / 6) ** 2,
        "noise": np.log(noise),
    }


def run_measures(blocks: SentenceBlocks, first: np.ndarray, end: np.ndarray) -> NamedMeasures:
    """Each measure, for every run."""
    position, counted = _running(blocks.words), _running(blocks.sentences)
    total, count = position[-1], counted[-1]
    run_words, run_count = position[end] - position[first], counted[end] - counted[first]
    rest_words, rest_count = total - run_words, count - run_count
    middle = position[:-1] + blocks.words / 2
    far = np.abs(middle - middle[:, None]) > min(_NEAR_WORDS, total / 6)
    far_pairs = np.maximum(_pair_sums(far * np.outer(blocks.words, blocks.words), first, end).outside, 1)

    measures = {
        "constant": np.ones(len(first)),
        "run words": np.log(np.minimum(run_words, _LARGEST_RUN) / 350),
        "rest words": np.log(np.minimum(rest_words, _LARGEST_REST) / 1400),
        "sentence length": np.abs(np.log(run_words / run_count * rest_count / rest_words)),
    }
    for view, products in blocks.products.items():
        inside, between, outside = sums = _pair_sums(products, first, end)
        if view in (WRITER, CHATBOT):
            own = _axis_measures(blocks, view, sums, run_words, rest_words)
            measures |= {f"{view}.{name}": values.astype(np.float32) for name, values in own.items()}
            continue
        run, rest = np.maximum(inside, 1) / run_words**2, np.maximum(outside, 1) / rest_words**2
        shared = between / (run_words * rest_words)
        habit = _pair_sums(products * far, first, end).outside / far_pairs
        distance = np.maximum(run + rest - 2 * shared, 1e-9) * run_words * rest_words / total
        # Clipped to the range seen in fitting, since squares would run away outside it.
        apart = np.clip(np.log(distance), -0.5, 2.5)
        alike = np.clip(shared / np.sqrt(run * rest), -0.3, 0.85)  # how much of the rest's manner the run has
        steady = np.clip(habit / rest, -0.5, 1)  # how far the rest keeps to one manner
        own = {
            "apart": apart,
            "alike": alike,
            "steady": steady,
            "apart*apart": apart**2,
            "alike*alike": alike**2,
            "apart*alike": apart * alike,
            "steady*alike": steady * alike,
            "steady*apart": steady * apart,
            "shared": shared / rest,
            "lacking": (habit - shared) * np.sqrt(run_words / rest),
            "run manner": np.log(run * run_words),
            "rest manner": np.log(rest * rest_words),
        }
        measures |= {f"{view}.{name}": values.astype(np.float32) for name, values in own.items()}
    towards = _running(blocks.towards_chatbot)
    in_run = towards[end] - towards[first]
    side = np.sign(in_run / run_words - (towards[-1] - in_run) / rest_words).astype(np.float32)
    signed = {f"{CHATBOT}.side*{name}": side * measures[f"{CHATBOT}.{name}"] for name in ("gap", "sure")}
    return measures | signed


def run_odds(measures: NamedMeasures, weights: Part) -> np.ndarray:
    """(guests, runs): log odds that a run is by each kind of guest. `weights` has, for each measure,
    one for each kind of guest and each size."""
    table = np.array(list(weights.values()))
    weighted = (as_matrix(measures, weights) @ table.reshape(len(table), -1)).reshape(-1, *table.shape[1:])
    return np.einsum("rks,rs->kr", weighted, as_matrix(measures, SIZES))


def covering_odds(first: np.ndarray, end: np.ndarray, odds: np.ndarray, blocks: int) -> np.ndarray:
    """For each block, the log of the summed odds of the runs that hold it."""
    top = odds.max()
    mass = np.exp(odds - top, dtype=float)
    change = np.bincount(first, mass, blocks + 1) - np.bincount(end, mass, blocks + 1)
    return np.log(np.maximum(np.cumsum(change)[:-1], 1e-12)) + top
