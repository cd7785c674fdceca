"""The fitted texts that every text is compared with, by meaning and by shared words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.neighbours.nearest import Neighbours, NormalVectors, same_group
from textad.anomaly.preparing import terms
from textad.text.content_words import WordFilter
from textad.threads import in_threads

NEIGHBOURS, LINKS = 10, 15  # among the normal texts; and in the graph, among all
BLOCK = 500  # texts compared at once: bounds memory at BLOCK x reference size
TEXTS_PER_PRODUCT = 64

Derived = TypeVar("Derived")


@dataclass(frozen=True)
class Reference:
    """Its suspects come last. They are part of the graph, but say nothing of what is normal."""

    vectors: np.ndarray | None  # (texts, width); None compares by words alone
    counts: csr_array
    groups: np.ndarray  # a text and its duplicates share one
    word_filter: WordFilter
    suspects: int = 0
    _derived: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def normal(self) -> slice:
        return slice(len(self) - self.suspects)

    @cached_property
    def normal_counts(self) -> csr_array:
        return self.counts[self.normal]

    @property
    def normal_vectors(self) -> NormalVectors | None:
        return (
            None
            if self.vectors is None
            else NormalVectors(self.vectors[self.normal], self.groups[self.normal])
        )

    def take(self, texts: np.ndarray, suspects: int = 0) -> "Reference":
        vectors = None if self.vectors is None else self.vectors[texts]
        return Reference(vectors, self.counts[texts], self.groups[texts], self.word_filter, suspects)

    def derived(self, make: Callable[["Reference"], Derived]) -> Derived:
        """What a signal works out from the reference alone, made once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]

    @cached_property
    def weights(self) -> np.ndarray:
        """Inverse document frequency, and 0 for function words."""
        weights = terms.inverse_frequency(self.normal_counts)
        weights[terms.columns(self.word_filter.stop_list)] = 0
        return weights

    @cached_property
    def postings(self) -> csr_array:
        return terms.tfidf(self.counts, self.weights).T.tocsr()

    @cached_property
    def _frequency(self) -> np.ndarray:
        return terms.document_frequency(self.normal_counts)

    def rarity(self, columns: np.ndarray, counted_itself: np.ndarray | bool) -> np.ndarray:
        """The surprise, in nats, of meeting each word in a normal text."""
        return -np.log((np.maximum(self._frequency[columns] - counted_itself, 0) + 0.5) / self.normal.stop)

    def compare(
        self, vectors: np.ndarray | None, counts: csr_array, groups: np.ndarray
    ) -> Iterator["Comparison"]:
        for start in range(0, max(len(groups), 1), BLOCK):
            block = slice(start, start + BLOCK)
            yield Comparison(self, None if vectors is None else vectors[block], counts[block], groups[block])

    def graph(self) -> Neighbours:
        """Each of its own texts' nearest others."""
        return Neighbours.joined(
            in_threads(lambda some: some.links, self.compare(self.vectors, self.counts, self.groups))
        )


def _product(rows: csr_array, postings: csr_array) -> np.ndarray:
    """Most long texts share a word, and for such a full result a dense factor is twice as fast."""
    product = np.empty((rows.shape[0], postings.shape[1]), np.float32)
    for start in range(0, len(product), TEXTS_PER_PRODUCT):
        some = rows[start : start + TEXTS_PER_PRODUCT]
        used, columns = np.unique(some.indices, return_inverse=True)
        dense = csr_array((some.data, columns, some.indptr), (some.shape[0], len(used))).toarray(order="F")
        product[start : start + len(dense)] = dense @ postings[used]
    return product


class Comparison:
    """Some texts beside the reference: what signals measure. Each part is worked out once, if asked for."""

    def __init__(
        self, reference: Reference, vectors: np.ndarray | None, counts: csr_array, groups: np.ndarray
    ) -> None:
        self.reference, self.vectors, self.counts = reference, vectors, counts
        self.own = same_group(groups, reference.groups)
        self.is_inside = np.isin(np.arange(len(groups)), self.own[0][self.own[1] < reference.normal.stop])
        # Not cached_property: before Python 3.12 it holds one lock for all instances, which stalls threads.
        self._found: dict[bool, tuple[Neighbours, Neighbours]] = {}

    def __len__(self) -> int:
        return len(self.is_inside)

    def _neighbours(self, by_meaning: bool) -> tuple[Neighbours, Neighbours]:
        """Among the normal texts, and among all."""
        reference = self.reference
        if by_meaning not in self._found:
            if by_meaning and reference.vectors is not None and self.vectors is not None:
                similarity = self.vectors.astype(np.float32) @ reference.vectors.T
            else:
                similarity = _product(terms.tfidf(self.counts, reference.weights), reference.postings)
            is_graph = by_meaning == (reference.vectors is not None)
            count = LINKS if is_graph else NEIGHBOURS
            normal = every = Neighbours.among(similarity[:, reference.normal], self.own, count)
            if reference.suspects and is_graph:
                every = normal.also_among(similarity, self.own, reference.normal.stop)
            self._found[by_meaning] = normal, every
        return self._found[by_meaning]

    @property
    def by_words(self) -> Neighbours:
        return self._neighbours(False)[0]

    @property
    def normal(self) -> Neighbours:
        """By meaning, where the reference has vectors."""
        return self._neighbours(self.reference.vectors is not None)[0]

    @property
    def links(self) -> Neighbours:
        """As `normal`, with the suspects too."""
        return self._neighbours(self.reference.vectors is not None)[1]
