"""Showing user text as typed. Streamlit's alerts, headings and labels would read it as Markdown."""

from collections.abc import Iterable
from html import escape
from typing import Any, Literal

import streamlit as st

from textad.notes import Note, worded
from textad.surrogates import encodable


def _escaped(text: str) -> str:
    return escape(encodable(text))


def notice(text: str, level: Literal["info", "warning", "error"] = "info") -> None:
    role = "status" if level == "info" else "alert"
    st.html(f'<div class="ta-notice {level}" role="{role}">{_escaped(text)}</div>')


def headline(answer: str, about: str) -> None:
    st.html(f'<div class="ta-over">{_escaped(about)}</div><h1 class="ta-answer">{_escaped(answer)}</h1>')


def line(text: str, style: Literal["small", "strong", "lead", "setting", "text"] = "text") -> None:
    width: Any = "content" if style == "setting" else "stretch"
    st.html(f'<div class="ta-{style}">{_escaped(text)}</div>', width=width)


def notes(texts: Iterable[Note | str]) -> None:
    if lines := "".join(f"<div>{_escaped(text)}</div>" for text in worded(texts, "page")):
        st.html(f'<div class="ta-small">{lines}</div>')


def numbered(texts: Iterable[str]) -> None:
    st.html(f'<ol class="ta-list">{"".join(f"<li>{_escaped(text)}</li>" for text in texts)}</ol>')


def bullets(texts: Iterable[str]) -> None:
    st.html(f'<ul class="ta-list">{"".join(f"<li>{_escaped(text)}</li>" for text in texts)}</ul>')


def chart(figure: Any, key: str, **options: Any) -> Any:
    options.setdefault("config", {"displayModeBar": False})
    return st.plotly_chart(figure, key=key, **options)
