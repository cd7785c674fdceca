"""Download buttons. A file is made when its button is pressed, not at every rerun."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

import pandas as pd
import streamlit as st

from textad.export import FORMATS, table_bytes


def file_stem(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", PurePosixPath(name.removesuffix(".gz")).stem).strip("-.")[:80] or "textad"


def download(label: str, file_name: str, make: Callable[[], bytes | str], primary: bool = False) -> None:
    st.download_button(
        label,
        make,
        file_name,
        on_click="ignore",
        icon=":material/download:",
        type="primary" if primary else "secondary",
    )


def format_choice() -> str:
    return str(st.segmented_control("Format", FORMATS, default="csv", required=True, format_func=str.upper))


def table_download(
    label: str, stem: str, file_format: str, make: Callable[[], pd.DataFrame], primary: bool = False
) -> None:
    download(label, f"{stem}.{file_format}", lambda: table_bytes(make(), file_format), primary)
