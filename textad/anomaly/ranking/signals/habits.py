"""How much of a text the corpus's ten commonest words make up.

That tells a table from a story, or a form letter from a complaint, where their subjects are the same.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.neighbours.nearest import Neighbours
from textad.anomaly.neighbours.reference import NEIGHBOURS, Comparison, Reference
from textad.anomaly.preparing import terms
from textad.anomaly.ranking.signal import Signal, Weights

COMMON_WORDS = 10
PRIOR_WORDS = 10  # a short text is mostly taken to be like the rest


def _tally(counts: csr_array, columns: np.ndarray) -> np.ndarray:
    common = counts[:, columns].toarray()
    return np.c_[common, counts.sum(axis=1) - common.sum(axis=1)]


@dataclass(frozen=True)
class Habits:
    columns: np.ndarray
    usual_shares: np.ndarray  # of each common word, and last of all other words

    @classmethod
    def of(cls, counts: csr_array) -> "Habits":
        frequency = terms.document_frequency(counts)
        used = np.flatnonzero(frequency)
        columns = used[np.argsort(-frequency[used], kind="stable")[:COMMON_WORDS]]
        totals = _tally(counts, columns).sum(axis=0)
        return cls(columns, totals / totals.sum())

    def profiles(self, counts: csr_array) -> np.ndarray:
        """Unit vectors, whose dot product is one less the squared Hellinger distance."""
        tally = _tally(counts, self.columns) + PRIOR_WORDS * self.usual_shares
        return np.sqrt(tally / tally.sum(axis=1, keepdims=True)).astype(np.float32)


def _normal_habits(reference: Reference) -> tuple[Habits, np.ndarray]:
    habits = Habits.of(reference.normal_counts)
    return habits, habits.profiles(reference.normal_counts)


def _measure(comparison: Comparison) -> np.ndarray:
    habits, profiles = comparison.reference.derived(_normal_habits)
    # In double precision, or the rounding would depend on the number of threads.
    similarity = habits.profiles(comparison.counts).astype(np.float64) @ profiles.T
    best = Neighbours.among(similarity, comparison.own, NEIGHBOURS).best
    # The small constant keeps rounding errors from being blown up by the root.
    return np.sqrt(1.0001 - np.nanmean(best.astype(np.float32), axis=1))


HABITS = Signal("habits", _measure, Weights(0.15, 0.15, 0.15), smallest_spread=0.01)
