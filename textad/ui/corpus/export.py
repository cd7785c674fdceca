"""Taking the work away: tables, the report, and the detector for the next batch."""

import streamlit as st

from textad.store.corpus_runs import baseline_of, detector_bytes
from textad.ui import literal
from textad.ui.corpus.clean_file import clean_file
from textad.ui.corpus.form import compare_with_run
from textad.ui.corpus.page import CorpusPage
from textad.ui.downloads import download, file_stem, format_choice, table_download
from textad.views.corpus_report import corpus_report
from textad.wording import counted

_ROWS = {
    "all": "All rows",
    "flagged": "Flagged rows",
    "likely": "The rows of the likely findings",
    "shown": "The rows shown",
}


def _table(page: CorpusPage, stem: str) -> None:
    review, which = page.review, page.view.export
    st.subheader("Table", anchor=False)
    contents = (
        "With every original column, plus score, flag, theme, reason, mark and tags.",
        f"The same, for the {counted(int(review.flagged.sum()), 'row')} above the threshold.",
        f"The same, for {counted(int(review.in_likely_finding.sum()), 'row')}.",
        f"The same, for the {counted(int(review.shown.sum()), 'row')} on the Texts tab.",
    )
    page.state.choice("Rows", "export", _ROWS, widget=st.radio, captions=contents)
    name = f"{stem}-{'scored' if which == 'all' else which}"
    table_download(
        "Download the table",
        name,
        page.view.format,
        lambda: page.review_now().table(which),
        type="primary",
    )


def show(page: CorpusPage) -> None:
    result = page.result
    stem = file_stem(result.corpus.name)
    format_choice(page.state)
    table, clean, report, detector = (
        column.container(border=True, height="stretch") for _ in range(2) for column in st.columns(2)
    )
    with table:
        _table(page, stem)
    with clean:
        clean_file(page, stem)
    with report:
        st.subheader("Report", anchor=False)
        st.write(
            "One HTML file to print or send: a page of summary, then the findings, themes and flagged texts. "
            "Personal data is masked in it, but names are not."
        )
        if result.other_columns:
            page.state.several(
                "Other columns to show in it",
                "report_columns",
                result.other_columns,
                page.view.report_columns,
                lambda new: {"report_columns": new},
                placeholder="None",
            )
        download(
            "Download the report",
            f"{stem}-report.html",
            lambda: corpus_report(page.review_now(), result.run.id),
        )
    with detector:
        st.subheader("The next batch", anchor=False)
        as_these = ", as these texts were" * bool(result.compared_with)
        literal.line(
            f"A new batch is compared with {baseline_of(result.run)}{as_these}, to show what is new."
        )
        if st.button("Score a new batch", icon=":material/upload:"):
            compare_with_run(result.run)
        download("Download the detector", f"{stem}.textad", lambda: detector_bytes(result.run, result))
        st.caption(
            "To score batches on another computer or from the command line. "
            "It carries your tags and themes. "
            "It holds no passage of your texts, but their vectors and some single words."
        )
