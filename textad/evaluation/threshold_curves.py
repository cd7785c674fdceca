"""Border metrics against the threshold, for documents whose true borders are known."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from textad.breach.analysis import BreachSettings, analyse
from textad.breach.verdict import decide
from textad.errors import InputError
from textad.evaluation.windows import evenly_spaced, window_scores
from textad.progress import Progress, silent
from textad.reading import Document

THRESHOLDS = 41
METRICS = ("WindowDiff", "WinP", "WinR", "WinF", "false alarms")


@dataclass(frozen=True)
class Curve:
    lens: str
    encoder: str
    thresholds: list[float]
    metrics: list[list[float]]  # per threshold, in the order of METRICS

    @property
    def best(self) -> int:
        """The highest WinF, as in the paper; of equals, the most cautious threshold."""
        return max(range(len(self.thresholds)), key=lambda at: (self.metrics[at][3], at))


@dataclass(frozen=True)
class CurvesResult:
    documents: int
    curves: list[Curve]
    baselines: dict[str, list[float]]
    notes: list[str]


def _mean_metrics(
    texts: Sequence[str], truths: Sequence[Sequence[int]], found: Sequence[Sequence[int]]
) -> list[float]:
    """False alarms: the share of documents with no true border that get one; NaN if there are none such."""
    windows = np.mean(
        [astuple(window_scores(*case)) for case in zip(texts, truths, found, strict=True)], axis=0
    )
    alarms = [bool(borders) for truth, borders in zip(truths, found, strict=True) if not truth]
    return [*windows.tolist(), float(np.mean(alarms)) if alarms else float("nan")]


def evaluate_thresholds(
    documents: Sequence[Document],
    truths: Sequence[Sequence[int]],
    candidates: Sequence[BreachSettings],
    progress: Progress = silent,
) -> CurvesResult:
    if not candidates:
        raise InputError("Choose at least one lens and one encoder.")
    texts = [document.text for document in documents]
    curves, notes = [], []
    for number, settings in enumerate(candidates, 1):
        analyses = []
        for done, document in enumerate(documents):
            progress(f"Curve {number} of {len(candidates)}: reading the documents", done, len(documents))
            analyses.append(analyse(document, settings))
        notes += [note for analysis in analyses if analysis.offline for note in analysis.notes]
        ranges = np.array([analysis.threshold_range for analysis in analyses])
        statistics = np.concatenate([analysis.scores.statistic for analysis in analyses])
        low, high = ranges[:, 0].min(), ranges[:, 1].max()
        if settings.lens == "outliers" and np.isfinite(statistics).any():
            # Distances have another scale under each encoder.
            low, high = np.nanquantile(statistics, [0.5, 1.0])
        thresholds = np.unique(np.linspace(low, high, THRESHOLDS).round(4)).tolist()
        metrics = []
        for done, threshold in enumerate(thresholds):
            progress(f"Curve {number} of {len(candidates)}: trying thresholds", done, len(thresholds))
            metrics.append(
                _mean_metrics(texts, truths, [decide(analysis, threshold).borders for analysis in analyses])
            )
        curves.append(Curve(settings.lens, settings.encoder, thresholds, metrics))
    baselines = {
        "no borders": _mean_metrics(texts, truths, [[] for _ in texts]),
        "five evenly spaced": _mean_metrics(texts, truths, [evenly_spaced(text) for text in texts]),
    }
    return CurvesResult(len(documents), curves, baselines, list(dict.fromkeys(notes)))
