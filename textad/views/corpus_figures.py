"""Charts of a corpus run."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from textad.anomaly.cvdd.themes import Theme
from textad.views.figures import figure, legend_above, plain
from textad.views.palette import ACCENT, MUTED, series_colour
from textad.wording import counted

_NAMES = {"type": "category", "autorange": "reversed", "automargin": True}


def top_words_chart(theme: Theme, number: int) -> go.Figure:
    bars = go.Bar(
        x=theme.weights,
        y=[plain(word, 24) for word in theme.words],
        orientation="h",
        marker_color=series_colour(number),
        hovertemplate="%{y}: weight %{x:.1f}<extra></extra>",
    )
    return figure([bars], 270, xaxis={"visible": False}, yaxis=_NAMES | {"dtick": 1})


def _move(points: int) -> str:
    return f"{'up' if points > 0 else 'down'} {counted(abs(points), 'point')}" if points else "no change"


def shares_chart(themes: Sequence[Theme], shares: np.ndarray) -> go.Figure:
    """How the themes' shares moved from the reference to a new batch."""
    names = [plain(theme.name, 40) for theme in themes]
    before = np.array([theme.share for theme in themes])
    moves = [
        f"{now:.0%} ({_move(round(100 * now) - round(100 * then))})"
        for now, then in zip(shares, before, strict=True)
    ]
    common = {
        "y": names,
        "orientation": "h",
        "hoverinfo": "skip",
        "textposition": "outside",
        "cliponaxis": False,
    }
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
    return figure(
        bars,
        80 + 48 * len(themes),
        xaxis={"visible": False, "range": [0, 1.5 * max(*shares, *before)]},
        yaxis=_NAMES,
        **legend_above(),
    )
