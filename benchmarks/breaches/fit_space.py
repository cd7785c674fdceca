"""Fitting the style space: how one writer's text varies, and where the registers of prose lie."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from textad.breach.fitted_parts import Part
from textad.breach.prose import Prose
from textad.breach.style_space import MODEL, SURFACE, whitened

from .data import GROUPS, PAN23_FITTED, Data, joined
from .features import FeatureCache

VIEWS = (SURFACE, MODEL)
_DIRECTIONS = 160
# Added to the covariance, in units of its mean variance. Full whitening would magnify rare words.
_SHRINKAGE = {SURFACE: 2.0, MODEL: 0.7}
# Each source's share of the covariance, and the words in a chunk, which varies by subject.
_SOURCES = {"books": (0.55, 300), "pan17": (0.35, 100), "pan23": (0.1, 30)}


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
        for paragraphs, changes in data.pan23[group:PAN23_FITTED:GROUPS]:
            writer = np.cumsum([0, *changes])
            for number in np.unique(writer):
                yield joined([paragraphs[at] for at in np.flatnonzero(writer == number)])


def _deviations(features: np.ndarray, weights: np.ndarray, chunk_words: int) -> np.ndarray:
    firsts = np.unique(np.cumsum(weights) // chunk_words, return_index=True)[1]
    if len(firsts) < 2:
        return features[:0]
    sums = np.add.reduceat((features - weights @ features / weights.sum()) * weights[:, None], firsts)
    corrected = np.add.reduceat(weights, firsts) * (len(firsts) - 1) / len(firsts)
    return sums / np.sqrt(corrected)[:, None]


def _moments(texts: list[Prose], view: str, chunk_words: int, features: FeatureCache) -> _Moments:
    rows = [(features.get(view, text.sentences), text.weights) for text in texts if text.sentences]
    covariances = []
    for words in (1, chunk_words):
        deviations = np.vstack([_deviations(values, weights, words) for values, weights in rows])
        covariances.append(deviations.T @ deviations / len(deviations))
    means = [weights @ values / weights.sum() for values, weights in rows]
    sizes = [min(weights.sum(), 1000) for _, weights in rows]
    return _Moments(np.average(means, axis=0, weights=sizes), np.mean(covariances, axis=0))


class SpaceFitter:
    def __init__(self, data: Data, features: FeatureCache) -> None:
        self._moments = {}
        for source, (_, chunk_words) in _SOURCES.items():
            for group in range(GROUPS):
                texts = list(_one_writer_texts(data, source, group))
                for view in VIEWS:
                    features.fill(view, [sentence for text in texts for sentence in text.sentences])
                    self._moments[view, source, group] = _moments(texts, view, chunk_words, features)

    def _fit_view(self, view: str, groups: list[int]) -> Part:
        covariance = np.zeros_like(self._moments[view, "books", 0].covariance)
        means = []
        for source, (share, _) in _SOURCES.items():
            moments = [self._moments[view, source, group] for group in groups]
            covariance += share * np.mean([moment.covariance for moment in moments], axis=0)
            means.append(np.mean([moment.mean for moment in moments], axis=0))
        spread = np.sqrt(covariance.diagonal())
        # Halfway to standard scores, so that common words count for more than rare ones but not for all.
        scale = np.sqrt(spread + 0.01) if view == SURFACE else np.ones_like(spread)
        covariance /= np.outer(scale, scale)
        width = len(covariance)
        variances, directions = eigh(covariance, subset_by_index=(width - _DIRECTIONS, width - 1))
        floor = _SHRINKAGE[view] * covariance.diagonal().mean()
        space = {
            f"{view}.mean": np.mean(means, axis=0).astype(np.float32),
            f"{view}.scale": scale.astype(np.float32),
            f"{view}.directions": directions.astype(np.float16).astype(np.float32),
            f"{view}.shrink": (1 - np.sqrt((variances[0] + floor) / (variances + floor))).astype(np.float32),
        }
        return space | {f"{view}.registers": whitened(np.array(means, np.float32), space, view)}

    def fit(self, left_out: frozenset[int]) -> Part:
        groups = [group for group in range(GROUPS) if group not in left_out]
        return {name: array for view in VIEWS for name, array in self._fit_view(view, groups).items()}
