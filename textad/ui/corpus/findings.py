"""What the finders found, and what they can't see."""

import streamlit as st

from textad.anomaly.findings.finding import Finding
from textad.anomaly.review.analysed import SetAside
from textad.anomaly.review.view import FILTERS, cleared
from textad.ui import literal
from textad.ui.corpus.marking import accept_button, bulk_mark_buttons
from textad.ui.corpus.page import CorpusPage
from textad.ui.downloads import file_stem, table_download
from textad.ui.run_status import start
from textad.views.corpus_findings import checks_html, finding_card

SHOWN_AT_FIRST = 8


def _finding(page: CorpusPage, finding: Finding) -> None:
    state, result, key = page.state, page.result, finding.key
    only_this = cleared(*FILTERS, "normal_first", "learn") | {"finding": key}
    with st.container(border=True, gap="xsmall", key=f"finding-{key}"):
        st.html(finding_card(page.review, finding))
        with st.container(horizontal=True, gap="xsmall"):
            for label, tab, icon in (("Read them", "Texts", "list"), ("On the map", "Map", "scatter_plot")):
                state.button(
                    label,
                    only_this | {"tab": tab},
                    key=f"{tab} {key}",
                    icon=f":material/{icon}:",
                    size="small",
                )
            bulk_mark_buttons(page, finding.rows, key, "All: ")
            if "likelier" in finding.details:
                accept_button(page, finding.rows.tolist(), key, "Accept all suggestions")
            table_download(
                "Export",
                f"{file_stem(result.corpus.name)}-{key}",
                page.view.format,
                lambda: page.review_now().table_of(finding.rows),
                key=f"export {key}",
                size="small",
            )
            aside = st.button(
                "Set aside and look again",
                key=f"aside {key}",
                icon=":material/filter_alt_off:",
                size="small",
                disabled=len(finding.rows) == result.analysed.sum(),
                help="Analyses the other texts as a new run. These keep their marks, and stay in exports.",
            )
    if aside:
        start(
            result.without([*result.set_aside, SetAside(finding.title, tuple(sorted(finding.rows.tolist())))])
        )


def show(page: CorpusPage) -> None:
    findings = page.review.findings
    if not findings:
        literal.notice(
            "These checks found nothing. That is no all-clear: see below what they miss, "
            "and read the most unusual texts on the Texts tab."
        )
    for finding in findings if page.view.all_findings else findings[:SHOWN_AT_FIRST]:
        _finding(page, finding)
    if len(findings) > SHOWN_AT_FIRST:
        page.state.toggle(f"Show all {len(findings):,} findings", "all_findings")
    st.html(checks_html(page.result))
