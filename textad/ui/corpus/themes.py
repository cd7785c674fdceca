"""What the normal texts are about."""

from dataclasses import replace

import streamlit as st

from textad.anomaly.settings import CorpusSettings
from textad.store.corpus_runs import CorpusRun
from textad.ui import literal
from textad.ui.corpus.advanced import words_to_ignore
from textad.ui.corpus.page import CorpusPage
from textad.ui.run_status import start
from textad.views.corpus_figures import shares_chart, top_words_chart
from textad.views.corpus_times import themes_over_time
from textad.wording import one_line

PER_ROW = 3


def _ignoring(result: CorpusRun, settings: CorpusSettings) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        offered = (word for theme in result.model.themes for word in theme.words)
        wanted = replace(
            settings, ignore=words_to_ignore(f"themes {result.run.id}", settings.ignore, offered)
        )
        if st.button("Analyse again without them", disabled=wanted == settings):
            start(result.again(wanted, result.choice))


def show(page: CorpusPage) -> None:
    result, review = page.result, page.review
    themes, scored = result.model.themes, result.scored
    if result.compared_with:
        st.subheader("How the themes' shares moved", anchor=False)
        literal.chart(shares_chart(themes, result.theme_shares), "shares")
    st.caption(
        "What the usual texts are about. To read a theme's texts, choose it on the Texts tab.",
        help="Each theme is one of CVDD's contexts.",
    )
    for first in range(0, len(themes), PER_ROW):
        for number, column in zip(range(first, len(themes)), st.columns(PER_ROW), strict=False):
            with column.container(border=True, gap="xsmall", height="stretch"):
                literal.line(themes[number].name, "strong")
                literal.line(f"{result.theme_shares[number]:.0%} of the texts", "small")
                literal.chart(top_words_chart(themes[number], number), f"words {number}")
                if len(members := (scored.contexts == number).nonzero()[0]):
                    ends = {
                        "Most normal": review.scores[members].argmin(),
                        "Most unusual": review.scores[members].argmax(),
                    }
                    literal.notes(
                        f"{end}: {one_line(result.corpus.texts[members[at]], 110)}"
                        for end, at in ends.items()
                    )
    if result.dates:
        st.subheader("The themes over time", anchor=False)
        literal.chart(themes_over_time(result, result.dates), "themes over time")
    if result.asked_for:
        _ignoring(result, result.asked_for)
