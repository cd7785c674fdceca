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
        mode="lines", line={"color": series_colour(number), "dash": DASHES[number % len(DASHES)]}, **trace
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
    for place, (name, metrics) in zip(("middle right", "middle left"), baselines.items(), strict=False):
        for metric in ("WindowDiff", "WinF"):
            level = metrics[METRICS.index(metric)]
            label = f"{name}: {metric} {level:.2f}"
            lines.append(
                go.Scatter(
                    x=ends,
                    y=[level, level],
                    mode="lines+text",
                    text=[label, ""] if place == "middle right" else ["", label],
                    textposition=place.replace("middle", "top"),
                    textfont={"color": MUTED, "size": 11},
                    line={"color": MUTED, "width": 1},
                    hoverinfo="skip",
                    showlegend=False,
                )
            )
    best = curve.thresholds[curve.best]
    star = {"symbol": "star", "size": 14, "color": series_colour(METRICS.index("WinF"))}
    lines.append(
        go.Scatter(x=[best], y=[curve.metrics[curve.best][3]], mode="markers", marker=star, name="best WinF")
    )
    return figure(lines, 420, xaxis={"title": "Threshold"}, yaxis={"range": [0, 1.03]}, **legend_above())
