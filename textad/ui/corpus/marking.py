"""The buttons that mark texts, and the bar that confirms or undoes a change of many marks."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from textad.anomaly.review.feedback import FINE, PROBLEM
from textad.runs.marks import Marking, change_marks, read_marks, set_marks
from textad.runs.store import LABELS
from textad.ui import literal
from textad.ui.corpus.page import CorpusPage
from textad.ui.navigation import showing_errors
from textad.wording import counted

_ICONS = {PROBLEM: ":material/report:", FINE: ":material/check:"}


@dataclass(frozen=True)
class _Question:
    """A change of many marks that would replace some, and so waits for an answer."""

    rows: list[int]
    mark: str | None
    replaced: int


def _slot(page: CorpusPage) -> str:
    return f"marking {page.result.run.id}"


def _put(page: CorpusPage, shown: _Question | Marking | None) -> None:
    st.session_state[_slot(page)] = shown
    page.state.change()


def _apply(page: CorpusPage, rows: list[int], mark: str | None, overwrite: bool = True) -> None:
    with showing_errors():
        _put(page, set_marks(page.result.run, rows, mark, overwrite))


def _mark_one(page: CorpusPage, rows: list[int], mark: str | None) -> None:
    page.state.change()
    with showing_errors():
        set_marks(page.result.run, page.review.duplicates_of(rows), mark)


def _mark_many(page: CorpusPage, rows: list[int], mark: str | None) -> None:
    rows = page.review.duplicates_of(rows)
    with showing_errors():
        marks = read_marks(page.result.run)
        if replaced := sum(marks.get(row, mark) != mark for row in rows):
            _put(page, _Question(rows, mark, replaced))
        else:
            _apply(page, rows, mark)


def _undo(page: CorpusPage, marking: Marking) -> None:
    with showing_errors():
        marking.undo()
        _put(page, None)


def mark_buttons(page: CorpusPage, rows: np.ndarray | list[int], key: str, prefix: str = "") -> None:
    """With a `prefix` they mark in bulk. A mark covers duplicates, and pressing it again takes it off."""
    marks = page.review.marks
    for mark, icon in _ICONS.items():
        has_it = len(rows) <= len(marks) and all(marks.get(int(row)) == mark for row in rows)
        st.button(
            prefix + mark if prefix else mark.capitalize(),
            key=f"{mark} {key}",
            icon=icon,
            size="small",
            type="primary" if has_it else "secondary",
            on_click=_mark_many if prefix else _mark_one,
            args=(page, rows, None if has_it else mark),
        )


def _accept(page: CorpusPage, changes: dict[int, str | None]) -> None:
    page.state.change()
    with showing_errors():
        change_marks(page.result.run, lambda now: changes, LABELS)


def accept_button(page: CorpusPage, rows: list[int], key: str, label: str) -> None:
    """For the labels that the texts of `rows` suggest. Pressing it again takes them back."""
    has_it = all(row in page.review.accepted for row in rows)
    st.button(
        label,
        key=f"accept {key}",
        icon=":material/swap_horiz:",
        size="small",
        type="primary" if has_it else "secondary",
        help="It is exported in a column of its own. Your column stays as it is.",
        on_click=_accept,
        args=(page, {row: None if has_it else page.result.likelier[row] for row in rows}),
    )


def _ask(page: CorpusPage, question: _Question) -> None:
    rows, mark, marks = question.rows, question.mark, counted(question.replaced, "mark")
    if mark is None:
        literal.line(f"This would take off {marks}.", "setting")
    else:
        literal.line(
            f"Marking {counted(len(rows), 'text')} as {mark} would change {marks} that you made.", "setting"
        )
        st.button(
            "Keep my marks, mark the rest", type="primary", on_click=_apply, args=(page, rows, mark, False)
        )
    st.button("Change them too" if mark else "Take them off", on_click=_apply, args=(page, rows, mark))
    st.button("Cancel", on_click=_put, args=(page, None))


def marking_bar(page: CorpusPage) -> None:
    """At the foot of the window, so that it shows wherever the button was."""
    if (shown := st.session_state.get(_slot(page))) is None:
        return
    with st.bottom, st.container(horizontal=True, vertical_alignment="center", key="marking-bar"):
        if isinstance(shown, _Question):
            _ask(page, shown)
            return
        texts = counted(len(shown.replaced), "text")
        literal.line(
            f"Marked {texts} as {shown.mark}." if shown.mark else f"Took the mark off {texts}.", "setting"
        )
        st.button("Undo", icon=":material/undo:", on_click=_undo, args=(page, shown))
        st.button("Dismiss", type="tertiary", on_click=_put, args=(page, None))
