"""A truth file for one document, kept in the review until it is removed."""

import streamlit as st

from textad.breach.verdict import Verdict
from textad.evaluation.windows import WINDOW_METRICS, read_truth, window_scores
from textad.store.class_review import set_true_borders, true_borders_of
from textad.ui import literal
from textad.ui.document.page import DocumentPage
from textad.ui.navigation import showing_errors
from textad.wording import counted


def true_borders(page: DocumentPage, number: int) -> list[int] | None:
    with showing_errors():
        return true_borders_of(page.result, number)
    return None


def _keep(page: DocumentPage, number: int, borders: list[int] | None) -> None:
    page.state.change()
    set_true_borders(page.result, number, borders)
    st.session_state["truth files"] += 1  # empties the upload box


def truth_upload(page: DocumentPage, number: int) -> None:
    key = f"truth {page.result.run.id} {number} {st.session_state.setdefault('truth files', 0)}"
    with st.popover("True borders", icon=":material/rule:", key="true-borders"), showing_errors():
        if upload := st.file_uploader("A PAN .truth file", key=key):
            _keep(
                page, number, read_truth(upload.getvalue(), len(page.result.analyses[number].document.text))
            )
            st.rerun()


def truth_scores(page: DocumentPage, number: int, truth: list[int], verdict: Verdict) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        literal.line(f"Against a truth file with {counted(len(truth), 'border')}", "setting")
        st.button(
            "Remove it",
            type="tertiary",
            size="small",
            icon=":material/close:",
            on_click=_keep,
            args=(page, number, None),
        )
    scores = window_scores(page.result.analyses[number].document.text, truth, verdict.borders)
    for column, name, value in zip(
        st.columns(len(WINDOW_METRICS)), WINDOW_METRICS, vars(scores).values(), strict=True
    ):
        column.metric(name, f"{value:.2f}")
