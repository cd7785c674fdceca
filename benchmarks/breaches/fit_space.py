"""Fitting the style space: how one writer's text varies, and where the registers of prose lie."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.linalg import eigh

from textad.breach.features.base import StyleFeature
from textad.breach.features.space import whitened
from textad.breach.fitted_parts import Part
from textad.breach.prose import Prose

from .data import GROUPS, PAN23_FITTED, Data, joined
from .features import CachedRows, FeatureCache

# The groups that a fit leaves out.
Fold = frozenset[int]
EVERYTHING: Fold = frozenset()
FOLDS = [EVERYTHING, *(frozenset(pair) for pair in combinations(range(GROUPS), 2))]
# Each source's share of the covariance, and the words in a chunk, which varies by subject.
_SOURCES = {"books": (0.55, 300), "pan17": (0.35, 100), "pan23": (0.1, 30)}


def fold_without(groups: frozenset[int]) -> Fold:
    return groups if len(groups) == 2 else groups | {(min(groups) + 1) % GROUPS}


@dataclass
class _Moments:
    mean: np.ndarray
    covariance: np.ndarray  # within one writer, per word


def _one_writer_texts(data: Data, source: str, group: int) -> Iterator[Prose]:
    if source == "books":
        yield from (book for author, book in data.books.items() if data.author_groups[author] == group)
    elif source == "pan17":
        yield from (segment for document in data.pan17[group::GROUPS] for segment in document.segments())
    else:
        for paragraphs, changes in data.pan23[group : data.scaled(PAN23_FITTED) : GROUPS]:
            writer = np.cumsum([0, *changes])
            for number in np.unique(writer):
                yield joined([paragraphs[at] for at in np.flatnonzero(writer == number)])


def deviations(features: np.ndarray, weights: np.ndarray, chunk_words: int) -> np.ndarray:
    firsts = np.unique(np.cumsum(weights) // chunk_words, return_index=True)[1]
    if len(firsts) < 2:
        return features[:0]
    sums = np.add.reduceat((features - weights @ features / weights.sum()) * weights[:, None], firsts)
    corrected = np.add.reduceat(weights, firsts) * (len(firsts) - 1) / len(firsts)
    return sums / np.sqrt(corrected)[:, None]


def _moments(texts: list[Prose], chunk_words: int, cached: CachedRows) -> _Moments:
    rows = [(cached.get(text.sentences), text.weights.astype(float)) for text in texts if text.sentences]
    covariances = []
    for words in (1, chunk_words):
        varied = np.vstack([deviations(values, weights, words) for values, weights in rows])
        covariances.append(varied.T @ varied / len(varied))
    means = [weights @ values / weights.sum() for values, weights in rows]
    sizes = [min(weights.sum(), 1000) for _, weights in rows]
    return _Moments(np.average(means, axis=0, weights=sizes), np.mean(covariances, axis=0))


def _feature_space(feature: StyleFeature, covariance: np.ndarray, means: np.ndarray) -> Part:
    whitening, scale = feature.whitening, np.sqrt(covariance.diagonal())
    assert whitening
    scale = np.sqrt(scale + 0.01) if whitening.even_out else np.ones_like(scale)
    covariance = covariance / np.outer(scale, scale)
    width = len(covariance)
    variances, directions = eigh(covariance, subset_by_index=(width - whitening.directions, width - 1))
    # Which way an eigenvector points is the solver's whim.
    directions *= np.sign(directions[np.abs(directions).argmax(axis=0), range(whitening.directions)])
    floor = whitening.shrinkage * covariance.diagonal().mean()
    shrink = 1 - np.sqrt((variances.min() + floor) / (variances + floor))
    # Adding 0 turns -0, which is noise, into 0.
    directions = directions.astype(np.float16) + 0
    arrays = {"mean": means.mean(axis=0), "scale": scale, "directions": directions, "shrink": shrink}
    space = {f"{feature.name}.{name}": array.astype(np.float32) for name, array in arrays.items()}
    return space | {f"{feature.name}.registers": whitened(means, space, feature).astype(np.float32)}


class SpaceFitter:
    def __init__(self, data: Data, features: FeatureCache) -> None:
        self._features = features.in_space
        self._moments = {}
        for source, (_, chunk_words) in _SOURCES.items():
            for group in range(GROUPS):
                texts = list(_one_writer_texts(data, source, group))
                for feature in self._features:
                    cached = features.rows[feature]
                    cached.fill([sentence for text in texts for sentence in text.sentences])
                    self._moments[feature, source, group] = _moments(texts, chunk_words, cached)

    def fit(self, left_out: Fold) -> Part:
        space: Part = {}
        for feature in self._features:
            covariances, means = [], []
            for source, (share, _) in _SOURCES.items():
                moments = [self._moments[feature, source, at] for at in range(GROUPS) if at not in left_out]
                covariances.append(share * np.mean([moment.covariance for moment in moments], axis=0))
                means.append(np.mean([moment.mean for moment in moments], axis=0))
            space |= _feature_space(feature, np.sum(covariances, axis=0), np.array(means))
        return space
