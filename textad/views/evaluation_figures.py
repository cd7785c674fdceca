"""ROC curves and threshold curves."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from textad.evaluation.one_class import Outcome
from textad.evaluation.threshold_curves import METRICS, Curve
from textad.views.figures import figure, legend_above, plain
from textad.views.palette import MUTED, series_colour

DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def _line(number: int, **trace: object) -> go.Scatter:
    return go.Scatter(
        mode="lines",
        line={"color": series_colour(number), "dash": DASHES[number % len(DASHES)], "width": 2.5},
        **trace,
    )


def roc_figure(outcomes: Sequence[Outcome]) -> go.Figure:
    lines = [
        _line(
            number,
            x=np.linspace(0, 1, len(one.curve)),
            y=one.curve,
            name=f"{plain(one.method)} ({100 * one.auroc:.1f})",
        )
        for number, one in enumerate(outcomes)
    ]
    chance = go.Scatter(x=[0, 1], y=[0, 1], mode="lines", name="chance", line={"color": MUTED, "width": 1})
    axes = {
        "xaxis": {"title": "Share of normal texts flagged"},
        "yaxis": {"title": "Share of anomalies found"},
    }
    return figure([*lines, chance], 400, showlegend=True, **axes)


def threshold_figure(curve: Curve, baselines: dict[str, list[float]]) -> go.Figure:
    lines = [
        _line(number, x=curve.thresholds, y=values, name=name)
        for number, (name, values) in enumerate(zip(METRICS, np.array(curve.metrics).T, strict=True))
    ]
    ends = [curve.thresholds[0], curve.thresholds[-1]]
    # Named in the legend: a label in the plot would be crossed by the curves.
    for dash, (name, metrics) in zip(DASHES, baselines.items(), strict=False):
        for metric in ("WindowDiff", "WinF"):
            number = METRICS.index(metric)
            line = {"color": series_colour(number), "width": 1, "dash": dash}
            label = f"{metric} of {name}: {metrics[number]:.2f}"
            lines.append(
                go.Scatter(x=ends, y=[metrics[number]] * 2, mode="lines", name=label, line=line, opacity=0.6)
            )
    star = {"symbol": "star", "size": 14, "color": series_colour(METRICS.index("WinF"))}
    lines.append(
        go.Scatter(
            x=[curve.best_threshold],
            y=[curve.best_metrics.win_f],
            mode="markers",
            marker=star,
            name="best WinF",
        )
    )
    return figure(lines, 420, xaxis={"title": "Threshold"}, yaxis={"range": [0, 1.03]}, **legend_above())
