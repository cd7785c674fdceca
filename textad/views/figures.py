"""What all Plotly figures share."""

import html
from typing import Any

import plotly.graph_objects as go

from textad.wording import one_line


def plain(text: str, limit: int = 80) -> str:
    """User text for a tick, legend or hover, where Plotly would interpret tags."""
    return html.escape(one_line(text, limit), quote=False)


def figure(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    base = {
        "height": height,
        "margin": {"l": 4, "r": 4, "t": 8, "b": 4},
        "showlegend": False,
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "dragmode": False,
    }
    return go.Figure(traces, base | layout)


def legend_above() -> dict[str, Any]:
    return {"showlegend": True, "legend": {"orientation": "h", "y": 1.0, "yanchor": "bottom", "x": 0}}


def legend_below() -> dict[str, Any]:
    place = {"orientation": "h", "y": 0, "yanchor": "top", "x": 0, "itemsizing": "constant"}
    return {"showlegend": True, "legend": place}
