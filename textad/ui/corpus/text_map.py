"""The map, where a click or a lasso selects texts."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from textad.ui import literal
from textad.ui.corpus.marking import mark_buttons
from textad.ui.corpus.reading_list import cards
from textad.ui.memory import Memory
from textad.views.corpus_map import corpus_map, inside, mapped_rows
from textad.views.palette import SERIES
from textad.views.review import Lookup, Review


def _colours(review: Review, lookup: Lookup, memory: Memory) -> tuple[np.ndarray, Sequence[str] | None]:
    result = review.result
    others = [name for name in result.corpus.table.columns if name not in result.corpus.text_columns]
    labels = ["Theme", "Score", *(f"Column: {name}" for name in others)]
    chosen = memory.widget(
        "colour", 0, st.selectbox, "Colour by", range(len(labels)), format_func=labels.__getitem__, width=320
    )
    if chosen == 0:
        return result.scored.contexts, [theme.name for theme in result.model.themes]
    if chosen == 1:
        return review.scores, None
    column = lookup.column(others[chosen - 2])
    if column.numbers is not None and len(column.values) > len(SERIES):
        return column.numbers, None
    return column.codes, column.values


def _figure(
    review: Review, rows: np.ndarray, values: np.ndarray, names: Sequence[str] | None, memory: Memory
) -> go.Figure:
    """A lasso or a mark reruns the tab, but leaves the figure as it is."""
    drawn = (rows.tobytes(), values[rows].tobytes(), review.flagged[rows].tobytes(), names)
    last = memory.values.get("drawn map")
    if last is None or last[0] != drawn:
        last = memory.values["drawn map"] = (drawn, corpus_map(review, rows, values, names))
    return last[1]


def show(review: Review, shown: np.ndarray, lookup: Lookup, memory: Memory) -> None:
    ordered = review.order(shown)
    rows = mapped_rows(review, ordered)
    if not len(rows):
        literal.notice("No text matches. Clear the search or a filter.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        values, names = _colours(review, lookup, memory)
        sampled = f" It shows {len(rows):,} of them; a lasso takes in the others too." * (
            len(rows) < len(ordered)
        )
        st.caption(
            f"Similar texts lie close together, and crosses are flagged. Click one, or draw round several.{sampled}"
        )
    config = {"displaylogo": False, "modeBarButtonsToRemove": ["toImage", "autoScale2d"]}
    selection = literal.chart(
        _figure(review, rows, values, names, memory), memory.key("map"), on_select="rerun", config=config
    ).selection
    selected = inside(review.result.places, [*selection.lasso, *selection.box])
    selected[[point["customdata"][0] for point in selection.points if "customdata" in point]] = True
    if len(chosen := review.order(selected & shown)):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"{len(chosen):,} selected", width="content")
            mark_buttons(review, chosen, "selected", "All selected: ")
        cards(review, chosen, memory)
