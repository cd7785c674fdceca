"""Charts of a corpus run."""

import plotly.graph_objects as go

from textad.anomaly.review.themes import ListedTheme
from textad.views.figures import figure, plain
from textad.views.palette import series_colour

_NAMES = {"type": "category", "autorange": "reversed", "automargin": True}


def top_words_chart(theme: ListedTheme, number: int) -> go.Figure:
    bars = go.Bar(
        x=list(theme.words.values()),
        y=[plain(word, 24) for word in theme.words],
        orientation="h",
        marker_color=series_colour(number),
        hovertemplate="%{y}: weight %{x:.1f}<extra></extra>",
    )
    return figure([bars], 240, xaxis={"visible": False}, yaxis=_NAMES | {"dtick": 1})
