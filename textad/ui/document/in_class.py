"""Above one document of a class: the way to the next, the teacher's mark and note, and what it shares."""

from collections.abc import Callable

import streamlit as st

from textad.store.class_review import set_mark, set_note
from textad.store.document_runs import DocumentRun
from textad.ui import literal
from textad.ui.document.class_table import sorted_table
from textad.ui.document.page import DocumentPage
from textad.ui.navigation import showing_errors
from textad.views.overlaps import changes_style, extent

TEACHER_MARKS = ("follow up", "fine")
MOST_SHARES, LONGEST_NOTE = 5, 2_000


def _save(page: DocumentPage, number: int, save: Callable[[DocumentRun, int, str], None], key: str) -> None:
    page.state.change()
    with showing_errors():
        save(page.result, number, st.session_state[key] or "")


def _mark_and_note(page: DocumentPage, number: int, mark: str, note: str) -> None:
    # Drawn anew when another tab has changed them.
    mark_key, note_key = (
        f"{name} {page.result.run.id} {number} {abs(hash(value))}"
        for name, value in (("mark", mark), ("note", note))
    )
    st.segmented_control(
        "Your mark",
        TEACHER_MARKS,
        default=mark if mark in TEACHER_MARKS else None,
        format_func=str.capitalize,
        key=mark_key,
        on_change=_save,
        args=(page, number, set_mark, mark_key),
        label_visibility="collapsed",
    )
    st.text_input(
        "Your note",
        note,
        LONGEST_NOTE,
        note_key,
        placeholder="Your note",
        on_change=_save,
        args=(page, number, set_note, note_key),
        label_visibility="collapsed",
    )


def _shares(page: DocumentPage, number: int) -> None:
    for share in page.result.shares[number][:MOST_SHARES]:
        styled = share.pair.kind in ("passages", "source") and any(
            changes_style(span, page.verdicts[number]) for span in share.spans
        )
        at = page.result.overlaps.pairs.index(share.pair)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            literal.line(
                f"Shared with {share.other}: {extent(share.pair)}{', where the style changes too' * styled}.",
                "setting",
            )
            changes = {"document": None, "tab": "Shared passages", "pair": at}
            page.state.button("Side by side", changes, key=f"side by side {at}", size="small")


def class_bar(page: DocumentPage, number: int) -> None:
    state, table = page.state, sorted_table(page)
    order = table.index[table.index < len(page.verdicts)].tolist()
    place = order.index(number)
    with st.container(horizontal=True, vertical_alignment="center"):
        state.button(
            "All documents", {"document": None, "tab": "Class"}, icon=":material/arrow_back:", type="tertiary"
        )
        for label, target in (("Previous", place - 1), ("Next", place + 1)):
            there = 0 <= target < len(order)
            state.button(label, {"document": order[target] if there else number}, disabled=not there)
        st.caption(f"{place + 1:,} of {len(order):,}", width="content")
        _mark_and_note(page, number, table["Mark"][number], table["Note"][number])
    with st.container(gap="xsmall"):
        _shares(page, number)
