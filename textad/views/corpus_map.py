"""The map of a corpus."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from textad.anomaly.review.review import Review
from textad.anomaly.sampling import sample
from textad.views.figures import figure, legend_below, plain
from textad.views.palette import FLAGGED, MUTED, SERIES, series_colour

MOST_POINTS, MOST_FLAGGED = 3_000, 1_000
_CIRCLE, _CROSS = 0, 4  # Plotly's numbers for the symbols
_ON_WHITE = {"bgcolor": "#FFFFFF", "font": {"color": "#1D2530", "size": 13}}  # legible in either theme
_TOOLS = {"Select": "lasso", "Zoom in": "zoom", "Move": "pan"}


def mapped_rows(review: Review) -> np.ndarray:
    """The top of the flagged rows or of a finding, and a sample of the rest: a browser can't follow more."""
    ordered = review.order(review.filtered & np.isfinite(review.scores))
    leading = ordered[(review.in_finding if review.finding else review.flagged)[ordered]][:MOST_FLAGGED]
    others = np.setdiff1d(ordered, leading, assume_unique=True)
    return np.concatenate([sample(np.sort(others), MOST_POINTS - len(leading), 0), leading])


def _points(review: Review, rows: np.ndarray, name: str, **marker: object) -> go.Scattergl:
    flagged, (x, y) = review.flagged[rows], review.result.places[rows].T
    shape = {"symbol": np.where(flagged, _CROSS, _CIRCLE), "size": np.where(flagged, 11, 6), "opacity": 0.8}
    return go.Scattergl(
        x=x,
        y=y,
        mode="markers",
        name=name,
        showlegend=bool(name),
        customdata=rows[:, None].tolist(),
        hovertext=[plain(review.result.corpus.texts[row], 90) for row in rows],
        hoverinfo="text",
        marker=shape | {"line": {"width": 0}} | marker,
    )


def _by_name(review: Review, rows: np.ndarray, codes: np.ndarray, names: Sequence[str]) -> list[go.Scattergl]:
    counts = np.bincount(codes[rows], minlength=len(names))
    named = np.arange(len(names)) if len(names) <= len(SERIES) else np.argsort(-counts)[: len(SERIES)]
    traces = [
        _points(
            review, rows[codes[rows] == code], plain(names[code], 36) or "(empty)", color=series_colour(at)
        )
        for at, code in enumerate(named)
        if counts[code]
    ]
    if len(rest := rows[~np.isin(codes[rows], named)]):
        traces.append(_points(review, rest, "(others)", color=MUTED))
    return traces


def _by_theme(review: Review, rows: np.ndarray) -> list[go.Scattergl]:
    """The colours repeat, so each theme's name stands on the map."""
    themes = review.themes.of_row[rows]
    colours = np.where(themes < 0, -1, themes % len(SERIES))
    return [
        _points(review, rows[colours == at], "", color=MUTED if at < 0 else series_colour(at))
        for at in np.unique(colours).tolist()
    ]


def _theme_labels(review: Review, length: int, size: int) -> list[dict[str, Any]]:
    """Largest first. Each stands at the text nearest to its theme's middle, not in a gap between its parts."""
    labels = []
    for theme in review.themes.themes:
        places = review.result.places[theme.rows[:: len(theme.rows) // MOST_FLAGGED + 1]]
        x, y = places[np.abs(places - np.median(places, axis=0)).sum(axis=1).argmin()].tolist()
        label = {"x": x, "y": y, "text": plain(theme.name, length), "showarrow": False, "opacity": 0.88}
        label["yshift"] = size  # or it would hide a tight theme
        labels.append(label | _ON_WHITE | {"font": {"color": "#1D2530", "size": size}})
    return labels


def _traces(review: Review, rows: np.ndarray) -> list[go.Scattergl]:
    result, colour = review.result, review.view.colour
    if review.finding:
        found = review.in_finding[rows]
        return [
            _points(review, rows[~found], "The other texts", color=MUTED, opacity=0.35),
            _points(review, rows[found], plain(review.finding.title, 60), color=FLAGGED, size=11),
        ]
    if colour == "theme":
        return _by_theme(review, rows)
    numbers = review.scores
    if colour != "score":
        column = result.column(colour)
        if column.numbers is None or len(column.values) <= len(SERIES):
            return _by_name(review, rows, column.codes, column.values)
        numbers = column.numbers
    return [_points(review, rows, "", color=numbers[rows], colorscale="Viridis", showscale=True)]


def _tools() -> list[dict[str, Any]]:
    """Named buttons that act in the browser, so that a change of tool keeps the zoom."""
    place = {
        "type": "buttons",
        "direction": "right",
        "y": 1,
        "yanchor": "bottom",
        "pad": {"b": 6},
    } | _ON_WHITE
    modes = [
        {"label": label, "method": "relayout", "args": ["dragmode", mode]} for label, mode in _TOOLS.items()
    ]
    whole = {
        "label": "Zoom out",
        "method": "relayout",
        "args": [{"xaxis.autorange": True, "yaxis.autorange": True}],
    }
    return [
        place | {"buttons": modes, "x": 0, "xanchor": "left"},
        place | {"buttons": [whole], "x": 1, "xanchor": "right", "showactive": False},
    ]


def small_map(review: Review, rows: np.ndarray) -> go.Figure:
    hidden = {"visible": False, "fixedrange": True}
    drawn = figure(
        _by_theme(review, rows), 400, xaxis=hidden, yaxis=hidden, annotations=_theme_labels(review, 22, 11)
    )
    return drawn.for_each_trace(lambda trace: trace.update(marker_size=0.7 * np.asarray(trace.marker.size)))


def corpus_map(review: Review, rows: np.ndarray) -> go.Figure:
    """Flagged texts are crosses."""
    drawn = [
        {"type": "path", "path": f"M{'L'.join(f'{x},{y}' for x, y in corners)}Z", "line": {"color": FLAGGED}}
        for corners in review.view.outlines
    ]
    hidden = {"visible": False}
    return figure(
        _traces(review, rows),
        560,
        xaxis=hidden,
        yaxis=hidden,
        dragmode="lasso",
        margin={"l": 4, "r": 4, "t": 44, "b": 4},
        annotations=_theme_labels(review, 30, 13),
        selections=drawn,
        updatemenus=_tools(),
        **legend_below(),
    )
