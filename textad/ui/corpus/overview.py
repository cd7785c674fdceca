"""The first screen: the findings, the themes and the map. A click on any of them lists its texts."""

import streamlit as st

from textad.anomaly.review.view import NO_THEME_TEXTS, only
from textad.ui import literal
from textad.ui.corpus.findings import finding_row
from textad.ui.corpus.looking import search_box
from textad.ui.corpus.page import CorpusPage
from textad.views.corpus_findings import checks_html
from textad.views.corpus_map import mapped_rows, small_map
from textad.views.corpus_themes import change_heading, theme_bar
from textad.wording import counted

FINDINGS_AT_FIRST, THEMES_AT_FIRST = 5, 9


def _findings(page: CorpusPage) -> None:
    findings = page.review.findings
    st.subheader(counted(len(findings), "finding"), anchor=False)
    if not findings:
        literal.notice(
            "These checks found nothing. That is no all-clear: see below what they miss, "
            "and read the most unusual texts on the Texts tab."
        )
    for finding in findings if page.view.all_findings else findings[:FINDINGS_AT_FIRST]:
        finding_row(page, finding)
    if len(findings) > FINDINGS_AT_FIRST:
        page.state.toggle(f"Show all {len(findings):,} findings", "all_findings")


def _themes(page: CorpusPage) -> None:
    review, themes = page.review, page.review.themes
    changes = review.result.compared_with or review.result.periods
    about = (
        f"Shares are given as: {change_heading(review).lower()}. ▲ and ▼ are beyond chance."
        if changes
        else None
    )
    st.subheader(counted(len(themes.themes), "theme"), anchor=False, help=about)
    listed: dict[int | None, int] = {
        at: int(one.rows[0]) for at, one in enumerate(themes.themes[:THEMES_AT_FIRST])
    }
    for number, row in (listed | ({None: NO_THEME_TEXTS} if len(themes.without) else {})).items():
        with st.container(key=f"clickable-theme-{row}", gap=None):
            st.html(theme_bar(review, number))
            page.state.button("Read this theme", only(theme=row, tab="Texts"), key=f"cover-theme-{row}")
    if others := themes.themes[THEMES_AT_FIRST:]:
        label = (
            f"{counted(sum(len(one.rows) for one in others), 'text')} in {counted(len(others), 'more theme')}"
        )
        page.state.button(label, {"tab": "Themes"}, type="tertiary", icon=":material/arrow_forward:")


def _map(page: CorpusPage) -> None:
    review, key = page.overview, f"small map {page.result.run.id}"
    st.subheader("Map", anchor=False, help="Similar texts lie close together, and crosses are flagged.")

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            row = int(point["customdata"][0])
            theme = row if review.themes.of_row[row] >= 0 else NO_THEME_TEXTS
            page.state.change(**only(theme=theme, tab="Texts", row=row))

    if len(rows := mapped_rows(review)):
        literal.chart(small_map(review, rows), key, on_select=clicked, selection_mode="points")


def show(page: CorpusPage) -> None:
    search_box(page)
    for column, part in zip(st.columns([9, 7, 8], gap="medium"), (_findings, _themes, _map), strict=True):
        with column.container(gap="xsmall"):
            part(page)
    with st.expander("What was checked, and what that can't see"):
        st.html(checks_html(page.result))
