"""Fitting the axes of the `style` lens, by discriminant analysis on stretches of about a paragraph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh, solve

from textad.breach.features.axes import CHATBOT, WRITER, axis_name
from textad.breach.features.base import StyleFeature
from textad.breach.fitted_parts import Part
from textad.breach.prose import Prose

from .data import GROUPS, Data, joined
from .features import FeatureCache
from .fit_space import Fold, deviations
from .present_day import BOOKS, HELD_OUT_MODEL, MODELS, NEWS, PUPILS, WEB, PresentDay

# Each source's share of how one person's text varies. Edited prose brings the changes of subject.
_SHARES = {PUPILS: 0.5, NEWS: 0.2, WEB: 0.15, BOOKS: 0.15}
_CHUNK_WORDS = {PUPILS: 75, NEWS: 150, WEB: 100, BOOKS: 300}
_FEWEST_WORDS = 120
_WRITER_AXES = 32
# Added to the covariance, in which a column's variance is about 1.
_WRITER_SHRINKAGE, _CHATBOT_SHRINKAGE = 6.0, 2.0
_NOISE = 0.01  # the variance of the difference between a paragraph or two and the rest
_BETWEEN_WORDS = 30  # how much differences between whole texts count against the chatbot axis


@dataclass(frozen=True, eq=False)
class _Text:
    source: str
    writer: str
    subject: str
    group: int
    mean: np.ndarray


def _sources(data: Data, present: PresentDay) -> Iterator[tuple[str, str, str, int, Prose]]:
    for source, pieces in ((PUPILS, present.pupils), (MODELS, present.models)):
        yield from ((source, it.writer, it.subject, it.group, it.prose) for it in pieces)
    for writer, stories in present.journalists.items():
        yield NEWS, writer, "", stories[0].group, joined([story.prose for story in stories])
    for number, document in enumerate(data.pan17):
        yield from ((WEB, "", "", number % GROUPS, segment) for segment in document.segments())
    yield from ((BOOKS, author, "", data.author_groups[author], book) for author, book in data.books.items())


def _scale(feature: StyleFeature, spread: np.ndarray) -> np.ndarray:
    """What brings a feature's columns to a common size. A rate stands alone, so it counts for more."""
    if feature.whitening is None:
        return 2 / np.maximum(spread, 0.02)
    scale = 1 / np.sqrt(spread + 0.01) if feature.whitening.even_out else np.ones_like(spread)
    return scale / np.sqrt(np.mean((scale * spread) ** 2)) * (0.7 if feature.whitening.even_out else 1)


def _classmates(texts: Sequence[_Text]) -> np.ndarray:
    """How each pupil departs from the others who answered the same assignment."""
    classes = defaultdict(list)
    for text in texts:
        if text.source == PUPILS:
            classes[text.subject].append(text.mean)
    return np.vstack([means - np.mean(means, axis=0) for means in classes.values()])


def _writer_axes(classmates: np.ndarray, within: np.ndarray) -> np.ndarray:
    shrunk = within + _WRITER_SHRINKAGE * np.eye(len(within), dtype=within.dtype)
    solved = solve(shrunk, classmates.T, assume_a="pos")
    axes = solved @ eigh(classmates @ solved)[1][:, ::-1][:, :_WRITER_AXES]
    axes /= np.sqrt(np.einsum("ck,ck->k", axes, (within + shrunk) @ axes / 2)) + 1e-12
    between = np.mean((classmates @ axes) ** 2, axis=0)
    # Which way an eigenvector points is the solver's whim.
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])])
    return axes * signs * np.sqrt(between / (between + _NOISE))


def _chatbot_axis(means: dict[str, np.ndarray], within: np.ndarray) -> np.ndarray:
    people = np.sum([share * means[source].mean(axis=0) for source, share in _SHARES.items()], axis=0)
    models = means[MODELS].mean(axis=0)
    between = [(means[it] - people) * np.sqrt(share / len(means[it])) for it, share in _SHARES.items()]
    spread = np.vstack([*between, (means[MODELS] - models) / np.sqrt(len(means[MODELS]))])
    spread = spread.astype(within.dtype)
    total = within + _BETWEEN_WORDS / 2 * spread.T @ spread
    total[np.diag_indices_from(total)] += _CHATBOT_SHRINKAGE
    axis = solve(total, (models - people).astype(within.dtype), assume_a="pos")
    return (axis / np.sqrt(axis @ within @ axis))[:, None]


class AxesFitter:
    def __init__(self, data: Data, present: PresentDay, features: FeatureCache) -> None:
        self._texts, varied = [], defaultdict(list)
        for source, writer, subject, group, prose in _sources(data, present):
            if prose.weights.sum() >= _FEWEST_WORDS:
                rows = np.hstack(list((by_feature := features.of(prose)).values()))
                self._texts.append(
                    _Text(source, writer, subject, group, prose.weights @ rows / prose.weights.sum())
                )
                if source != MODELS:
                    varied[source, group].append(deviations(rows, prose.weights, _CHUNK_WORDS[source]))
        self._owners = np.concatenate([[it.name] * values.shape[1] for it, values in by_feature.items()])
        # How one person's text varies, in each group.
        self._within = np.zeros((GROUPS, len(self._owners), len(self._owners)), np.float32)
        for (source, group), chunks in varied.items():
            stacked = np.vstack(chunks).astype(np.float32)
            self._within[group] += _SHARES[source] / len(stacked) * (stacked.T @ stacked)

    def fit(self, left_out: Fold, variant: Sequence[StyleFeature]) -> Part:
        """Only the fit that ships, which leaves no group out, sees the held-out model."""
        texts = [
            it
            for it in self._texts
            if it.group not in left_out and not (left_out and it.writer == HELD_OUT_MODEL)
        ]
        used = np.isin(self._owners, [feature.name for feature in variant])
        owners = self._owners[used]
        within = self._within[[at for at in range(GROUPS) if at not in left_out]].mean(axis=0)[
            np.ix_(used, used)
        ]
        spread = np.sqrt(within.diagonal())
        scale = np.concatenate([_scale(feature, spread[owners == feature.name]) for feature in variant])
        within *= np.outer(scale, scale)
        means = {
            source: np.array([it.mean[used] * scale for it in texts if it.source == source])
            for source in (*_SHARES, MODELS)
        }
        fitted = {
            WRITER: _writer_axes(_classmates(texts)[:, used] * scale, within),
            CHATBOT: _chatbot_axis(means, within),
        }
        return {
            axis_name(name, feature.name): (axes * scale[:, None])[owners == feature.name].astype(np.float32)
            for name, axes in fitted.items()
            for feature in variant
        }
