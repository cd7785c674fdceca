"""Sets of like texts that fall late more often than chance allows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr

CHANCE = 0.01  # of any burst at all in steady texts
LATE_SHARES, LONGEST_LATE = (0.015, 0.03, 0.06, 0.12, 0.25, 0.5), 0.75
CIRCLES = (8, 20, 50, 150)  # how many of a text's neighbours are tested together
CENTRES, COVARIANCE_TEXTS, SIMILARITIES_AT_ONCE = 1_500, 6_000, 5_000_000
CIRCLED_TEXTS = 50_000  # of more, a sample is in the circles; words and growing take in all
LEAST_GROWTH = 3  # times its earlier share
FEWEST_TEXTS, MOST_BURSTS, GROWING_STEPS = 5, 8, 4


@dataclass(frozen=True)
class Burst:
    late: np.ndarray  # its texts from `start` on, most typical first
    earlier: np.ndarray  # the like texts before that
    start: int
    growth: float  # its share from `start` on, over its share before


def surprise(late: np.ndarray, size: np.ndarray, share: np.ndarray | float) -> np.ndarray:
    """The chance that so many of a set are among the `share` of late texts is under exp(-this) (Hoeffding)."""
    expected = size * share
    return np.where(late > expected, rel_entr(late, expected) + rel_entr(size - late, size - expected), 0)


def late_starts(times: np.ndarray) -> list[int]:
    """Where the last few stretches of the texts begin. Texts of one time stay on one side."""
    values, counts = np.unique(times, return_counts=True)
    shares = counts[::-1].cumsum()[::-1][1:] / len(times)
    nearest = {int(np.abs(np.log(shares / share)).argmin()) for share in LATE_SHARES if len(shares)}
    return [int(values[1 + at]) for at in sorted(nearest)]


class BurstSearch:
    """Takes out one burst after another, so that a subject is found once, however many words and corners it has."""

    def __init__(self, vectors: np.ndarray, counts: csr_array, times: np.ndarray, seed: int) -> None:
        self.times, self.starts, self.random = times, late_starts(times), np.random.default_rng(seed)
        self.vectors = vectors.astype(np.float32, copy=False)
        self.centre = self.vectors.mean(axis=0, dtype=float).astype(np.float32)
        self.left = np.ones(len(times), bool)
        shared = np.bincount(counts.indices, minlength=1) >= FEWEST_TEXTS
        self.words = (counts[:, np.flatnonzero(shared)] > 0).T.tocsr()

    def _circles(self) -> Iterator[csr_array]:
        """Round some late texts. A centre is no part of its circle: that it is late is why it was chosen."""
        each, texts = CENTRES // len(self.starts), len(self.times)
        drawn = [self.random.permutation(np.flatnonzero(self.times >= start))[:each] for start in self.starts]
        centres, among, vectors = np.unique(np.concatenate(drawn)), np.arange(texts), self.vectors
        if texts > CIRCLED_TEXTS:
            among = np.sort(self.random.choice(texts, CIRCLED_TEXTS, replace=False))
            vectors = self.vectors[among]
        widest = min(max(CIRCLES), texts // 2)
        for block in np.array_split(centres, math.ceil(len(centres) * len(among) / SIMILARITIES_AT_ONCE)):
            distances = -self.vectors[block] @ vectors.T
            # Equal distances would be settled by the order of the rows, which is often that of time.
            distances += 1e-6 * self.random.random(len(among), np.float32)
            distances[block[:, None] == among] = np.inf
            near = np.argpartition(distances, widest, axis=1)[:, :widest]
            near = np.take_along_axis(near, np.take_along_axis(distances, near, 1).argsort(axis=1), 1)
            for size in {min(size, widest) for size in CIRCLES}:
                members = among[near[:, :size].ravel()]
                starts = np.arange(len(block) + 1) * size
                yield csr_array((np.ones(len(members), bool), members, starts), (len(block), texts))

    @cached_property
    def _whitening(self) -> np.ndarray:
        covariance = np.cov(self.vectors[self.random.permutation(len(self.times))[:COVARIANCE_TEXTS]].T)
        shrunk = covariance + (np.trace(covariance) / len(covariance) + 1e-9) * np.eye(len(covariance))
        return np.linalg.inv(shrunk).astype(np.float32)

    def _likeness(self, members: np.ndarray) -> np.ndarray:
        """Of every text to `members`, each of which is compared with the others alone."""
        own = self.vectors[members] - self.centre
        direction = self._whitening @ own.sum(axis=0)
        likeness = self.vectors @ direction - self.centre @ direction
        likeness[members] -= ((own @ self._whitening) * own).sum(axis=1)
        likeness[members] *= len(members) / max(len(members) - 1, 1)
        return likeness

    def _start(self, members: np.ndarray, start: int) -> int:
        """The time that best parts the members from the other texts."""
        everyone, own = np.sort(self.times[self.left]), np.sort(self.times[members])
        shares = 1 - np.searchsorted(everyone, own) / len(everyone)
        late = len(own) - np.searchsorted(own, own)
        allowed = (shares <= LONGEST_LATE) | (own >= start)
        return int(own[np.argmax(np.where(allowed, surprise(late, np.array(len(own)), shares), -1))])

    def _grown(self, members: np.ndarray, start: int) -> Burst:
        """Takes in like texts for as long as they are mostly new."""
        start = self._start(members, start)
        late = self.times >= start
        odds = late[self.left].sum() / (~late[self.left]).sum()
        worth = np.where(late, 1, -LEAST_GROWTH * odds)
        likeness = self._likeness(members[late[members]])
        for _ in range(GROWING_STEPS):
            order = np.argsort(-likeness, kind="stable")
            order = order[self.left[order]]
            gains = worth[order].cumsum()
            if gains.max() <= max(worth[members].sum(), 1):
                break
            members = order[: gains.argmax() + 1]
            likeness = self._likeness(members[late[members]])
        members = members[np.argsort(-likeness[members], kind="stable")]
        start = self._start(members, start)
        late = self.times >= start
        new, earlier = members[late[members]], members[~late[members]]
        growth = len(new) / late[self.left].sum() / ((len(earlier) + 1) / (~late[self.left]).sum())
        return Burst(new, earlier, start, float(growth))

    def _strongest(self, sets: Sequence[csr_array], enough: float) -> tuple[np.ndarray, int] | None:
        sides = np.column_stack([self.left & (self.times >= start) for start in self.starts])
        shares = sides.sum(axis=0) / self.left.sum()
        best, found = enough, None
        for some in sets:
            late, size = some @ sides.astype(np.float32), (some @ self.left.astype(np.float32))[:, None]
            grown = late * (1 - shares) >= LEAST_GROWTH * (size - late + 1) * shares
            evidence = np.where(grown, surprise(late, size, shares), 0)
            if evidence.max(initial=0) > best:
                at, side = np.unravel_index(evidence.argmax(), evidence.shape)
                members = some[[at]].indices
                best, found = evidence.max(), (members[self.left[members]], self.starts[side])
        return found

    def bursts(self) -> Iterator[Burst]:
        if not self.starts or len(self.times) < 2 * FEWEST_TEXTS:
            return
        sets = [self.words, *self._circles()]
        tests = sum(some.shape[0] for some in sets) * len(self.starts)
        for _ in range(MOST_BURSTS):
            if (found := self._strongest(sets, math.log(tests / CHANCE))) is None:
                return
            burst = self._grown(*found)
            self.left[burst.late] = self.left[burst.earlier] = False
            yield burst
