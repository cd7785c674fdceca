"""One text in detail."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from textad.anomaly.review.view import ODD_WORDS
from textad.anomaly.scored import Scored
from textad.errors import TextadError
from textad.text.words import Span
from textad.ui import literal
from textad.ui.corpus.encoding import highlights_of
from textad.ui.corpus.page import CorpusPage
from textad.views.corpus_bars import distance_bars
from textad.views.corpus_html import LONGEST_SHOWN, attention_text, chips, nearest_html, other_cells, row_text


def explanation(
    page: CorpusPage, scored: Scored, row: int, text: str, marked: Callable[[list[Span]], str]
) -> None:
    """`marked` gives the text as HTML, with some words marked."""
    model, context = page.result.model, page.view.highlight
    if not scored.has_score[row]:
        literal.line(text[:2000])
        st.caption("This text has no score: it has no words, or was set aside.")
        return
    labels = {number: f"Attention of theme {name}" for number, name in enumerate(page.review.context_names)}
    page.state.choice("Highlight", "highlight", {ODD_WORDS: "The words that make it unusual"} | labels)
    remark = f"Only the first {LONGEST_SHOWN:,} characters are shown." * (len(text) > LONGEST_SHOWN)
    with st.container():  # so that the spinner moves nothing that follows
        try:
            highlights = highlights_of(page.result, scored, row, text[:LONGEST_SHOWN])
        except TextadError as error:
            highlights = scored.highlights(row)
            remark = f"Only the words that were read for the score are highlighted. {error}"
    body = marked(highlights.odd_spans) if context == ODD_WORDS else attention_text(text, highlights, context)
    st.html(f'<div class="ta-whole">{body}</div>')
    if remark:
        literal.notice(remark, "info")
    if nearest := nearest_html(model, scored, row, 3, 200):
        st.html(f'<div class="ta-strong">Nearest normal texts</div>{nearest}')
    bars = distance_bars(scored.scores.distances[row], model.themes, page.review.context_names)
    st.html(f'<div class="ta-strong">Distance to the nearest themes</div>{bars}')


def closer_look(page: CorpusPage, first: int) -> None:
    """Beside the list. On a narrow screen, app.css lays a chosen text over the list instead."""
    result, chosen = page.result, page.view.row
    row, number = (first, None) if chosen is None else (chosen, chosen + 1)
    with st.container(border=True, key="detail"):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            st.number_input(
                "Look closer at row",
                1,
                len(result.scored),
                number,
                placeholder=f"{first + 1}, the first in the list",
                **page.state.bound("row", number, lambda new: {"row": None if new is None else new - 1}),
            )
            if chosen is not None:
                page.state.button("Close", {"row": None}, key="close-detail", icon=":material/close:")
        st.html(chips(page.review, row))
        explanation(page, result.scored, row, result.corpus.texts[row], partial(row_text, result, row))
        if cells := other_cells(result, row, list(result.other_columns)):
            st.html(cells)
