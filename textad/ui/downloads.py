"""Download buttons. A file is made when its button is pressed, not at every rerun."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
import streamlit as st

from textad.export import FORMATS, table_bytes
from textad.ui.view_state import ViewState


def file_stem(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", PurePosixPath(name.removesuffix(".gz")).stem).strip("-.")[:80] or "textad"


def download(label: str, file_name: str, make: Callable[[], bytes | str], **options: Any) -> None:
    st.download_button(label, make, file_name, on_click="ignore", icon=":material/download:", **options)


def format_choice(state: ViewState[Any]) -> str:
    state.segments("Format", "format", {name: name.upper() for name in FORMATS})
    return state.view.format


def table_download(
    label: str, stem: str, file_format: str, make: Callable[[], pd.DataFrame], **options: Any
) -> None:
    download(label, f"{stem}.{file_format}", lambda: table_bytes(make(), file_format), **options)
