"""The pages, and what every one of them shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import streamlit as st

from textad.app_files import APP_FOLDER, ASSETS
from textad.errors import TextadError
from textad.store.startup import open_store
from textad.ui import literal
from textad.ui.browser import guard_page
from textad.ui.view_state import query_of
from textad.ui.visitors import identify

# The names are the pages' URLs, which are promised to stay.
PAGES = ("home", "corpus", "document", "evaluate", "runs")
PAGE_OF_KIND = {
    "corpus": "corpus",
    "documents": "document",
    "skip-thoughts": "document",
    "evaluation": "evaluate",
}


def page(name: str) -> Any:
    # No icons: Streamlit would fetch one from Google for the browser's tab.
    return st.Page(
        APP_FOLDER / "pages" / f"{name}.py",
        title=name.capitalize(),
        url_path="start" if name == "home" else name,
        default=name == "home",
    )


def _navigation() -> Any:
    st.session_state["navigated"] = True
    # The default page answers only at "/", whatever its path.
    at_home = st.Page(
        lambda: st.switch_page(page("home")), title="Home", url_path="home", visibility="hidden"
    )
    return st.navigation([*map(page, PAGES), at_home], position="top")


@st.cache_resource(show_spinner="Bringing your runs up to date")
def _open_store() -> None:
    open_store()


def run_app() -> None:
    st.set_page_config(page_title="textad", page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large")
    styles = "".join((ASSETS / name).read_text(encoding="utf-8") for name in ("texts.css", "app.css"))
    st.html(f"<style>{styles}</style>")
    chosen = _navigation()
    guard_page()
    with showing_errors():
        identify()
        _open_store()
        chosen.run()


def enter() -> None:
    """Every page starts with this: on a cold server, a deep link runs the page without app.py."""
    if "navigated" not in st.session_state:
        _navigation()
        st.rerun()


@contextmanager
def showing_errors() -> Iterator[None]:
    try:
        yield
    except TextadError as error:
        literal.notice(str(error), "error")


def open_run(page_name: str, run_id: str | None) -> NoReturn:
    """Go to a page, showing a run or else its form."""
    st.session_state[f"open run {page_name}"] = run_id
    st.switch_page(page(page_name), query_params=query_of(run_id) if run_id else {})


def current_run(page_name: str) -> str | None:
    """The URL holds it through a reload, and the session through a switch of pages."""
    key = f"open run {page_name}"
    run_id = st.session_state[key] = st.query_params.get("run") or st.session_state.get(key)
    if run_id and "run" not in st.query_params:
        st.query_params.from_dict(query_of(run_id))
    return run_id
