"""Fitting the `any` and `outliers` lenses on PAN 2017's training documents."""

import warnings
from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from textad.breach import gaps, outliers
from textad.breach.fitted_parts import Part
from textad.breach.lexical import lexical_vectors
from textad.breach.style_space import SURFACE
from textad.evaluation.windows import WindowScores, window_scores

from .data import GROUPS, Text
from .features import SUBJECT, FeatureCache

_NETWORKS = 5
_TRIED_CHANCES = np.arange(0.15, 0.6, 0.025)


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
    documents: Sequence[Text], strengths: Sequence[np.ndarray], extent: tuple[float, float, float]
) -> np.ndarray:
    pairs = zip(documents, strengths, strict=True)
    peaks = np.array([np.nanmax(strength[1:]) for document, strength in pairs if not document.borders])
    thresholds = np.arange(extent[0], extent[1] + extent[2] / 2, extent[2])
    return np.array([thresholds, (peaks[:, None] > thresholds).mean(axis=0)])


def subject_vectors(document: Text, features: FeatureCache, model: bool) -> np.ndarray:
    sentences = document.prose.sentences
    return features.get(SUBJECT, sentences) if model else lexical_vectors(sentences)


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


def _fit_networks(measures: np.ndarray, labels: np.ndarray) -> Part:
    mean, scale = measures.mean(axis=0), measures.std(axis=0) + 1e-6
    inputs = np.clip((measures - mean) / scale, -5, 5)
    with warnings.catch_warnings():
        # Stopping early is the point: there are only a few hundred borders to learn from.
        warnings.simplefilter("ignore", ConvergenceWarning)
        networks = [
            MLPClassifier(
                (24,), alpha=0.3, batch_size=256, learning_rate_init=0.003, max_iter=15, random_state=seed
            ).fit(inputs, labels)
            for seed in range(_NETWORKS)
        ]
    return {
        "mean": mean,
        "scale": scale,
        "hidden_weights": np.hstack([network.coefs_[0] for network in networks]),
        "hidden_bias": np.concatenate([network.intercepts_[0] for network in networks]),
        "output_weights": np.concatenate([network.coefs_[1][:, 0] for network in networks]) / _NETWORKS,
        "output_bias": np.mean([network.intercepts_[1] for network in networks], axis=0),
    }


class GapFit:
    """The part to ship, and each document's borders from networks and a threshold that never saw it."""

    def __init__(self, documents: list[Text], features: FeatureCache, space: Part, model: bool) -> None:
        self._documents = documents
        self._measures = [
            gaps.gap_measures(
                document.prose,
                subject_vectors(document, features, model),
                features.get(SURFACE, document.prose.sentences),
                space,
            )
            for document in documents
        ]
        groups = np.arange(len(documents)) % GROUPS
        networks = [self._fit(groups != group) for group in range(GROUPS)]
        strengths = [
            gaps.strongest_gaps(gaps.gap_chances(measures, networks[group]), document.prose.weights)
            for document, measures, group in zip(documents, self._measures, groups, strict=True)
        ]
        merit = np.array(
            [
                [self._merit(*pair, tried) for tried in _TRIED_CHANCES]
                for pair in zip(documents, strengths, strict=True)
            ]
        )
        thresholds = [_TRIED_CHANCES[merit[groups != group].sum(axis=0).argmax()] for group in range(GROUPS)]
        self.held_out = [
            borders_above(document, strength, thresholds[group])
            for document, strength, group in zip(documents, strengths, groups, strict=True)
        ]
        self.part = self._fit(groups >= 0) | {
            "threshold": _TRIED_CHANCES[[merit.sum(axis=0).argmax()]].round(2),
            "false_alarms": _false_alarms(documents, strengths, gaps.THRESHOLD_RANGE),
        }

    def _fit(self, chosen: np.ndarray) -> Part:
        indices = np.flatnonzero(chosen)
        documents = [self._documents[index] for index in indices]
        labels = [np.isin(np.arange(1, len(it.spans)), it.border_sentences) for it in documents]
        return _fit_networks(np.vstack([self._measures[index] for index in indices]), np.concatenate(labels))

    @staticmethod
    def _merit(document: Text, strength: np.ndarray, threshold: float) -> float:
        """WinF alone rewards guessing."""
        scores = window_scores(document.text, document.borders, borders_above(document, strength, threshold))
        return scores.win_f - scores.window_diff
