"""Taking files or pasted text from the user."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from textad.reading import Upload
from textad.ui import literal

ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac_roman": "Mac",
    "cp850": "DOS",
    "iso-8859-2": "Latin-2",
    "iso-8859-15": "Latin-9",
}


def _hold(key: str, widget: str) -> None:
    files = st.session_state[widget]
    st.session_state[f"held {key}"] = [Upload(file.name, file.getvalue()) for file in files]
    st.session_state[f"held id {key}"] = tuple(file.file_id for file in files)


def forget_input(key: str) -> None:
    for name in ("held", "pasted"):
        st.session_state.pop(f"{name} {key}", None)


def take_input(
    key: str, label: str, formats: str, paste_hint: str | None = None
) -> tuple[Sequence[Upload], object]:
    """The files, and a value that changes when they do. They are held while the user is on another page."""
    ways = ["Files", "A folder", *["Paste"] * bool(paste_hint)]
    way = st.segmented_control(
        f"{label}: how",
        ways,
        default="Files",
        required=True,
        key=f"way {key}",
        label_visibility="collapsed",
        persist_state="session",
    )
    if way == "Paste":
        text = st.text_area(
            label, height=200, placeholder=paste_hint, key=f"pasted {key}", persist_state="session"
        )
        if not text.strip():
            st.button("Use this text", key=f"use {key}")  # leaving the box is what sends it
        return [Upload("Pasted text.txt", text.encode(errors="replace"))] * bool(text.strip()), text
    widget = f"upload {way} {key}"
    many: Any = "directory" if way == "A folder" else True
    given = st.file_uploader(
        label, accept_multiple_files=many, key=widget, on_change=_hold, args=(key, widget)
    )
    st.caption(formats)
    held = st.session_state.get(f"held {key}", [])
    if held and not given:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.line(
                f"Still here from before: {held[0].name}" + f" and {len(held) - 1:,} more" * (len(held) > 1)
            )
            st.button("Remove", key=f"remove {key}", on_click=forget_input, args=(key,))
    return held, st.session_state.get(f"held id {key}")


def encoding_choice(key: str, **options: Any) -> str | None:
    return st.selectbox(
        "Encoding",
        list(ENCODINGS),
        None,
        format_func=lambda name: f"{name} ({ENCODINGS[name]})" if name in ENCODINGS else name,
        placeholder="As detected",
        accept_new_options=True,
        key=key,
        **options,
    )
