"""The ranked texts, a page at a time, and one text in detail."""

import math

import numpy as np
import streamlit as st

from textad.anomaly.model import Model
from textad.anomaly.scored import Scored
from textad.ui import literal
from textad.ui.corpus.marking import mark_buttons
from textad.ui.memory import Memory
from textad.views.corpus_bars import distance_bars
from textad.views.corpus_html import attention_text, chips, marked_text, nearest_html, text_card
from textad.views.review import Review

PAGE_SIZE = 10
UNUSUAL, NORMAL = "Most unusual", "Most normal"


def explanation(model: Model, scored: Scored, row: int, text: str, memory: Memory) -> None:
    if scored.contexts[row] < 0:
        literal.line(text[:2000])
        st.caption("This text has no words, so it has no score.")
        return
    labels = {-1: "The words that make it unusual"}
    labels |= {number: f"Attention of theme {theme.name}" for number, theme in enumerate(model.themes)}
    context = memory.widget("highlight", -1, st.selectbox, "Highlight", list(labels), format_func=labels.get)
    body = marked_text(scored, row, text) if context < 0 else attention_text(scored, row, text, context)
    st.html(f'<div class="ta-whole">{body}</div>')
    if scored.cut[row]:
        st.caption("Only the opening of this text was read by the encoder, so only that is highlighted.")
    st.html(f'<div class="ta-strong">Nearest normal texts</div>{nearest_html(model, scored, row, 3, 200)}')
    bars = distance_bars(scored.scores.distances[row], model.themes)
    st.html(f'<div class="ta-strong">Distance to each theme</div>{bars}')


def _detail(review: Review, first: int, memory: Memory) -> None:
    result = review.result
    with st.container(border=True):
        typed = memory.widget(
            "row",
            None,
            st.number_input,
            "Look closer at row",
            1,
            len(review.scores),
            value=None,
            placeholder=f"{first + 1}, the first in the list",
        )
        row = first if typed is None else typed - 1
        st.html(chips(review, row))
        explanation(result.model, result.scored, row, result.corpus.texts[row], memory)
        others = [name for name in result.corpus.table.columns if name not in result.corpus.text_columns]
        literal.notes(f"{name}: {str(result.corpus.table[name].iloc[row])[:200]}" for name in others[:12])


def cards(review: Review, rows: np.ndarray, memory: Memory, explained: bool = True) -> None:
    """Paged cards beside the detail of one. A list that starts with other rows goes back to its first page."""
    pages = math.ceil(len(rows) / PAGE_SIZE)
    identity = (len(rows), rows[:3].tolist())
    if memory.values.get("listing") != identity:
        memory.values |= {"listing": identity, "page": 0}
        memory.set("row", None)
    page = min(memory.values["page"], pages - 1)
    listed, detail = st.columns([3, 2], gap="medium")
    with listed:
        # Buttons are keyed by row, so a click that arrives late can't mark the text that has moved up.
        for row in rows[page * PAGE_SIZE : (page + 1) * PAGE_SIZE].tolist():
            with st.container(border=True, gap="xsmall"):
                st.html(text_card(review, row, explained))
                with st.container(horizontal=True, gap="xsmall"):
                    mark_buttons(review, [row], str(row))
                    st.button(
                        "Look closer",
                        key=f"closer {row}",
                        type="tertiary",
                        size="small",
                        icon=":material/zoom_in:",
                        on_click=memory.set,
                        args=("row", row + 1),
                    )
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, target in (("Previous", page - 1), ("Next", page + 1)):
                st.button(
                    label,
                    disabled=not 0 <= target < pages,
                    on_click=memory.values.update,
                    kwargs={"page": target},
                )
            st.caption(f"Page {page + 1:,} of {pages:,}")
    with detail, st.container(key="detail"):
        _detail(review, int(rows[page * PAGE_SIZE]), memory)


def show(review: Review, shown: np.ndarray, memory: Memory) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        end = memory.widget(
            "end",
            UNUSUAL,
            st.segmented_control,
            "Order",
            (UNUSUAL, NORMAL),
            required=True,
            label_visibility="collapsed",
        )
        learn = memory.widget(
            "learn",
            False,
            st.toggle,
            "Re-rank by my marks",
            disabled=not review.marks,
            help="Unread texts like your real problems move up, and those like the fine ones move down.",
        )
        rows = review.order(shown, normal_first=end == NORMAL, learn=learn)
        st.caption(f"{shown.sum():,} texts shown · {len(review.marks):,} marked", width="content")
        if len(rows) and not shown.all():
            mark_buttons(review, rows, "shown", "All shown: ")
    if not len(rows):
        literal.notice("No text matches. Clear the search or a filter.")
        return
    if end == UNUSUAL and not review.flagged.any():
        literal.notice("Nothing is above the threshold. These are the most unusual texts all the same.")
    cards(review, rows, memory, explained=end == UNUSUAL)
