"""Border metrics against the threshold, for documents whose true borders are known."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np

from textad.breach.analysis import BreachSettings, analyse
from textad.breach.lenses import LENSES
from textad.breach.verdict import decide
from textad.errors import InputError
from textad.evaluation.windows import WINDOW_METRICS, evenly_spaced, window_scores
from textad.notes import worded
from textad.progress import Progress, silent
from textad.reading import Document

THRESHOLDS = 41
METRICS = (*WINDOW_METRICS, "false alarms")


class BorderMetrics(NamedTuple):
    """Means over the documents; METRICS has their titles."""

    window_diff: float
    win_p: float
    win_r: float
    win_f: float
    false_alarms: float  # the share of documents with no true border that get one; NaN if there are none such


@dataclass(frozen=True)
class Curve:
    lens: str
    encoder: str
    thresholds: list[float]
    metrics: list[BorderMetrics]  # per threshold

    def __post_init__(self) -> None:
        # JSON gives plain lists back.
        object.__setattr__(self, "metrics", [BorderMetrics(*values) for values in self.metrics])

    @property
    def best(self) -> int:
        """The highest WinF, as in the paper; of equals, the most cautious threshold."""
        return max(range(len(self.thresholds)), key=lambda at: (self.metrics[at].win_f, at))

    @property
    def best_threshold(self) -> float:
        return self.thresholds[self.best]

    @property
    def best_metrics(self) -> BorderMetrics:
        return self.metrics[self.best]


@dataclass(frozen=True)
class CurvesResult:
    documents: int
    curves: list[Curve]
    baselines: dict[str, list[float]]  # in the order of METRICS
    notes: list[str]

    @property
    def best_curve(self) -> Curve:
        return max(self.curves, key=lambda curve: curve.best_metrics.win_f)


def _mean_metrics(
    texts: Sequence[str], truths: Sequence[Sequence[int]], found: Sequence[Sequence[int]]
) -> BorderMetrics:
    windows = np.mean(
        [astuple(window_scores(*case)) for case in zip(texts, truths, found, strict=True)], axis=0
    )
    alarms = [bool(borders) for truth, borders in zip(truths, found, strict=True) if not truth]
    return BorderMetrics._make([*windows.tolist(), float(np.mean(alarms)) if alarms else float("nan")])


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
        notes += worded(
            (note for analysis in analyses if analysis.offline for note in analysis.notes), "page"
        )
        statistics = np.concatenate([analysis.scores.statistic for analysis in analyses])
        low = min(analysis.threshold_range.low for analysis in analyses)
        high = max(analysis.threshold_range.high for analysis in analyses)
        if not LENSES[settings.lens].fixed_scale and np.isfinite(statistics).any():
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
        "no borders": list(_mean_metrics(texts, truths, [[] for _ in texts])),
        "five evenly spaced": list(_mean_metrics(texts, truths, [evenly_spaced(text) for text in texts])),
    }
    return CurvesResult(len(documents), curves, baselines, list(dict.fromkeys(notes)))
