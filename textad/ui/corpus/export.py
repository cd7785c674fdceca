"""Taking the work away: tables, the report, and the detector for the next batch."""

import streamlit as st

from textad.runs.corpus_runs import detector_of
from textad.ui.corpus.form import CHOSEN_RUN, COMPARE_WITH, EARLIER_RUN
from textad.ui.downloads import download, file_stem, format_choice, table_download
from textad.ui.navigation import open_run
from textad.views.corpus_report import corpus_report
from textad.views.review import ALL_ROWS, CLEANED_ROWS, FLAGGED_ROWS, Review

_ENDINGS = {ALL_ROWS: "scored", FLAGGED_ROWS: "flagged", CLEANED_ROWS: "cleaned"}
_CONTENTS = (
    "With every original column, plus score, flag, theme, reason and mark.",
    "The same, for the rows above the threshold.",
    "The original columns, without the rows that you marked as real problems.",
)


def show(review: Review) -> None:
    result = review.result
    stem = file_stem(result.corpus.name)
    table, report, detector = (column.container(border=True, height="stretch") for column in st.columns(3))
    with table:
        st.subheader("Table", anchor=False)
        which = st.radio("Rows", list(_ENDINGS), captions=_CONTENTS)
        table_download(
            "Download the table",
            f"{stem}-{_ENDINGS[which]}",
            format_choice(),
            lambda: review.table(which),
            True,
        )
    with report:
        st.subheader("Report", anchor=False)
        st.write(
            "One HTML file to print or send: the themes, the flagged texts with their reasons, and your marks."
        )
        download("Download the report", f"{stem}-report.html", lambda: corpus_report(review))
    with detector:
        st.subheader("The next batch", anchor=False)
        st.write("Compare new texts with what is normal here, to see what is new and how the themes moved.")
        if st.button("Score a new batch", icon=":material/upload:"):
            st.session_state.update({COMPARE_WITH: EARLIER_RUN, CHOSEN_RUN: result.run.id})
            st.session_state.pop("held corpus", None)
            open_run("corpus", None)
        download("Download the detector", f"{stem}.textad", detector_of(result.run).read_bytes)
        st.caption(
            "For `textad score --model`. It holds the opening of up to 10,000 texts, so share it as you would them."
        )
