"""Fitting the `any` and `outliers` lenses on PAN 2017's training documents."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from textad.breach.features.base import StyleFeature
from textad.breach.features.lexical import lexical_vectors
from textad.breach.fitted_parts import Part
from textad.breach.lenses import any_change, outliers
from textad.breach.lenses.base import as_matrix, has_model
from textad.breach.prose import Prose
from textad.breach.scores import ThresholdRange
from textad.evaluation.windows import WindowScores, window_scores

from .data import GROUPS, Text, joined
from .features import FeatureCache
from .fit_space import Fold, fold_without

_DEPTH = 5
# One last bit can change one split, and with it every later tree. So the trees never see the last bits.
_DECIMALS = 4
_SHUFFLES = 3
_WORST_WINDOW_DIFF = 0.25
_TRIED_CHANCES = np.arange(0.3, 0.65, 0.02)


def mean_scores(documents: Sequence[Text], predictions: Sequence[Sequence[int]]) -> WindowScores:
    pairs = zip(documents, predictions, strict=True)
    scores = [astuple(window_scores(document.text, document.borders, found)) for document, found in pairs]
    return WindowScores(*np.mean(scores, axis=0).tolist())


def borders_above(document: Text, strength: np.ndarray, threshold: float) -> list[int]:
    return document.starts[1:][strength[1:] > threshold].tolist()


def _scores_at(documents: Sequence[Text], strengths: Sequence[np.ndarray], threshold: float) -> WindowScores:
    pairs = zip(documents, strengths, strict=True)
    return mean_scores(documents, [borders_above(document, values, threshold) for document, values in pairs])


def _false_alarms(
    documents: Sequence[Text], strengths: Sequence[np.ndarray], extent: ThresholdRange
) -> np.ndarray:
    pairs = zip(documents, strengths, strict=True)
    peaks = np.array([np.nanmax(strength[1:]) for document, strength in pairs if not document.borders])
    thresholds = np.arange(extent.low, extent.high + extent.step / 2, extent.step)
    return np.array([thresholds, (peaks[:, None] > thresholds).mean(axis=0)])


def fit_outliers(documents: Sequence[Text], vectors: Sequence[np.ndarray]) -> Part:
    """Delta is tuned for WinF, as in the paper."""
    statistics = [outliers.known_distances(rows) for rows in vectors]
    standard = [(values - np.nanmean(values)) / np.nanstd(values) for values in statistics]
    deltas = np.arange(*outliers.THRESHOLD_RANGE).round(3)
    delta = max(deltas, key=lambda tried: _scores_at(documents, statistics, tried).win_f)
    deviations = max(np.arange(1, 3, 0.1), key=lambda tried: _scores_at(documents, standard, tried).win_f)
    return {
        "delta": np.array([delta]),
        "deviations": np.array([deviations]),
        "false_alarms": _false_alarms(documents, statistics, outliers.THRESHOLD_RANGE),
    }


def _fit_trees(measures: np.ndarray, labels: np.ndarray) -> Part:
    model = HistGradientBoostingClassifier(
        learning_rate=0.04,
        max_iter=450,
        max_depth=_DEPTH,
        max_features=0.15,
        max_bins=63,
        min_samples_leaf=40,
        l2_regularization=5,
        early_stopping=False,
        random_state=0,
    ).fit(measures, labels)
    # scikit-learn has no public export of these trees, hence the check below.
    trees = [predictors[0].nodes for predictors in model._predictors]
    sizes = [len(tree) for tree in trees]
    roots, nodes = np.cumsum([0, *sizes[:-1]]), np.concatenate(trees)
    part = {
        side: np.where(nodes["is_leaf"], np.arange(len(nodes)), nodes[side] + np.repeat(roots, sizes))
        for side in ("left", "right")
    }
    part |= {"roots": roots, "measure": nodes["feature_idx"], "depth": np.array([_DEPTH])}
    part = {name: array.astype(np.int32) for name, array in part.items()}
    part |= {"split": nodes["num_threshold"], "value": nodes["value"]}
    part["baseline"] = model._baseline_prediction.ravel()
    np.testing.assert_allclose(
        any_change.gap_chances(measures[:500], part), model.predict_proba(measures[:500])[:, 1]
    )
    return part


def _rearranged(document: Text, random: np.random.Generator) -> Iterator[tuple[Prose, list[int]]]:
    """The same segments in other orders, for more borders to learn from; and the longest alone, for none."""
    if not document.borders:
        return
    edges = pairwise([0, *document.border_sentences, len(document.spans)])
    segments = [document.prose.take(np.arange(first, end)) for first, end in edges]
    for segment in segments:
        segment.starts_paragraph[0] = document.prose.starts_paragraph[document.border_sentences[0]]
    sizes = np.array([len(segment.sentences) for segment in segments])
    orders = [np.arange(len(segments))[::-1]]
    orders += [random.permutation(len(segments)) for _ in range(min(len(segments) - 2, _SHUFFLES))]
    if sizes.max() >= 10:
        orders.append(np.array([sizes.argmax()]))
    for order in orders:
        yield joined([segments[at] for at in order]), np.cumsum(sizes[order]).tolist()


class _Gaps(NamedTuple):
    group: int
    measures: np.ndarray
    labels: np.ndarray


class GapFit:
    """The part to ship, and each document's borders from trees that never saw it."""

    def __init__(
        self,
        documents: list[Text],
        features: FeatureCache,
        spaces: dict[Fold, Part],
        variant: Sequence[StyleFeature],
    ) -> None:
        self.variant = variant
        self.measure_names: list[str] = []

        def measures_of(prose: Prose, group: int) -> np.ndarray:
            subject = (features.subjects.get if has_model(variant) else lexical_vectors)(prose.sentences)
            styles = features.styles(prose, spaces[fold_without(frozenset({group}))], variant)
            measures = any_change.document_measures(prose, subject.astype(float), styles)
            self.measure_names = list(measures)
            # Adding 0 turns truth values into numbers, and -0 into 0.
            return as_matrix({name: np.round(it + 0.0, _DECIMALS) + 0 for name, it in measures.items()})

        random = np.random.default_rng(0)
        groups = np.arange(len(documents)) % GROUPS
        self._examples: list[_Gaps] = []
        originals = []
        for document, group in zip(documents, groups.tolist(), strict=True):
            originals.append(len(self._examples))
            for prose, borders in [
                (document.prose, document.border_sentences),
                *_rearranged(document, random),
            ]:
                labels = np.isin(np.arange(1, len(prose.sentences)), borders)
                self._examples.append(_Gaps(group, measures_of(prose, group), labels))

        trees = [self._fit_without(group) for group in range(GROUPS)]
        self.strengths = [
            any_change.strongest_gaps(
                any_change.gap_chances(self._examples[at].measures, trees[group]), document.prose.weights
            )
            for document, at, group in zip(documents, originals, groups, strict=True)
        ]
        self.held_out, threshold = tuned_borders(documents, self.strengths)
        self.at_default = [
            borders_above(*pair, threshold) for pair in zip(documents, self.strengths, strict=True)
        ]
        self.part = self._fit_without(None) | {
            "threshold": np.array([threshold]),
            "false_alarms": _false_alarms(documents, self.strengths, any_change.THRESHOLD_RANGE),
        }

    def _fit_without(self, left_out: int | None) -> Part:
        kept = [example for example in self._examples if example.group != left_out]
        return _fit_trees(np.vstack([it.measures for it in kept]), np.concatenate([it.labels for it in kept]))


def _best_threshold(scores: np.ndarray) -> float:
    """WinF alone rewards guessing, so it is maximised under a limit on WindowDiff."""
    window_diff, _, _, win_f = scores.mean(axis=0).T
    allowed = window_diff <= max(_WORST_WINDOW_DIFF, window_diff.min())
    return round(float(_TRIED_CHANCES[np.where(allowed, win_f, 0).argmax()]), 2)


def tuned_borders(documents: list[Text], strengths: list[np.ndarray]) -> tuple[list[list[int]], float]:
    """Each document's borders at the threshold best for the other groups, and the threshold best for all."""
    scored = list(zip(documents, strengths, strict=True))
    scores = np.array(
        [
            [astuple(_scores_at([document], [strength], tried)) for tried in _TRIED_CHANCES]
            for document, strength in scored
        ]
    )
    groups = np.arange(len(documents)) % GROUPS
    borders = [
        borders_above(document, strength, _best_threshold(scores[groups != group]))
        for (document, strength), group in zip(scored, groups, strict=True)
    ]
    return borders, _best_threshold(scores)
