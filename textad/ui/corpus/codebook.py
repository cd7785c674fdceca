"""All tags together: adding many at once, and counting them."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from textad.store.tag_review import parse_codebook
from textad.ui.corpus.looking import start_looking
from textad.ui.corpus.page import CorpusPage
from textad.ui.downloads import file_stem, table_download
from textad.ui.navigation import showing_errors
from textad.views.tag_tables import tag_counts, tags_by

NOT_AT_ALL, BY_TIME = -2, -1


def _paste(page: CorpusPage) -> None:
    key = f"codebook {page.result.run.id}"

    def submitted() -> None:
        with showing_errors():
            start_looking(page, parse_codebook(st.session_state[key]))

    with st.expander("Paste a codebook"), st.form(f"form {key}", border=False):
        example = "Refunds: asks for money back\nRudeness: insults our staff"
        st.text_area("One tag a line, with its description", key=key, placeholder=example)
        st.form_submit_button("Add these tags", on_click=submitted)


def show_codebook(page: CorpusPage) -> None:
    result, by = page.result, page.view.tags_by
    st.subheader("All tags", anchor=False)
    ways = {NOT_AT_ALL: "In all"} | ({BY_TIME: "By time"} if result.periods else {})
    ways |= {at: f"By {name}" for at, name in result.other_columns.items()}
    by = by if by in ways else NOT_AT_ALL

    def table(page_now: CorpusPage) -> pd.DataFrame:
        return (
            tag_counts(page_now.review)
            if by == NOT_AT_ALL
            else tags_by(page_now.review, None if by == BY_TIME else by)
        )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        page.state.choice("Count them", "tags_by", ways, by, width=280)
        stem = f"{file_stem(result.corpus.name)}-tags"
        table_download(
            "Download the counts",
            stem,
            page.view.format,
            lambda: table(replace(page, review=page.review_now())),
        )
    st.dataframe(table(page), hide_index=True)
    if by != NOT_AT_ALL:
        st.caption("Texts that you marked yes, and those guessed where a tag was applied to the rest.")
    _paste(page)
