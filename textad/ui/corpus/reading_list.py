"""The ranked texts, a page at a time."""

import math
import time

import numpy as np
import streamlit as st

from textad.ui import literal
from textad.ui.browser import run_script
from textad.ui.corpus.closer_look import closer_look
from textad.ui.corpus.filters import filters
from textad.ui.corpus.findings import finding_in_full
from textad.ui.corpus.looking import more_like_button
from textad.ui.corpus.marking import bulk_mark_buttons, label_buttons, mark_buttons
from textad.ui.corpus.page import CorpusPage
from textad.ui.corpus.ranking_controls import ranking_controls
from textad.views.corpus_html import text_card
from textad.wording import counted

PAGE_SIZE = 10
NO_MATCH = "No text matches. Clear the search or a filter, above the tabs."


def _turn(page: CorpusPage, number: int) -> None:
    page.state.change(page=number, row=None)
    st.session_state["page turned"] = time.time()


def cards(page: CorpusPage) -> None:
    """A page of the list, beside the detail of one text."""
    state, rows = page.state, page.review.listed
    if not len(rows):
        literal.notice(NO_MATCH)
        return
    pages = math.ceil(len(rows) / PAGE_SIZE)
    number = min(max(page.view.page, 0), pages - 1)
    on_page = rows[number * PAGE_SIZE : (number + 1) * PAGE_SIZE].tolist()
    listed, detail = st.columns([3, 2], gap="medium")
    with listed.container(key="text-list"):
        # Buttons are keyed by row, so a click that arrives late can't mark the text that has moved up.
        for row in on_page:
            with st.container(border=True, gap="xsmall"):
                st.html(text_card(page.review, row, explained=not page.view.normal_first))
                with st.container(horizontal=True, gap="xsmall"):
                    mark_buttons(page, row)
                    label_buttons(page, row)
                    more_like_button(page, "More like this", f"row {row + 1:,}", [row], str(row))
                    state.button(
                        "Look closer",
                        {"row": row},
                        key=f"closer {row}",
                        type="tertiary",
                        size="small",
                        icon=":material/zoom_in:",
                    )
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, target in (("Previous", number - 1), ("Next", number + 1)):
                st.button(label, on_click=_turn, args=(page, target), disabled=not 0 <= target < pages)
            st.caption(f"Page {number + 1:,} of {pages:,}")
        if turn := st.session_state.pop("page turned", None):
            run_script("scroll.js", turn=turn)
    with detail:
        closer_look(page, on_page[0])


def count_and_bulk_marks(page: CorpusPage) -> None:
    review = page.review
    st.caption(
        f"{counted(int(review.shown.sum()), 'text')} shown · {len(review.marks):,} marked", width="content"
    )
    if len(review.listed) and (review.shown != page.result.analysed).any():
        bulk_mark_buttons(page, np.flatnonzero(review.shown), "shown", "All shown: ")


def show(page: CorpusPage) -> None:
    state, view, review = page.state, page.view, page.review
    with st.container():
        if review.finding:
            finding_in_full(page, review.finding)
    ranking_controls(page)
    filters(page)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        state.segments(
            "Order",
            "normal_first",
            {False: "Most unusual", True: "Most normal"},
            label_visibility="collapsed",
        )
        count_and_bulk_marks(page)
    if not view.normal_first and not review.flagged.any() and (review.shown == page.result.analysed).all():
        literal.notice("Nothing is above the threshold. These are the most unusual texts all the same.")
    cards(page)
