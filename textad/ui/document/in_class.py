"""Above one document of a class: the way to the next, the teacher's mark and note, and what it shares."""

import streamlit as st

from textad.ui import literal
from textad.ui.document.class_table import sorted_table
from textad.ui.document.mark_and_note import mark_choice, note_field
from textad.ui.document.page import DocumentPage
from textad.ui.run_status import header
from textad.views.overlaps import changes_style, extent, widely

MOST_SHARES = 3


def _shared_line(page: DocumentPage, text: str, label: str, key: str, pair: int = 0) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        literal.line(text, "setting")
        changes = {"document": None, "tab": "Shared passages", "pair": pair}
        page.state.button(label, changes, key=key, size="small", type="tertiary", icon=":material/compare:")


def _shares(page: DocumentPage, number: int) -> None:
    """Few lines, so that the answer stays on the first screen. The first pairs share most."""
    sharing, pairs = page.result.shares[number], page.result.overlaps.pairs
    for place, share in enumerate(sharing.pairs[:MOST_SHARES], 1):
        styled = share.pair.kind in ("passages", "source") and any(
            changes_style(span, page.verdicts[number]) for span in share.spans
        )
        others = len(sharing.pairs) - MOST_SHARES if place == MOST_SHARES else 0
        text = f"Shared with {share.other}: {extent(share.pair)}{', where the style changes too' * styled}."
        at = pairs.index(share.pair)
        _shared_line(
            page,
            text + f" Also with {others:,} more." * bool(others),
            "Side by side",
            f"side by side {at}",
            at,
        )
    for passage, held in sharing.widespread[:1]:
        others = len(sharing.widespread) - 1
        text = f"It has {widely(passage, held)}{f', and {others:,} more like it' * bool(others)}."
        _shared_line(page, text, "See who has it", "widely shared")


def show_unread(page: DocumentPage, number: int) -> None:
    name = page.result.names[number]
    header("Not read", name, "document", page.result.run)
    literal.notice(page.result.unread[name], "warning")
    st.caption("Nothing in it was checked. Once it is mended, hand it in under Add files.")


def class_bar(page: DocumentPage, number: int) -> None:
    state, table = page.state, sorted_table(page)
    order = list(page.view.order or table.index.tolist())
    place = order.index(number)
    with st.container(horizontal=True, vertical_alignment="center"):
        state.button(
            "All documents", {"document": None, "tab": "Class"}, icon=":material/arrow_back:", type="tertiary"
        )
        for label, target in (("Previous", place - 1), ("Next", place + 1)):
            there = 0 <= target < len(order)
            state.button(label, {"document": order[target] if there else number}, disabled=not there)
        st.caption(f"{place + 1:,} of {len(order):,}", width="content")
        mark_choice(page, number, table["Mark"][number])
        note_field(page, number, table["Note"][number])
    with st.container(gap=None):
        if number < len(page.result.analyses):
            _shares(page, number)
