"""Flagged texts that resemble each other."""

import numpy as np
import streamlit as st

from textad.anomaly.flag_groups import MOST_TEXTS, group_flagged
from textad.ui import literal
from textad.ui.corpus.marking import mark_buttons
from textad.ui.corpus.reading_list import cards
from textad.ui.memory import Memory
from textad.views.review import Review


def show(review: Review, shown: np.ndarray, memory: Memory) -> None:
    result, flagged = review.result, review.order(shown & review.flagged)
    groups = group_flagged(result.model, result.scored, result.corpus.texts, flagged)
    if not groups:
        literal.notice("No two flagged texts resemble each other. A lower threshold may bring out groups.")
        return
    among = f"the {MOST_TEXTS:,} most unusual" if len(flagged) > MOST_TEXTS else "the flagged"
    st.caption(
        f"Groups among {among} texts: {len(groups):,}. Those that resemble no other are on the Texts tab."
    )
    by_first_row = {int(group.rows[0]): group for group in groups}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        group = by_first_row[
            st.selectbox("Group", list(by_first_row), format_func=lambda row: by_first_row[row].name)
        ]
        mark_buttons(review, group.rows, f"group {group.rows[0]}", "Whole group: ")
    if len(groups) > 1:
        literal.line("Also: " + " · ".join(other.name for other in groups[:9] if other is not group), "small")
    cards(review, group.rows, memory)
