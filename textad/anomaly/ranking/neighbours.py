"""Comparing passages with a reference set of normal ones, by meaning and by shared words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.preparing import terms
from textad.anomaly.ranking.habits import Habits
from textad.text.stop_words import stop_words

CLOSEST, PLAIN_NEIGHBOURS, WORD_NEIGHBOURS = 3, 5, 10
MEASURES = ("closest", "average", "shared words", "rare words", "habits")
NO_GROUP = -1
BLOCK = 500  # passages compared at once: bounds memory at BLOCK x reference size


@dataclass(frozen=True)
class Comparison:
    measures: np.ndarray  # (passages, MEASURES); higher is more unusual
    neighbours: np.ndarray  # (passages,): mean cosine distance to the 5 nearest
    nearest: (
        np.ndarray
    )  # (passages, CLOSEST): positions in the reference, nearest first; -1 where none is alike


def _top(similarity: np.ndarray, count: int) -> np.ndarray:
    """The highest values of each row, highest first; those left out (-inf) become NaN."""
    count = min(count, similarity.shape[1])
    best = np.sort(np.partition(similarity, -count, axis=1)[:, -count:], axis=1)[:, ::-1]
    best[:, 0] = np.where(np.isfinite(best[:, 0]), best[:, 0], 0)
    return np.where(np.isfinite(best), best, np.nan)


def _nearest(similarity: np.ndarray) -> np.ndarray:
    """Uses up `similarity`. Three passes of argmax are quicker than a partition that tracks positions."""
    found = []
    for _ in range(CLOSEST):
        best = (np.arange(len(similarity)), similarity.argmax(axis=1))
        found.append(np.where(similarity[best] > 0, best[1], -1))
        similarity[best] = -np.inf
    return np.stack(found, axis=1)


@dataclass(frozen=True)
class Reference:
    vectors: np.ndarray | None  # (passages, width); None compares by words alone
    counts: csr_array
    groups: np.ndarray  # passages of one text, or of its duplicates, share a group
    language: str

    def __len__(self) -> int:
        return len(self.groups)

    def take(self, passages: np.ndarray) -> "Reference":
        vectors = None if self.vectors is None else self.vectors[passages]
        return Reference(vectors, self.counts[passages], self.groups[passages], self.language)

    @cached_property
    def weights(self) -> np.ndarray:
        """Inverse document frequency, and 0 for function words."""
        weights = terms.inverse_frequency(self.counts)
        weights[terms.columns(stop_words(self.language))] = 0
        return weights

    @cached_property
    def _postings(self) -> csr_array:
        return terms.tfidf(self.counts, self.weights).T.tocsr()

    @cached_property
    def _frequency(self) -> tuple[np.ndarray, int]:
        """In how many groups each word stands, and how many groups there are."""
        _, members = np.unique(self.groups, return_inverse=True)
        merge = csr_array((np.ones(len(self), np.float32), (members, np.arange(len(self)))))
        return terms.document_frequency(merge @ self.counts), merge.shape[0]

    @cached_property
    def _habits(self) -> tuple[Habits, np.ndarray]:
        habits = Habits.of(self.counts)
        return habits, habits.profiles(self.counts)

    def _habit_distance(self, counts: csr_array, own: tuple[np.ndarray, ...]) -> np.ndarray:
        habits, profiles = self._habits
        # In double precision, or the rounding would depend on the number of threads.
        similarity = (habits.profiles(counts).astype(np.float64) @ profiles.T).astype(np.float32)
        similarity[own] = -np.inf
        # The small constant keeps rounding errors from being blown up by the root.
        return np.sqrt(1.0001 - np.nanmean(_top(similarity, WORD_NEIGHBOURS), axis=1))

    def rarity(self, columns: np.ndarray, counted_itself: np.ndarray | bool) -> np.ndarray:
        """The surprise, in nats, of meeting each word in a normal text."""
        frequency, texts = self._frequency
        return -np.log((np.maximum(frequency[columns] - counted_itself, 0) + 0.5) / texts)

    def _mean_rarity(self, counts: csr_array, inside: np.ndarray) -> np.ndarray:
        owners = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        # Function words count for next to nothing, but decide for a text that has no others.
        weights = np.where(self.weights[counts.indices] > 0, 1, 1e-3)
        total = np.bincount(owners, weights * self.rarity(counts.indices, inside[owners]), counts.shape[0])
        return total / np.maximum(np.bincount(owners, weights, counts.shape[0]), 1e-6)

    def _compare_block(self, vectors: np.ndarray | None, counts: csr_array, groups: np.ndarray) -> Comparison:
        own = np.nonzero(groups[:, None] == self.groups)
        own_count = np.bincount(own[0], minlength=len(groups))
        similarity = (terms.tfidf(counts, self.weights) @ self._postings).toarray()
        similarity[own] = -np.inf
        best = _top(similarity, WORD_NEIGHBOURS)
        measures = np.zeros((len(groups), len(MEASURES)), np.float32)
        measures[:, 2] = 1 - np.nanmean(best, axis=1)
        measures[:, 3] = self._mean_rarity(counts, own_count > 0)
        measures[:, 4] = self._habit_distance(counts, own)
        if vectors is not None and self.vectors is not None:
            similarity = vectors @ self.vectors.T
            similarity[own] = 0
            measures[:, 1] = 1 - similarity.sum(axis=1) / np.maximum(len(self) - own_count, 1)
            similarity[own] = -np.inf
            best = _top(similarity, PLAIN_NEIGHBOURS)
            # The nearest counts twice: one close match is good evidence that a text belongs.
            measures[:, 0] = 1 - np.nanmean(np.c_[best[:, :1], best[:, :CLOSEST]], axis=1)
        return Comparison(measures, 1 - np.nanmean(best[:, :PLAIN_NEIGHBOURS], axis=1), _nearest(similarity))

    def compare(self, vectors: np.ndarray | None, counts: csr_array, groups: np.ndarray) -> Comparison:
        """No passage is compared with its own group, so a text and its copies can't vouch for each other."""
        blocks = [slice(start, start + BLOCK) for start in range(0, len(groups), BLOCK)]
        parts = [
            self._compare_block(None if vectors is None else vectors[block], counts[block], groups[block])
            for block in blocks
        ]
        return Comparison(
            np.concatenate([part.measures for part in parts]),
            np.concatenate([part.neighbours for part in parts]),
            np.concatenate([part.nearest for part in parts]),
        )

    def isolation(self) -> np.ndarray:
        """How far each of the reference's own passages is from its ten nearest others."""
        if self.vectors is None:
            return self.compare(None, self.counts, self.groups).measures[:, 2]
        distances = []
        for start in range(0, len(self), BLOCK):
            similarity = self.vectors[start : start + BLOCK] @ self.vectors.T
            similarity[self.groups[start : start + BLOCK, None] == self.groups] = -np.inf
            distances.append(1 - np.nanmean(_top(similarity, WORD_NEIGHBOURS), axis=1))
        return np.concatenate(distances)
