"""Search and filters, shared by the list, the groups and the map."""

import numpy as np
import streamlit as st

from textad.anomaly import kinds
from textad.anomaly.review.feedback import FINE, PROBLEM
from textad.ui import literal
from textad.ui.memory import Memory
from textad.views.review import UNMARKED, Column, Lookup, Review, contains

MOST_CHOICES, FEW_NUMBERS = 300, 12


def _by_column(name: str, column: Column, memory: Memory) -> np.ndarray | bool:
    literal.line(name, "strong")
    key, hidden = f"filter {abs(hash(name))}", {"label_visibility": "collapsed"}
    if column.numbers is not None and len(column.values) > FEW_NUMBERS:
        ends = (float(np.nanmin(column.numbers)), float(np.nanmax(column.numbers)))
        if ends[0] < ends[1]:
            low, high = memory.widget(key, ends, st.slider, "Range", *ends, format="%g", **hidden)
            return (low, high) == ends or (column.numbers >= low) & (column.numbers <= high)
    if len(column.values) <= MOST_CHOICES:
        choices = sorted(range(len(column.values)), key=column.values.__getitem__)
        chosen = memory.widget(
            key,
            [],
            st.multiselect,
            "Values",
            choices,
            placeholder="Any value",
            format_func=lambda code: column.values[code] or "(empty)",
            **hidden,
        )
        return not chosen or np.isin(column.codes, chosen)
    query = memory.widget(key, "", st.text_input, "Contains", placeholder="Contains", **hidden)
    return not query or contains(column.lowered, query)[column.codes]


def filters(review: Review, lookup: Lookup, memory: Memory) -> np.ndarray:
    """Which rows to show."""
    result, hidden = review.result, {"label_visibility": "collapsed"}
    shown = np.ones(len(review.scores), bool)
    search, theme, more = st.columns([3, 3, 2])
    query = memory.widget(
        "search",
        "",
        search.text_input,
        "Search",
        placeholder="Search the texts",
        icon=":material/search:",
        **hidden,
    )
    if query.strip():
        shown &= lookup.containing(query.strip())
    names = {-1: "All themes"} | {
        number: f"Theme {theme.name}" for number, theme in enumerate(result.model.themes)
    }
    context = memory.widget(
        "theme", -1, theme.selectbox, "Theme", list(names), format_func=names.get, **hidden
    )
    if context >= 0:
        shown &= result.scored.contexts == context

    with more.popover("Filters", icon=":material/filter_list:", width="stretch"):
        if memory.widget("only flagged", False, st.toggle, "Only flagged texts"):
            shown &= review.flagged
        mark = memory.widget("mark", "any", st.selectbox, "Mark", ("any", UNMARKED, PROBLEM, FINE))
        if mark != "any":
            shown &= review.marked(mark)
        counts = dict(
            zip(kinds.KINDS, np.bincount(result.scored.kinds, minlength=len(kinds.KINDS)), strict=True)
        )
        shown &= review.of_kinds(
            memory.widget(
                "hidden kinds",
                [],
                st.multiselect,
                "Hide rows that are",
                [kind for kind in counts if counts[kind]],
                format_func=lambda kind: f"{kind} ({counts[kind]:,})",
                placeholder="Hide none",
            )
        )
        others = [name for name in result.corpus.table.columns if name not in result.corpus.text_columns]
        for name in (
            memory.widget("columns", [], st.multiselect, "Filter by column", others) if others else ()
        ):
            shown &= _by_column(name, lookup.column(name), memory)
    return shown
