"""Comparing passages with a reference set of normal ones, by meaning and by shared words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.preparing import terms
from textad.text.content_words import WordFilter

CLOSEST, NEIGHBOURS = 3, 10
NO_GROUP = -1
BLOCK = 500  # passages compared at once: bounds memory at BLOCK x reference size
FOLD, PASSAGES_PER_PRODUCT = 16, 64

Derived = TypeVar("Derived")


@dataclass(frozen=True)
class Reference:
    vectors: np.ndarray | None  # (passages, width); None compares by words alone
    counts: csr_array
    groups: np.ndarray  # passages of one text, or of its duplicates, share a group
    word_filter: WordFilter
    _derived: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.groups)

    def take(self, passages: np.ndarray) -> "Reference":
        vectors = None if self.vectors is None else self.vectors[passages]
        return Reference(vectors, self.counts[passages], self.groups[passages], self.word_filter)

    def derived(self, make: Callable[["Reference"], Derived]) -> Derived:
        """What a signal works out from the reference alone, made once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]

    @cached_property
    def weights(self) -> np.ndarray:
        """Inverse document frequency, and 0 for function words."""
        weights = terms.inverse_frequency(self.counts)
        weights[terms.columns(self.word_filter.stop_list)] = 0
        return weights

    @cached_property
    def postings(self) -> csr_array:
        return terms.tfidf(self.counts, self.weights).T.tocsr()

    @cached_property
    def _frequency(self) -> tuple[np.ndarray, int]:
        """In how many groups each word stands, and how many groups there are."""
        groups, members = np.unique(self.groups, return_inverse=True)
        merge = csr_array((np.ones(len(self), np.float32), (members, np.arange(len(self)))))
        return terms.document_frequency(merge @ self.counts), len(groups)

    def rarity(self, columns: np.ndarray, counted_itself: np.ndarray | bool) -> np.ndarray:
        """The surprise, in nats, of meeting each word in a normal text."""
        frequency, texts = self._frequency
        return -np.log((np.maximum(frequency[columns] - counted_itself, 0) + 0.5) / texts)

    def compare(
        self, vectors: np.ndarray | None, counts: csr_array, groups: np.ndarray
    ) -> Iterator["Comparison"]:
        for start in range(0, len(groups), BLOCK):
            block = slice(start, start + BLOCK)
            yield Comparison(self, None if vectors is None else vectors[block], counts[block], groups[block])

    def isolation(self) -> np.ndarray:
        """How far each of the reference's own passages is from its ten nearest others."""
        blocks = self.compare(self.vectors, self.counts, self.groups)
        return np.concatenate([block.likeness.distance() for block in blocks])


@dataclass(frozen=True)
class Likeness:
    """What is kept of each passage's similarities to the whole reference."""

    best: np.ndarray  # (passages, NEIGHBOURS), highest first; NaN where there are too few others
    mean: np.ndarray  # (passages,)
    nearest: np.ndarray  # (passages, CLOSEST): positions in the reference; -1 where none is alike

    def distance(self, neighbours: int = NEIGHBOURS) -> np.ndarray:
        return 1 - np.nanmean(self.best[:, :neighbours], axis=1)


def _nearest(similarity: np.ndarray) -> np.ndarray:
    """Uses up `similarity`. Three passes of argmax are quicker than a partition that tracks positions."""
    passages, found = np.arange(len(similarity)), []
    for _ in range(CLOSEST):
        best = similarity.argmax(axis=1)
        found.append(np.where(similarity[passages, best] > 0, best, -1))
        similarity[passages, best] = -np.inf
    return np.stack(found, axis=1)


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    """Each row's, highest first. np.partition alone crawls through a row that is mostly zeros."""
    if (width := values.shape[1] // FOLD) > count:
        # Of the columns that the rows are folded into, only those with the highest peaks can hold them.
        folded = values[:, : FOLD * width].reshape(len(values), FOLD, width)
        columns = np.argpartition(folded.max(axis=1), -count, axis=1)[:, None, -count:]
        chosen = np.take_along_axis(folded, columns, axis=2).reshape(len(values), -1)
        values = np.c_[chosen, values[:, FOLD * width :]]
    return np.sort(values, axis=1)[:, : -count - 1 : -1]


def _product(rows: csr_array, postings: csr_array) -> np.ndarray:
    """Most long texts share a word, and for such a full result a dense factor is twice as fast."""
    product = np.empty((rows.shape[0], postings.shape[1]), np.float32)
    for start in range(0, len(product), PASSAGES_PER_PRODUCT):
        some = rows[start : start + PASSAGES_PER_PRODUCT]
        used, columns = np.unique(some.indices, return_inverse=True)
        dense = csr_array((some.data, columns, some.indptr), (some.shape[0], len(used))).toarray(order="F")
        product[start : start + len(dense)] = dense @ postings[used]
    return product


class Comparison:
    """Some passages beside the reference: what signals measure. Each part is worked out once, if asked for.

    No passage is compared with its own group, so a text and its copies can't vouch for each other.
    """

    def __init__(
        self, reference: Reference, vectors: np.ndarray | None, counts: csr_array, groups: np.ndarray
    ) -> None:
        self.reference, self.vectors, self.counts = reference, vectors, counts
        passages, copies = divmod(np.flatnonzero(groups[:, None] == reference.groups), len(reference))
        self._own = passages, copies
        self.own_counts = np.bincount(passages, minlength=len(groups))
        # Not cached_property: before Python 3.12 it holds one lock for all instances, which stalls threads.
        self._by_words: Likeness | None = None
        self._by_meaning: Likeness | None = None

    def __len__(self) -> int:
        return len(self.own_counts)

    def best(self, similarity: np.ndarray) -> np.ndarray:
        """Each passage's highest similarities to other groups, as in `Likeness.best`."""
        similarity[self._own] = -np.inf
        best = _highest(similarity, NEIGHBOURS)
        best[:, 0] = np.where(np.isfinite(best[:, 0]), best[:, 0], 0)
        return np.where(np.isfinite(best), best, np.nan)

    def _summed_up(self, similarity: np.ndarray) -> Likeness:
        similarity[self._own] = 0
        mean = similarity.sum(axis=1) / np.maximum(len(self.reference) - self.own_counts, 1)
        return Likeness(self.best(similarity), mean, _nearest(similarity))

    @property
    def by_words(self) -> Likeness:
        if self._by_words is None:
            weighted = terms.tfidf(self.counts, self.reference.weights)
            self._by_words = self._summed_up(_product(weighted, self.reference.postings))
        return self._by_words

    @property
    def by_meaning(self) -> Likeness:
        if self._by_meaning is None:
            assert self.vectors is not None and self.reference.vectors is not None
            self._by_meaning = self._summed_up(self.vectors @ self.reference.vectors.T)
        return self._by_meaning

    @property
    def likeness(self) -> Likeness:
        """By meaning, where the reference has vectors."""
        return self.by_words if self.reference.vectors is None else self.by_meaning
