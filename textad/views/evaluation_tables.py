"""Evaluation results as tables, beside the papers' figures."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from textad.evaluation import published
from textad.evaluation.one_class import OneClassResult
from textad.evaluation.threshold_curves import METRICS, BorderMetrics, Curve, CurvesResult

LABELS_USED = (
    "Chosen with the test labels, as in the paper: c* (the best single context of the CVDD with the most "
    "contexts) and each SVM's nu. Without labels, expect less from them."
)
THRESHOLD_TUNED = (
    "The best threshold is chosen on these same documents, so expect less on new ones. The fitted parts of the "
    "style and any lenses have seen PAN 2017's training set."
)


def settings_of(asked: Mapping[str, Any]) -> dict[str, str]:
    """A one-class evaluation's settings, from its stored request."""
    protocol = asked["protocol"]
    settings = {
        "encoder for CVDD and the SVMs": PurePath(protocol["encoder"]).name,
        "encoder for auto and neighbours": PurePath(protocol["auto_encoder"]).name,
        "preset": protocol["preset"],
        "seed": str(protocol["seed"]),
    }
    if "label_column" in asked:
        settings |= {
            "label column": asked["label_column"],
            "split": asked["split_column"] or "60/40 at random",
        }
    return settings


def settings_line(settings: Mapping[str, str]) -> str:
    return f"Settings: {'; '.join(f'{name}: {value}' for name, value in settings.items())}."


def auroc_table(result: OneClassResult) -> pd.DataFrame:
    """AUROC in %, laid out as the paper's Table 1."""
    measured: dict[str, dict[str, float]] = {}
    for outcome in result.outcomes:
        measured.setdefault(outcome.normal, {})[outcome.method] = 100 * outcome.auroc
    for outcome in sorted(result.outcomes, key=lambda outcome: len(outcome.context_aurocs)):
        if outcome.context_aurocs:
            measured[outcome.normal]["c*"] = 100 * max(outcome.context_aurocs)
    sources = {"textad": pd.DataFrame.from_dict(measured, orient="index")}
    columns = sources["textad"].columns
    for vectors, figures in published.TABLE_1.items() if result.paper in ("reuters", "newsgroups") else ():
        paper = pd.DataFrame.from_dict(figures, orient="index", columns=published.COLUMNS)
        if columns.isin(paper.columns).any():
            sources[f"paper, {vectors}"] = paper.reindex(index=list(measured), columns=columns)
    rows = [
        {"normal class": name, "figures": source, **table.loc[name]}
        for name in measured
        for source, table in sources.items()
    ]
    if len(measured) > 1:
        rows += [
            {"normal class": "mean", "figures": source, **table.mean()} for source, table in sources.items()
        ]
    return pd.DataFrame(rows) if len(sources) > 1 else pd.DataFrame(rows).drop(columns="figures")


def outcome_table(result: OneClassResult) -> pd.DataFrame:
    rows = [(o.normal, o.method, 100 * o.auroc, o.average_precision) for o in result.outcomes]
    return pd.DataFrame(rows, columns=["normal class", "method", "AUROC", "average precision"])


def context_table(result: OneClassResult) -> pd.DataFrame:
    rows = [
        (
            outcome.normal,
            outcome.method,
            context + 1,
            100 * auroc,
            "c*" if best == context else "",
            " ".join(words),
        )
        for outcome in result.outcomes
        for best in [int(np.argmax(outcome.context_aurocs or [0]))]
        for context, (auroc, words) in enumerate(zip(outcome.context_aurocs, outcome.top_words, strict=True))
    ]
    return pd.DataFrame(
        rows, columns=["normal class", "method", "context", "AUROC", "best by labels", "top words"]
    )


def curve_name(curve: Curve) -> str:
    return f"{curve.lens}, {PurePath(curve.encoder).name}"


def best_table(result: CurvesResult) -> pd.DataFrame:
    paper = BorderMetrics(published.BREACH_WINDOW_DIFF, np.nan, np.nan, published.BREACH_WIN_F, np.nan)
    rows = [
        *((curve_name(curve), curve.best_threshold, *curve.best_metrics) for curve in result.curves),
        *((f"baseline: {name}", np.nan, *metrics) for name, metrics in result.baselines.items()),
        ("the paper, on PAN 2017's training set", np.nan, *paper),
    ]
    return pd.DataFrame(rows, columns=["lens and encoder", "best threshold", *METRICS])


def curve_table(result: CurvesResult) -> pd.DataFrame:
    rows = [
        (curve.lens, curve.encoder, threshold, *metrics)
        for curve in result.curves
        for threshold, metrics in zip(curve.thresholds, curve.metrics, strict=True)
    ]
    baselines = [(f"baseline: {name}", "", np.nan, *metrics) for name, metrics in result.baselines.items()]
    return pd.DataFrame([*rows, *baselines], columns=["lens", "encoder", "threshold", *METRICS])
