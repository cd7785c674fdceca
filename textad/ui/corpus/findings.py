"""A finding as a compact row or in full, with what can be done to its texts."""

import streamlit as st

from textad.anomaly.findings.finding import Finding
from textad.anomaly.review.view import only
from textad.ui.corpus.looking import more_like_button
from textad.ui.corpus.marking import accept_button, bulk_mark_buttons, set_aside_button
from textad.ui.corpus.page import CorpusPage
from textad.ui.downloads import file_stem, table_download
from textad.views.corpus_findings import finding_card, finding_line


def _actions(page: CorpusPage, finding: Finding) -> None:
    key = finding.key
    on_map = only(finding=key, tab="Map")
    page.state.button("On the map", on_map, key=f"map {key}", icon=":material/scatter_plot:", size="small")
    bulk_mark_buttons(page, finding.rows, key, "All: ")
    if "likelier" in finding.by_row:
        accept_button(page, finding.rows.tolist(), key, "Accept all suggestions")
    more_like_button(page, "Find more like these", finding.title, finding.rows.tolist(), key)
    table_download(
        "Export",
        f"{file_stem(page.result.corpus.name)}-{key}",
        page.view.format,
        lambda: page.review_now().table_of(finding.rows),
        key=f"export {key}",
        size="small",
    )
    set_aside_button(page, finding.title, finding.rows, key)


def finding_row(page: CorpusPage, finding: Finding) -> None:
    key = finding.key
    with st.container(
        key=f"finding-{key}", horizontal=True, wrap=False, gap="xsmall", vertical_alignment="center"
    ):
        with st.container(key=f"clickable-finding-{key}", gap=None):
            st.html(finding_line(page.review, finding))
            page.state.button("Read them", only(finding=key, tab="Texts"), key=f"cover-finding-{key}")
        with st.popover("More", key=f"more-{key}", type="tertiary"):
            _actions(page, finding)


def finding_in_full(page: CorpusPage, finding: Finding) -> None:
    """Above its texts."""
    with st.container(border=True, gap="xsmall"):
        st.html(finding_card(page.review, finding, with_examples=False))
        with st.container(horizontal=True, gap="xsmall"):
            _actions(page, finding)
