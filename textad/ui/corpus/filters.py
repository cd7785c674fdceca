"""Search and filters, shared by the list and the map."""

import math
from datetime import date
from typing import Any

import streamlit as st

from textad.anomaly.review.tags import FINE, PROBLEM
from textad.anomaly.review.view import ALL_THEMES, NO_THEME_TEXTS, UNMARKED
from textad.ui import literal
from textad.ui.corpus.page import CorpusPage
from textad.views.corpus_themes import NO_THEME_NAME

MOST_CHOICES, FEW_NUMBERS = 300, 12
_HIDDEN: dict[str, Any] = {"label_visibility": "collapsed"}


def _by_column(page: CorpusPage, at: int) -> None:
    state, view, column = page.state, page.view, page.result.column(at)
    literal.line(page.result.other_columns[at], "strong")

    def setting(field: str) -> Any:
        return lambda new: {field: tuple((dict(getattr(state.view, field)) | {at: new}).items())}

    low, high = column.extent or (0.0, 0.0)
    if low < high and len(column.values) > FEW_NUMBERS:
        ends = dict(view.ranges).get(at, (low, high))
        step = 1.0 if column.is_whole else 10.0 ** round(math.log10((high - low) / 200))
        binding = state.bound(f"range{at}", ends, setting("ranges"))
        st.slider("Range", low, high, ends, step, "%g", **binding, **_HIDDEN)
    elif len(column.values) <= MOST_CHOICES:
        ordered = sorted(enumerate(column.values), key=lambda entry: entry[1])
        labels = {code: value or "(empty)" for code, value in ordered}
        chosen = dict(view.values).get(at, ())
        state.several(
            "Values", f"values{at}", labels, chosen, setting("values"), placeholder="Any value", **_HIDDEN
        )
    else:
        query = dict(view.contains).get(at, "")
        binding = state.bound(f"contains{at}", query, setting("contains"))
        st.text_input("Contains", query, placeholder="Contains", **binding, **_HIDDEN)


def _by_date(page: CorpusPage, first: date, last: date) -> None:
    if first < last:
        days = page.view.dates or (first, last)
        st.slider("Dates", first, last, days, format="D MMM YYYY", **page.state.bound("dates", days))


def filters(page: CorpusPage) -> None:
    state, view, result = page.state, page.view, page.result
    search, theme, more = st.columns([3, 3, 2])
    search.text_input(
        "Search",
        view.search,
        placeholder="Search the texts",
        icon=":material/search:",
        **state.bound("search", view.search),
        **_HIDDEN,
    )
    with theme:
        themes, number = page.review.themes, page.review.theme
        names = {int(theme.rows[0]): theme.name for theme in themes.themes} | {NO_THEME_TEXTS: NO_THEME_NAME}
        chosen = ALL_THEMES if number is None else list(names)[number]
        state.choice("Theme", "theme", {ALL_THEMES: "All themes"} | names, chosen, **_HIDDEN)
    with more.popover("Filters", icon=":material/filter_list:", width="stretch", key="filters"):
        state.toggle("Only flagged texts", "only_flagged")
        state.choice("Mark", "mark", {"": "any"} | {mark: mark for mark in (UNMARKED, PROBLEM, FINE)})
        if result.dates:
            _by_date(page, *result.dates.extent)
        if result.other_columns:
            state.several(
                "Filter by column",
                "columns",
                result.other_columns,
                view.columns,
                lambda new: {"columns": new},
            )
        for at in view.columns:
            _by_column(page, at)
