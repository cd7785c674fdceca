"""The buttons that mark texts, accept labels and set texts aside, and the question before many marks are replaced."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from textad.anomaly.review.analysed import SetAside
from textad.anomaly.review.tags import FINE, PROBLEM
from textad.store.corpus_review import accept_labels, mark_rows, mark_with_duplicates, reviewed
from textad.ui import literal
from textad.ui.browser import once
from textad.ui.corpus.page import CorpusPage
from textad.ui.navigation import showing_errors
from textad.ui.run_status import start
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


def _button(
    page: CorpusPage, label: str, key: str, act: Callable[..., None], *arguments: Any, **options: Any
) -> None:
    def pressed() -> None:
        page.state.change()
        st.session_state[_slot(page)] = None
        with showing_errors():
            act(*arguments)

    st.button(label, key=once(key), on_click=pressed, size="small", **options)


def mark_buttons(page: CorpusPage, row: int) -> None:
    """A mark covers the row's duplicates, and pressing it again takes it off."""
    for mark, icon in _ICONS.items():
        has_it = page.review.marks.get(row) == mark
        style = {"icon": icon, "type": "primary" if has_it else "secondary"}
        change = (page.result, row, None if has_it else mark)
        _button(page, mark.capitalize(), f"{mark} {row}", mark_with_duplicates, *change, **style)


def _mark_many(page: CorpusPage, rows: list[int], mark: str | None) -> None:
    marks = reviewed(page.result).marks
    if replaced := sum(marks.get(row, mark) != mark for row in rows):
        st.session_state[_slot(page)] = _Question(rows, mark, replaced)
    else:
        mark_rows(page.result, rows, mark)


def bulk_mark_buttons(page: CorpusPage, rows: np.ndarray, key: str, prefix: str) -> None:
    """Keyed by the rows, so that a late click can't mark others that have taken their place."""
    marks, listed = page.review.marks, rows.tolist()
    for mark, icon in _ICONS.items():
        has_it = len(rows) <= len(marks) and all(marks.get(row) == mark for row in listed)
        style = {"icon": icon, "type": "primary" if has_it else "secondary"}
        own_key = f"{mark} {key} {abs(hash(rows.tobytes()))}"
        _button(page, prefix + mark, own_key, _mark_many, page, listed, None if has_it else mark, **style)


def accept_button(page: CorpusPage, rows: list[int], key: str, label: str) -> None:
    """For the labels that the texts of `rows` suggest."""
    has_it = all(page.review.accepted.get(row) == page.result.likelier[row] for row in rows)
    _button(
        page,
        label,
        f"accept {key}",
        accept_labels,
        page.result,
        rows,
        icon=":material/swap_horiz:",
        type="primary" if has_it else "secondary",
        help="It is exported in a column of its own. Your column stays as it is.",
    )


def label_buttons(page: CorpusPage, row: int) -> None:
    """For that row alone: the same text may be right under another label."""
    likelier = page.result.likelier
    if row in page.review.accepted and row in likelier:
        _button(page, "Take the label back", f"take back {row}", accept_labels, page.result, [row], False)
    elif row in likelier:
        accept_button(page, [row], str(row), "Accept the suggestion")
    if row in likelier and page.result.scored.copies[row] > 1:
        copies = [copy for copy in page.review.duplicates_of([row]) if copy in likelier]
        if len(copies) > 1:
            accept_button(page, copies, f"copies {row}", f"Accept for all {len(copies):,} copies")


def set_aside_button(page: CorpusPage, title: str, rows: np.ndarray, key: str) -> None:
    result = page.result
    if st.button(
        "Set aside and look again",
        key=f"aside {key}",
        icon=":material/filter_alt_off:",
        size="small",
        disabled=len(rows) == result.analysed.sum(),
        help="Analyses the other texts as a new run. These keep their marks, and stay in exports.",
    ):
        start(result.without([*result.set_aside, SetAside(title, tuple(sorted(rows.tolist())))]))


def ask_first(page: CorpusPage) -> bool:
    """Put the waiting question, if there is one, at the foot of the window."""
    if (question := st.session_state.get(_slot(page))) is None:
        return False
    rows, mark, marks = question.rows, question.mark, counted(question.replaced, "mark")
    with st.bottom, st.container(horizontal=True, vertical_alignment="center", key="marking-bar"):
        if mark is None:
            literal.line(f"This would take off {marks}.", "setting")
        else:
            literal.line(
                f"Marking {counted(len(rows), 'text')} as {mark} would change {marks} that you made.",
                "setting",
            )
            _button(
                page,
                "Keep my marks, mark the rest",
                "keep",
                mark_rows,
                page.result,
                rows,
                mark,
                False,
                type="primary",
            )
        _button(
            page, "Change them too" if mark else "Take them off", "change", mark_rows, page.result, rows, mark
        )
        _button(page, "Cancel", "cancel", lambda: None)
    return True
