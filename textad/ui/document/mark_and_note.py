"""The teacher's mark and note on one file of a class."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from textad.store.class_review import set_mark, set_note
from textad.store.document_runs import DocumentRun
from textad.ui.document.page import DocumentPage
from textad.ui.navigation import showing_errors

TEACHER_MARKS = ("follow up", "fine")
LONGEST_NOTE = 2_000


def _saving(
    page: DocumentPage, number: int, save: Callable[[DocumentRun, int, str], None], value: str
) -> dict[str, Any]:
    # The key changes with the value, so that the widget is drawn anew when another tab has changed it.
    key = f"{save.__name__} {page.result.run.id} {number} {abs(hash(value))}"

    def changed() -> None:
        page.state.change()
        with showing_errors():
            save(page.result, number, st.session_state[key] or "")

    return {"key": key, "on_change": changed, "label_visibility": "collapsed"}


def mark_choice(page: DocumentPage, number: int, mark: str) -> None:
    default = mark if mark in TEACHER_MARKS else None
    saving = _saving(page, number, set_mark, mark)
    st.segmented_control("Your mark", TEACHER_MARKS, default=default, format_func=str.capitalize, **saving)


def note_field(page: DocumentPage, number: int, note: str) -> None:
    st.text_input(
        "Your note", note, LONGEST_NOTE, placeholder="Your note", **_saving(page, number, set_note, note)
    )
