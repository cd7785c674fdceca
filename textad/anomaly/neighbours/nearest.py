"""Picking the highest of many similarities."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

CLOSEST = 3
NO_GROUP = -1
FOLD = 16


def highest(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's highest values and their columns, highest first. NaN and -1 fill in for too few finite ones."""
    rows, width = len(values), values.shape[1] // FOLD
    columns = np.broadcast_to(np.arange(values.shape[1]), values.shape)
    if width > count:
        # Of the columns that the rows are folded into, only those with the highest peaks can hold them.
        peaks = values[:, : FOLD * width].reshape(rows, FOLD, width).max(axis=1)
        folded = np.argpartition(peaks, -count, axis=1)[:, None, -count:] + width * np.arange(FOLD)[:, None]
        columns = np.c_[folded.reshape(rows, FOLD * count), columns[:, FOLD * width :]]
    chosen = np.take_along_axis(values, columns, axis=1)
    order = np.argsort(-chosen, axis=1)[:, :count]
    best, positions = np.full((rows, count), np.nan, values.dtype), np.full((rows, count), -1, np.int32)
    best[:, : order.shape[1]] = np.take_along_axis(chosen, order, axis=1)
    positions[:, : order.shape[1]] = np.take_along_axis(columns, order, axis=1)
    return np.where(found := np.isfinite(best), best, np.nan), np.where(found, positions, -1)


@dataclass(frozen=True)
class Neighbours:
    """What is kept of each text's similarities to many others."""

    best: np.ndarray  # (texts, k), highest first; NaN where there are too few others
    positions: np.ndarray  # (texts, k); -1 likewise
    mean: np.ndarray  # (texts,): over all the others

    @classmethod
    def among(cls, similarity: np.ndarray, own: tuple[np.ndarray, np.ndarray], count: int) -> "Neighbours":
        """Leave out the `own` entries, so that a text and its copies can't vouch for each other."""
        kept = own[1] < similarity.shape[1]
        own = own[0][kept], own[1][kept]
        similarity[own] = 0
        others = similarity.shape[1] - np.bincount(own[0], minlength=len(similarity))
        mean = similarity.sum(axis=1) / others.clip(1)
        similarity[own] = -np.inf
        best, positions = highest(similarity, count)
        best[:, 0] = np.nan_to_num(best[:, 0])
        return cls(best, positions, mean)

    def also_among(
        self, similarity: np.ndarray, own: tuple[np.ndarray, np.ndarray], first: int
    ) -> "Neighbours":
        """With the columns from `first` on, which these were not chosen from. The mean stays as it is."""
        similarity[own] = -np.inf
        best, positions = highest(similarity[:, first:], count := self.best.shape[1])
        positions = np.c_[self.positions, np.where(positions < 0, -1, positions + first)]
        best, at = highest(np.where(positions < 0, -np.inf, np.c_[self.best, best]), count)
        best[:, 0] = np.nan_to_num(best[:, 0])
        return Neighbours(best, np.where(at < 0, -1, np.take_along_axis(positions, at, axis=1)), self.mean)

    @classmethod
    def joined(cls, parts: Iterable["Neighbours"]) -> "Neighbours":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @property
    def nearest(self) -> np.ndarray:
        """The positions of the closest few; -1 where none is at all alike."""
        return np.where(self.best[:, :CLOSEST] > 0, self.positions[:, :CLOSEST], -1)

    def distance(self, count: int) -> np.ndarray:
        return 1 - np.nanmean(self.best[:, :count], axis=1)

    def closest(self) -> np.ndarray:
        """The distance to the closest few. The nearest counts twice: one close match shows that a text belongs."""
        return 1 - np.nanmean(np.c_[self.best[:, :1], self.best[:, :CLOSEST]], axis=1)


def same_group(groups: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns at which two lists of groups are equal."""
    rows = np.flatnonzero(np.isin(groups, others, kind="table"))
    at, columns = np.nonzero(groups[rows, None] == others)
    return rows[at], columns


@dataclass(frozen=True)
class NormalVectors:
    """Normal texts to compare with by meaning alone."""

    vectors: np.ndarray
    groups: np.ndarray

    def first(self, count: int) -> "NormalVectors":
        return NormalVectors(self.vectors[:count], self.groups[:count])

    def neighbours(self, vectors: np.ndarray, groups: np.ndarray, count: int = CLOSEST) -> Neighbours:
        similarity = vectors.astype(np.float32, copy=False) @ self.vectors.T
        return Neighbours.among(similarity, same_group(groups, self.groups), count)
