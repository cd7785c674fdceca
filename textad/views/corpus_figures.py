"""Charts of a corpus run."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from textad.anomaly.themes import Theme
from textad.views.figures import figure, legend_above, plain
from textad.views.palette import ACCENT, FLAGGED, MUTED, series_colour

BINS = 60
_NAMES = {"type": "category", "autorange": "reversed", "automargin": True}


def score_histogram(scores: np.ndarray, threshold: float) -> go.Figure:
    finite = scores[np.isfinite(scores)]
    low, high = float(finite.min(initial=threshold)), float(finite.max(initial=threshold))
    width = max(high - low, 1e-3) / BINS
    # The threshold is a bin edge, so that no bar is part flagged.
    edges = threshold + width * np.arange(
        np.floor((low - threshold) / width) - 1, (high - threshold) / width + 2
    )
    counts, centres = np.histogram(finite, edges)[0], edges[:-1] + width / 2
    bars = go.Bar(
        x=centres,
        y=np.sqrt(counts),  # keeps the few flagged texts visible beside the many
        customdata=counts,
        marker_color=np.where(centres > threshold, FLAGGED, ACCENT).tolist(),
        hovertemplate="%{customdata:,} texts near %{x:.2f}<extra></extra>",
    )
    ticks = [tick for tick in 10 ** np.arange(7) if counts.max() / 100 <= tick <= counts.max()]
    line = {"type": "line", "x0": threshold, "x1": threshold, "yref": "paper", "y0": 0, "y1": 1}
    label = {"x": threshold, "yref": "paper", "y": 1, "xanchor": "left", "yanchor": "top", "showarrow": False}
    return figure(
        [bars],
        150,
        bargap=0.08,
        xaxis={"title": {"text": "Score (higher is more unusual)", "standoff": 4}, "zeroline": False},
        yaxis={"title": "Texts", "tickvals": np.sqrt(ticks), "ticktext": [f"{tick:,}" for tick in ticks]},
        shapes=[line | {"line": {"color": FLAGGED, "dash": "dash", "width": 2}}],
        annotations=[
            label | {"text": f" {(finite > threshold).sum():,} flagged →", "font": {"color": FLAGGED}}
        ],
    )


def top_words_chart(theme: Theme, number: int) -> go.Figure:
    bars = go.Bar(
        x=theme.weights,
        y=[plain(word, 24) for word in theme.words],
        orientation="h",
        marker_color=series_colour(number),
        hovertemplate="%{y}: weight %{x:.1f}<extra></extra>",
    )
    return figure([bars], 270, xaxis={"visible": False}, yaxis=_NAMES | {"dtick": 1})


def shares_chart(themes: Sequence[Theme], shares: np.ndarray) -> go.Figure:
    """How the themes' shares moved from the reference to a new batch."""
    names = [plain(theme.name, 40) for theme in themes]
    before = np.array([theme.share for theme in themes])
    moves = [
        f"{now:.0%} ({100 * (now - then):+.0f} points)" for now, then in zip(shares, before, strict=True)
    ]
    common = {"y": names, "orientation": "h", "hoverinfo": "skip"}
    bars = [
        go.Bar(
            x=before,
            name="reference",
            marker_color=MUTED,
            text=[f"{share:.0%}" for share in before],
            **common,
        ),
        go.Bar(x=shares, name="this batch", marker_color=ACCENT, text=moves, **common),
    ]
    return figure(bars, 80 + 48 * len(themes), xaxis={"tickformat": ".0%"}, yaxis=_NAMES, **legend_above())


def loss_curve(losses: Sequence[float]) -> go.Figure:
    line = go.Scatter(
        y=list(losses), mode="lines", line_color=ACCENT, hovertemplate="%{y:.4f}<extra></extra>"
    )
    return figure([line], 200, xaxis={"title": "Training", "showticklabels": False}, yaxis={"title": "Loss"})
