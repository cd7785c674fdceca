"""The training loss, while it grows and afterwards."""

from collections.abc import Sequence

import streamlit as st

from textad.views.palette import ACCENT


def show_loss_curve(losses: Sequence[float]) -> None:
    # Not Plotly: Streamlit rebuilds a Plotly chart whenever its data changes, so a growing one blinks.
    curve = {
        "mark": {"type": "line", "color": ACCENT},
        "encoding": {
            "x": {
                "field": "step",
                "type": "quantitative",
                "scale": {"nice": False},
                "axis": {"title": "Training", "labels": False, "grid": False},
            },
            "y": {"field": "loss", "type": "quantitative", "title": "Loss", "scale": {"zero": False}},
            "tooltip": {"field": "loss", "type": "quantitative", "format": ".4f"},
        },
    }
    st.vega_lite_chart({"step": range(len(losses)), "loss": list(losses)}, curve, height=200)
