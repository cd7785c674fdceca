"""Several documents, a row each."""

from functools import partial
from typing import get_args

import pandas as pd
import streamlit as st

from textad.breach.rates import class_lines
from textad.breach.verdict import CAVEATS
from textad.ui import literal
from textad.ui.document.controls import lens_controls, threshold_slider
from textad.ui.document.mark_and_note import note_field
from textad.ui.document.page import DocumentPage
from textad.ui.document.view import Sorting
from textad.ui.downloads import format_choice, table_download
from textad.views.class_table import class_table
from textad.wording import joined, one_line

WHOLE_TABLE_UP_TO, MOST_UNREAD = 35, 10


def sorted_table(page: DocumentPage) -> pd.DataFrame:
    return class_table(page.result, page.verdicts, page.view.sort, page.view.reverse)


def _grid(page: DocumentPage, table: pd.DataFrame) -> None:
    view = page.view
    # The browser's own sorting is lost on leaving the table, so a click on a heading sorts here instead.
    key = f"class table {view.sort} {view.reverse}"

    def clicked() -> None:
        selection = st.session_state[key].selection
        for column in selection.columns[:1]:
            page.state.change(sort=column, reverse=column == view.sort and not view.reverse)
        for row, _ in selection.cells[:1]:
            page.state.change(document=int(table.index[row]))

    # A score under the slider's end means nothing, and a negative one only puzzles.
    lowest = min(analysis.threshold_range.low for analysis in page.result.analyses)
    scores = table["Highest score"].map(
        lambda score: f"{score:.2f}" if score >= lowest else f"under {lowest:g}", na_action="ignore"
    )
    st.dataframe(
        table.assign(**{"Highest score": scores}),
        hide_index=True,
        key=key,
        on_select=clicked,
        selection_mode=["single-cell", "single-column"],
        placeholder="",
        height="content" if len(table) <= WHOLE_TABLE_UP_TO else 700,
        column_order=[name for name in table.columns if name in get_args(Sorting)],
        column_config={"Highest score": st.column_config.TextColumn(alignment="right")},
    )


def _unread(page: DocumentPage, table: pd.DataFrame) -> None:
    """A cell of the table is too narrow for the cause. Past these, a click on the row shows it."""
    for number, cause in list(enumerate(page.result.unread.values(), len(page.verdicts)))[:MOST_UNREAD]:
        left, right = st.columns([3, 1], vertical_alignment="center")
        with left:
            literal.notice(f"Not read. {cause}", "warning")
        with right:
            note_field(page, number, table["Note"][number])


def show(page: DocumentPage) -> None:
    result, state, table = page.result, page.state, sorted_table(page)
    lenses, slider = st.columns([3, 2], gap="large", vertical_alignment="center")
    with lenses:
        lens_controls(page)
    with slider:
        threshold_slider(page, result.analyses)
    literal.notice(" ".join(class_lines(result.analyses[0].lens, page.verdicts)))
    if doubts := [
        name for name, it in zip(result.names, page.verdicts, strict=False) if it.marked_if_compared
    ]:
        literal.notice(
            "Text that is set as a quotation, but has no lead-in or citation, was left out and would have been "
            f"marked in {one_line(joined(doubts), 300)}.",
            "warning",
        )
    _grid(page, table)
    st.caption("Click a heading to sort, or a row to open that document.")
    _unread(page, table)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = table["Document"].to_dict()
        state.choice("Open", "document", names, placeholder="Choose a document")
        state.choice("Sort by", "sort", {name: name or "As handed in" for name in get_args(Sorting)})
        # Read when it is pressed, since another tab may have changed the marks.
        now = partial(class_table, result, page.verdicts, page.view.sort, page.view.reverse)
        table_download("Download the table", "documents", format_choice(state), now)
    shown = list(result.unread.values())[:MOST_UNREAD]
    literal.notes([*CAVEATS, *(problem for problem in result.problems if problem not in shown)])
