"""The map of a corpus."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from textad.anomaly.ranking.blend import sample
from textad.views.figures import figure, plain
from textad.views.palette import MUTED, SERIES, series_colour
from textad.views.review import Review

MOST_POINTS, MOST_FLAGGED = 3_000, 1_000


def mapped_rows(review: Review, ordered: np.ndarray) -> np.ndarray:
    """The top of the flagged rows and a sample of the rest: a browser can't follow a slider with more."""
    ordered = ordered[np.isfinite(review.scores[ordered])]
    flagged = ordered[review.flagged[ordered]][:MOST_FLAGGED]
    others = np.setdiff1d(ordered, flagged, assume_unique=True)
    return np.concatenate([sample(np.sort(others), MOST_POINTS - len(flagged), 0), flagged])


def _points(review: Review, rows: np.ndarray, name: str, **marker: object) -> go.Scattergl:
    flagged, places = review.flagged[rows], review.result.places[rows]
    return go.Scattergl(
        x=places[:, 0],
        y=places[:, 1],
        mode="markers",
        name=name,
        customdata=rows[:, None].tolist(),
        hovertext=[plain(review.result.corpus.texts[row], 90) for row in rows],
        hoverinfo="text",
        marker={
            "symbol": np.where(flagged, 4, 0),
            "size": np.where(flagged, 11, 6),
            "opacity": 0.8,
            **marker,
        },
    )


def corpus_map(
    review: Review, rows: np.ndarray, values: np.ndarray, names: Sequence[str] | None
) -> go.Figure:
    """Coloured by `values`: numbers, or with `names` positions in it. Flagged texts are crosses."""
    if names is None:
        traces = [_points(review, rows, "", color=values[rows], colorscale="Viridis", showscale=True)]
    else:
        counts = np.bincount(values[rows], minlength=len(names))
        named = np.arange(len(names)) if len(names) <= len(SERIES) else np.argsort(-counts)[: len(SERIES)]
        traces = [
            _points(
                review,
                rows[values[rows] == value],
                plain(names[value], 36) or "(empty)",
                color=series_colour(at),
            )
            for at, value in enumerate(named)
            if counts[value]
        ]
        if len(rest := rows[~np.isin(values[rows], named)]):
            traces.append(_points(review, rest, "(others)", color=MUTED))
    hidden = {"visible": False}
    legend = {"itemsizing": "constant"}
    return figure(
        traces, 520, xaxis=hidden, yaxis=hidden, dragmode="lasso", showlegend=names is not None, legend=legend
    )


def inside(places: np.ndarray, shapes: Sequence[dict[str, list[float]]]) -> np.ndarray:
    """Which places lie in any of Plotly's lassos or boxes."""
    x, y = places.T
    found = np.zeros(len(places), bool)
    for shape in shapes:
        xs, ys = np.array(shape["x"]), np.array(shape["y"])
        near = np.flatnonzero((x >= xs.min()) & (x <= xs.max()) & (y >= ys.min()) & (y <= ys.max()))
        # A box has two corners. For a lasso, count the edges crossed on the way out to the right.
        odd = np.full(len(near), len(xs) == 2)
        for x1, y1, x2, y2 in zip(xs, ys, np.roll(xs, 1), np.roll(ys, 1), strict=True) if len(xs) > 2 else ():
            if y1 != y2:
                odd ^= ((y1 > y[near]) != (y2 > y[near])) & (
                    x[near] < x1 + (y[near] - y1) * (x2 - x1) / (y2 - y1)
                )
        found[near[odd]] = True
    return found
