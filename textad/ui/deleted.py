"""Offers to bring back what was deleted. They are read from the store, so they outlast a reload."""

import streamlit as st

from textad.store.trash import Deletion, deletions, erase_expired
from textad.ui import literal
from textad.ui.browser import once
from textad.ui.navigation import showing_errors
from textad.ui.visitors import workspace
from textad.wording import one_line


def _undo(deletion: Deletion) -> None:
    with showing_errors():
        deletion.undo()


def undo_offers() -> None:
    if deletions(workspace()):
        erase_expired(workspace())
    if offers := deletions(workspace()):
        with (
            st.bottom,
            st.container(gap="xsmall", height=170 if len(offers) > 3 else "content", border=False),
        ):
            for deletion in reversed(offers):
                with st.container(horizontal=True, vertical_alignment="center"):
                    literal.line(f"Deleted {one_line(deletion.what, 120)}.", "setting")
                    key = once(f"undo {deletion.folder.name}")
                    st.button(
                        "Undo", key, on_click=_undo, args=(deletion,), icon=":material/undo:", size="small"
                    )
