"""Starting a search: from a description, or from a text, a finding or a theme."""

from collections.abc import Mapping, Sequence

import streamlit as st

from textad.anomaly.review.tags import REAL_PROBLEM
from textad.store.tag_review import LONGEST_DESCRIPTION, add_tags
from textad.ui.browser import once
from textad.ui.corpus.page import CorpusPage
from textad.ui.navigation import showing_errors


def start_looking(page: CorpusPage, descriptions: Mapping[str, str], like: Sequence[int] = ()) -> None:
    """For callbacks. With no description it looks for real problems, by the ranking."""
    with showing_errors():
        number = (
            add_tags(page.result.run.data_set.review, descriptions, like) if descriptions else REAL_PROBLEM
        )
        page.state.change(tab="Look for", tag=number)


def search_box(page: CorpusPage) -> None:
    key = f"looking for {page.result.run.id}"

    def submitted() -> None:
        description = st.session_state[key].strip()
        start_looking(page, {description: description} if description else {})

    with (
        st.form(f"form {key}", clear_on_submit=True, border=False),
        st.container(horizontal=True, wrap=False),
    ):
        st.text_input(
            "What are you looking for?",
            key=key,
            max_chars=LONGEST_DESCRIPTION,
            placeholder="What are you looking for? Such as: a lost or stolen card",
            label_visibility="collapsed",
            icon=":material/travel_explore:",
        )
        st.form_submit_button("Look for it", on_click=submitted, type="primary")


def more_like_button(page: CorpusPage, label: str, name: str, rows: Sequence[int], key: str) -> None:
    arguments = (page, {f"Like {name}": ""}, rows)
    st.button(
        label,
        once(f"like {key}"),
        on_click=start_looking,
        args=arguments,
        size="small",
        icon=":material/travel_explore:",
    )
