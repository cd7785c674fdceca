"""The distance heatmap above the per-sentence statistic, on one axis of sentences."""

from bisect import bisect_right
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from textad.breach.analysis import Analysis
from textad.breach.verdict import Verdict
from textad.views.document_colours import BORDER, STATISTIC, TRUE_BORDER
from textad.views.document_heatmap import SCALE, pooled_distances, sentence_range

_MOST_MARKERS = 600
_DIGITS_ACROSS = 50  # of border numbers, with space between them
_HOVER_CHARACTERS = 80
_GRID = "rgba(128,128,128,0.25)"
# Shows through the heatmap where sentences are left out.
_LEFT_OUT = {"x0": 0, "x1": 1, "y0": 0, "y1": 1, "xref": "x domain", "yref": "y2 domain", "layer": "below"}
_LEFT_OUT |= {"type": "rect", "fillcolor": "rgba(128,128,128,0.3)", "line": {"width": 0}}


def sentences_at(analysis: Analysis, offsets: Sequence[int]) -> list[int]:
    """The sentence that holds each offset, or else the next one."""
    ends = [end for _, end in analysis.sentences]
    return [bisect_right(ends, offset) for offset in offsets]


def _title(text: str, ink: str) -> dict[str, Any]:
    return {"text": text, "font": {"color": ink}}


def _heatmap(analysis: Analysis, shown: range, ink: str) -> dict[str, Any]:
    heatmap = pooled_distances(analysis, shown)
    centre = shown.start + (heatmap.pool + 1) / 2
    cell = "Sentences" if heatmap.pool == 1 else f"Blocks of {heatmap.pool} sentences around"
    return {
        "type": "heatmap",
        "z": heatmap.distances,
        "x0": centre,
        "dx": heatmap.pool,
        "y0": centre,
        "dy": heatmap.pool,
        "yaxis": "y2",
        "zmin": heatmap.limits[0],
        "zmax": heatmap.limits[1],
        "colorscale": list(SCALE),
        "colorbar": {
            "title": _title("Distance", ink) | {"side": "right"},
            "tickfont": {"color": ink},
            "thickness": 10,
            "y": 0.66,
            "len": 0.68,
        },
        "hoverongaps": False,
        "hovertemplate": cell + " %{x:.0f} and %{y:.0f}<br>Distance %{z:.2f}<extra></extra>",
    }


def _lines(name: str, sentences: list[int], shown: range, line: dict[str, Any]) -> dict[str, Any]:
    """One trace for all borders: a shape for each would take seconds when there are hundreds."""
    edges = np.array([sentence + 0.5 for sentence in sentences if sentence in shown], np.float32)
    low, high, gap = (np.full_like(edges, value) for value in (shown.start + 0.5, shown.stop + 0.5, np.nan))
    return {
        "type": "scatter",
        "name": name,
        "mode": "lines",
        "x": np.column_stack([edges, edges, gap, low, high, gap]).ravel(),
        "y": np.column_stack([low, high, gap, edges, edges, gap]).ravel(),
        "yaxis": "y2",
        "line": line,
        "hoverinfo": "skip",
    }


def _markers(
    name: str, analysis: Analysis, verdict: Verdict, sentences: np.ndarray, marker: dict[str, Any]
) -> dict[str, Any]:
    hovers = []
    for index in sentences:
        text = " ".join(analysis.sentence(index).split())
        hovers.append(escape(text[:_HOVER_CHARACTERS], quote=False) + "…" * (len(text) > _HOVER_CHARACTERS))
    return {
        "type": "scatter",
        "name": name,
        "mode": "markers",
        "x": sentences + 1,
        "y": verdict.statistic[sentences],
        "customdata": [[index] for index in sentences.tolist()],
        "text": hovers,
        "marker": marker,
        "hovertemplate": "Sentence %{x}: %{y:.2f}<br>%{text}<extra></extra>",
    }


def _statistic(analysis: Analysis, verdict: Verdict, shown: range, ink: str) -> list[dict[str, Any]]:
    indices = np.arange(shown.start, shown.stop)
    compared = indices[~np.isnan(verdict.statistic[indices])]
    flagged, others = compared[verdict.flagged[compared]], compared[~verdict.flagged[compared]]
    if len(flagged) > _MOST_MARKERS:
        flagged = flagged[np.linspace(0, len(flagged) - 1, _MOST_MARKERS).astype(int)]
    if len(others) > _MOST_MARKERS:
        others = others[:0]
    line = {"type": "scatter", "mode": "lines", "hoverinfo": "skip"}
    curve = {"x": compared + 1, "y": verdict.statistic[compared], "line": {"color": STATISTIC, "width": 1}}
    level = {"x": [shown.start + 0.5, shown.stop + 0.5], "y": [verdict.threshold] * 2}
    return [
        line | curve | {"showlegend": False},
        line | level | {"name": "Threshold", "line": {"color": ink, "width": 1.5, "dash": "dash"}},
        _markers("Sentence", analysis, verdict, others, {"color": STATISTIC, "size": 5}),
        _markers("Flagged", analysis, verdict, flagged, {"color": BORDER, "size": 9, "symbol": "diamond"}),
    ]


def numbered_borders(verdict: Verdict, shown: range) -> list[tuple[int, int]]:
    """The number and sentence of each border that has room for its number."""
    numbered: list[tuple[int, int]] = []
    free_from = float(shown.start)
    for number, sentence in enumerate(verdict.border_sentences, 1):
        if free_from <= sentence < shown.stop:
            numbered.append((number, sentence))
            free_from = sentence + len(shown) * len(str(number + 1)) / _DIGITS_ACROSS
    return numbered


def _numbers(verdict: Verdict, shown: range, ink: str) -> list[dict[str, Any]]:
    above = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False, "font": {"color": ink}}
    return [
        above | {"x": sentence + 0.5, "text": str(number)}
        for number, sentence in numbered_borders(verdict, shown)
    ]


def breach_figure(
    analysis: Analysis,
    verdict: Verdict,
    *,
    window: tuple[int, int] | None = None,
    true_borders: Sequence[int] = (),
    dark: bool = False,
) -> go.Figure:
    """The axis counts sentences from 1; `window` and each marker's `customdata[0]` count from 0."""
    shown = sentence_range(analysis, window)
    ink, paper = ("#e6e6e6", "#0e1117") if dark else ("#262730", "#ffffff")
    truth = sentences_at(analysis, true_borders)
    traces = [
        _heatmap(analysis, shown, ink),
        _lines("Border", verdict.border_sentences, shown, {"color": BORDER, "width": 2}),
        _lines("True border", truth, shown, {"color": TRUE_BORDER, "width": 3, "dash": "dot"}),
        *_statistic(analysis, verdict, shown, ink),
    ]
    extent = [shown.start + 0.5, max(shown.stop, shown.start + 1) + 0.5]
    # Streamlit's theme would grey an axis's text unless the axis has its own colour.
    axis = {"zeroline": False, "showgrid": False, "automargin": True, "tickfont": {"color": ink}}
    layout = {
        "template": "none",
        "height": 640,
        "margin": {"l": 60, "r": 10, "t": 28, "b": 80},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"color": ink},
        "hoverlabel": {"bgcolor": paper, "font": {"color": ink}},
        "hovermode": "closest",
        "legend": {"orientation": "h", "x": 0, "y": -0.12, "yanchor": "top", "font": {"color": ink}},
        "xaxis": axis | {"title": _title("Sentence", ink), "range": extent},
        "yaxis": axis | {"title": _title(analysis.lens.statistic, ink), "domain": [0, 0.28]},
        "yaxis2": axis | {"title": _title("Sentence", ink), "domain": [0.32, 1], "range": extent[::-1]},
        "shapes": [_LEFT_OUT],
        "annotations": _numbers(verdict, shown, ink),
    }
    return go.Figure(traces, layout).update_layout(yaxis_showgrid=True, yaxis_gridcolor=_GRID)
