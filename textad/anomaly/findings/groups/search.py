"""Candidate groups: the long tails of the views, each grown by a linear classifier.

All candidates are worked on at once. `members` is always booleans of shape (texts, candidates).
"""

from dataclasses import dataclass

import numpy as np

from textad.anomaly.findings.groups.views import Views, main_axes

FEWEST_MEMBERS, SMALLEST_SHARE, LARGEST_SHARE = 3, 0.003, 1 / 3
SAME_CANDIDATE = 0.9
RIDGE = 0.015
SKEW_STEPS = 25
TAIL, WIDE_TAIL = 2.5, 1.0  # in standard deviations
LEAST_BOUNDARY = 2.5  # in the other texts' standard deviations
PRIOR_WEIGHT = 0.75
TYPING_WEIGHTS = (0.6, 0.0)  # also without typing, where one cue, such as digits, can outvote all others
KEPT_STEPS = (2, 5)  # a group may sharpen as it grows, or drift into a larger one


@dataclass(frozen=True)
class Contrast:
    """How a value for each text and candidate differs between the members and the rest."""

    inside: np.ndarray
    outside: np.ndarray
    inside_spread: np.ndarray
    outside_spread: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, members: np.ndarray) -> "Contrast":
        def moments(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            count, kept = chosen.sum(axis=0).clip(1), values * chosen
            mean = kept.sum(axis=0) / count
            return mean, np.sqrt((np.einsum("ij,ij->j", kept, kept) / count - mean**2).clip(1e-12))

        (inside, inside_spread), (outside, outside_spread) = moments(members), moments(~members)
        return cls(inside, outside, inside_spread, outside_spread)

    @property
    def distance(self) -> np.ndarray:
        return (self.inside - self.outside) / self.outside_spread

    @property
    def gap(self) -> np.ndarray:
        """At 2, about 2% of each side lie on the other's."""
        return (self.inside - self.outside) / (self.inside_spread + self.outside_spread)

    def boundary(self, shares: np.ndarray) -> np.ndarray:
        """Where membership becomes likely: half-way, and further out for a small or blurred group."""
        apart, variance = (
            (self.inside - self.outside).clip(1e-6),
            (self.inside_spread**2 + self.outside_spread**2) / 2,
        )
        odds = np.log((1 - shares).clip(1e-3) / shares.clip(1e-3))
        way = (0.5 + PRIOR_WEIGHT * odds * variance / apart**2).clip(0.4, 0.75)
        return self.outside + np.maximum(way * apart, LEAST_BOUNDARY * self.outside_spread)


@dataclass(frozen=True)
class Overlaps:
    """Between every two candidates."""

    alike: np.ndarray  # their common members, as a share of all their members
    nested: np.ndarray  # whether most of the smaller one lies in the larger

    @classmethod
    def of(cls, members: np.ndarray) -> "Overlaps":
        sizes, counted = members.sum(axis=0), members.astype(np.float32)
        common = counted.T @ counted
        return cls(
            common / (sizes[:, None] + sizes - common), 2 * common >= np.minimum(sizes[:, None], sizes)
        )


class Classifier:
    """Ridge regression of membership on centred points."""

    def __init__(self, points: np.ndarray) -> None:
        self._points = points.astype(np.float32)
        penalty = RIDGE * len(points) * np.eye(points.shape[1])
        self._solver = np.linalg.inv(points.T @ points + penalty).astype(np.float32) @ self._points.T
        self._leverage = np.einsum("ij,ji->i", self._points, self._solver)[:, None]

    def directions(self, members: np.ndarray) -> np.ndarray:
        return self._solver @ members

    def held_out(self, members: np.ndarray) -> np.ndarray:
        """Each text's score had it been left out, so that no text vouches for itself."""
        own = self._leverage * (members - members.mean(axis=0, dtype=np.float32))
        return (self._points @ self.directions(members) - own) / (1 - self._leverage)


def _skewed(points: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Independent components by skew, standardised. A minority shows as the upper tail of one."""
    white = points @ main_axes(points, count)
    white /= white.std(axis=0) + 1e-6
    white *= np.sign((white**3).sum(axis=0))  # an axis's sign is arbitrary, and must not matter
    turn = np.linalg.qr(random.standard_normal((white.shape[1],) * 2))[0]
    for _ in range(SKEW_STEPS):
        # Capped, or each component would settle on a single outlier.
        left, _, right = np.linalg.svd(white.T @ np.minimum((white @ turn) ** 2, 16))
        turn = left @ right
    return white @ turn


def _seeds(views: Views, vectors: np.ndarray, random: np.random.Generator) -> np.ndarray:
    joined, manner = views.joined, np.c_[views.spelling, views.typing]
    # What is left of the manner once the subject is accounted for.
    manner -= views.meaning @ Classifier(views.meaning).directions(manner)
    counts = (
        (joined, 32),
        (joined, 12),
        (views.meaning, 24),
        (views.spelling, 16),
        (views.typing, 12),
        (manner, 12),
    )
    fine = np.hstack([_skewed(points, count, random) for points, count in counts])
    coarse = np.c_[_skewed(joined, 4, random), _skewed(views.meaning, 6, random)]
    remote = np.c_[-vectors @ vectors.mean(axis=0), (views.typing**2).sum(axis=1)]
    return np.c_[
        fine >= np.minimum(np.quantile(fine, 0.99, axis=0), TAIL),
        coarse > TAIL,
        coarse > WIDE_TAIL,
        remote >= np.quantile(remote, 0.99, axis=0),
        remote >= np.quantile(remote, 0.96, axis=0),
    ]


def candidates(
    views: Views, vectors: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The members, and the direction in `views.joined` along which each candidate's stand out."""
    seeds, joined, kept = _seeds(views, vectors, random), views.joined, []
    for typing_weight in TYPING_WEIGHTS:
        weights = np.ones(joined.shape[1])
        weights[-views.typing.shape[1] :] = typing_weight
        classifier, members = Classifier(joined * weights), seeds
        for step in range(1, max(KEPT_STEPS) + 1):
            scores, taught = classifier.held_out(members), members
            members = scores > Contrast.of(scores, members).boundary(members.mean(axis=0))
            if step in KEPT_STEPS:
                kept.append((members, weights[:, None] * classifier.directions(taught)))
    members, directions = (np.hstack(parts) for parts in zip(*kept, strict=True))
    shares, fewest = members.mean(axis=0), max(FEWEST_MEMBERS / len(members), SMALLEST_SHARE)
    sized = np.flatnonzero((shares >= fewest) & (shares <= LARGEST_SHARE))
    distinct = sized[~np.triu(Overlaps.of(members[:, sized]).alike > SAME_CANDIDATE, 1).any(axis=0)]
    return members[:, distinct], directions[:, distinct]


def settled_boundary(positions: np.ndarray, size: int) -> float:
    """Starting from the `size` highest, so that it comes to lie in the gap if there is one."""
    column, boundary = positions[:, None], np.sort(positions)[-size - 1]
    for _ in range(2):
        members = column > boundary
        (boundary,) = Contrast.of(column, members).boundary(members.mean(axis=0))
    return float(boundary)
