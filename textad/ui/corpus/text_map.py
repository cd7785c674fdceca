"""The map, where a click or a lasso selects texts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from textad.anomaly.review.outlines import outline
from textad.ui import literal
from textad.ui.corpus.filters import filters
from textad.ui.corpus.page import CorpusPage
from textad.ui.corpus.reading_list import NO_MATCH, cards, count_and_bulk_marks
from textad.views.corpus_map import corpus_map, mapped_rows

MOST_PICKED = 100


@dataclass
class _Chart:
    """Streamlit starts a changed figure afresh, without its zoom. So one is kept while it still tells the truth."""

    key: str
    figure: go.Figure
    content: tuple[object, ...]
    selection: tuple[object, ...]


def _select(page: CorpusPage, chart: _Chart) -> None:
    selection = st.session_state[chart.key].selection
    outlines = tuple(outline(shape["x"], shape["y"]) for shape in (*selection.lasso, *selection.box))
    points = [] if outlines else selection.points[:MOST_PICKED]
    picked = tuple(int(row) for point in points for row in point.get("customdata", ()))
    chart.selection = (outlines, picked)
    page.state.change(outlines=outlines, picked=picked)


def _chart(page: CorpusPage, rows: np.ndarray) -> _Chart:
    review, view = page.review, page.view
    scores = review.scores[rows].tobytes()
    content = (
        page.result.run.id,
        rows.tobytes(),
        review.flagged[rows].tobytes(),
        scores,
        view.colour,
        view.finding,
        [(theme.name, len(theme.rows)) for theme in review.themes.themes],
    )
    selection = (view.outlines, view.picked)
    chart: _Chart | None = st.session_state.get("map")
    if (
        not chart
        or chart.key not in st.session_state
        or (chart.content, chart.selection) != (content, selection)
    ):
        count = st.session_state["maps drawn"] = st.session_state.get("maps drawn", 0) + 1
        chart = st.session_state["map"] = _Chart(f"map-{count}", corpus_map(review, rows), content, selection)
    return chart


def show(page: CorpusPage) -> None:
    review = page.review
    filters(page)
    rows = mapped_rows(review)
    if not len(rows):
        literal.notice(NO_MATCH)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        labels: dict[Any, str] = {"theme": "Theme", "score": "Score"}
        labels |= {at: f"Column: {name}" for at, name in page.result.other_columns.items()}
        if not review.finding:
            page.state.choice("Colour by", "colour", labels, width=320)
        sampled = len(rows) < len(
            review.once_each(np.flatnonzero(review.filtered & np.isfinite(review.scores)))
        )
        st.caption(
            "Similar texts lie close together, and crosses are flagged. Click one, or draw round several."
            + f" It shows {len(rows):,} of them; a lasso takes in the others too." * sampled
        )
    chart = _chart(page, rows)
    literal.chart(chart.figure, chart.key, on_select=lambda: _select(page, chart))
    if review.selected is not None or review.finding:
        with st.container(horizontal=True, vertical_alignment="center"):
            count_and_bulk_marks(page)
        cards(page)
