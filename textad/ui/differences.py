"""Showing whatever differs from the default, each with a button that clears it."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from textad.ui import literal
from textad.ui.view_state import ViewState
from textad.view import Difference


def show_differences(state: ViewState[Any], differences: Sequence[Difference]) -> None:
    small: dict[str, Any] = {"type": "tertiary", "size": "small"}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="differences"):
        for difference in differences:
            # Keyed by what it clears, so that a late click can't clear the neighbour that has moved up.
            key = f"difference-{abs(hash(repr(difference.clearing)))}"
            with st.container(
                horizontal=True, vertical_alignment="center", gap="xsmall", width="content", key=key
            ):
                literal.line(difference.text, "setting")
                state.button(
                    "Clear", difference.clearing, key=f"clear-{key}", icon=":material/close:", **small
                )
        if len(differences) > 1:
            everything = {name: value for one in differences for name, value in one.clearing.items()}
            state.button("Clear all", {name: getattr(type(state.view), name) for name in everything}, **small)
