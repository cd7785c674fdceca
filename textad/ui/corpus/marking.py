"""The buttons that mark texts."""

import numpy as np
import streamlit as st

from textad.anomaly.review.feedback import FINE, PROBLEM
from textad.runs.marks import set_marks
from textad.ui.navigation import showing_errors
from textad.views.review import Review

_ICONS = {PROBLEM: ":material/report:", FINE: ":material/check:"}


def _mark(review: Review, rows: np.ndarray | list[int], mark: str | None) -> None:
    with showing_errors():
        set_marks(review.result.run, review.with_duplicates(rows), mark)


def mark_buttons(review: Review, rows: np.ndarray | list[int], key: str, prefix: str = "") -> None:
    """A mark covers a text's duplicates too. Pressing the mark that the rows have takes it off."""
    for mark, icon in _ICONS.items():
        has_it = len(rows) <= len(review.marks) and all(review.marks.get(int(row)) == mark for row in rows)
        st.button(
            prefix + mark if prefix else mark.capitalize(),
            key=f"{mark} {key}",
            icon=icon,
            size="small",
            type="primary" if has_it else "secondary",
            on_click=_mark,
            args=(review, rows, None if has_it else mark),
        )
