"""The little that has to run in the browser itself. The script is assets/page.js."""

import json
import secrets

import streamlit as st
from PIL import Image

from textad.app_files import ASSETS


def once(key: str) -> str:
    """A button's key. The second click of a double click on it is ignored, since another may be there by then."""
    return f"once {key}"


def run_script(name: str, /, **values: object) -> None:
    """Run a file of assets/ whose text is one function, with `values` as its argument."""
    function = (ASSETS / name).read_text(encoding="utf-8")
    with st.container(key=f"script-{name}"):
        st.html(f"<script>(\n{function}\n)({json.dumps(values)})</script>", unsafe_allow_javascript=True)


def guard_page() -> None:
    """Ignore double clicks where `once` asks for it, and reload when the server has lost this tab's session."""
    pixels = st.session_state.setdefault("session picture", secrets.token_bytes(16))
    with st.container(key="script-session"):
        st.image(Image.frombytes("L", (4, 4), pixels), output_format="PNG")
    run_script("page.js")
