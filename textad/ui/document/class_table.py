"""Several documents, a row each."""

import pandas as pd
import streamlit as st

from textad.breach.verdict import CAVEATS, decide
from textad.runs.document_runs import class_answer
from textad.ui import literal
from textad.ui.document.controls import lens_controls, show_settings, threshold_slider
from textad.ui.document.page import DocumentPage
from textad.ui.downloads import table_download
from textad.ui.run_status import header
from textad.ui.view_state import distinct_labels


def show_class(page: DocumentPage) -> None:
    result, state = page.result, page.state
    verdicts = [decide(analysis, page.threshold) for analysis in result.analyses]
    names = distinct_labels(analysis.document.name for analysis in result.analyses)
    table = pd.DataFrame(
        {
            "Document": names,
            "Answer": [verdict.answer for verdict in verdicts],
            "Borders": [len(verdict.borders) for verdict in verdicts],
            "Highest score": [pd.Series(verdict.statistic).max() for verdict in verdicts],
            "Threshold": [verdict.threshold for verdict in verdicts],
            "Sentences": [len(analysis.sentences) for analysis in result.analyses],
        }
    )
    with st.container():
        header(class_answer(verdicts), result.run.name or result.run.title, "document")
        if rates := [
            verdict.false_alarm_rate for verdict in verdicts if verdict.false_alarm_rate is not None
        ]:
            literal.notice(
                f"If each had a single writer, about {sum(rates):.1f} would be marked by chance alone."
            )
        literal.notes([*CAVEATS, *result.problems])
        show_settings(page)
    lenses, slider = st.columns([3, 2], gap="large", vertical_alignment="center")
    with lenses:
        lens_controls(page)
    with slider:
        threshold_slider(page, result.analyses)

    def open_clicked() -> None:
        for row, _ in st.session_state["class table"].selection.cells[:1]:
            state.change(document=int(row))

    st.dataframe(
        table,
        hide_index=True,
        key="class table",
        on_select=open_clicked,
        selection_mode="single-cell",
        column_config={"Highest score": st.column_config.NumberColumn(format="%.2f")},
    )
    st.caption("Click a heading to sort, or a row to open that document.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        state.choice("Open", "document", dict(enumerate(names)), placeholder="Choose a document")
        table_download("Download the table", "documents", "csv", lambda: table)
