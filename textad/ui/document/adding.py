"""Adding late essays, the task sheet or sources to a finished run."""

from dataclasses import replace

import streamlit as st

from textad.evaluation.truths import DocumentSet
from textad.reading import Document
from textad.ui import literal
from textad.ui.document.form import documents_input
from textad.ui.document.page import DocumentPage
from textad.ui.document.starting import analyse
from textad.ui.uploads import forget_input

_KINDS = {"documents": "Late essays", "task": "The task sheet", "sources": "Sources"}
_CAPTIONS = ("They join the class.", "Its wording is ignored.", "Every essay is compared with them.")


def _go_on(page: DocumentPage, given: DocumentSet, tab: str) -> None:
    view = page.view.changed(tab=tab, pair=0, document=None)
    analyse(
        given,
        page.result.settings,
        page.result.run.data_set.id,
        view,
        already_read=page.result.given.documents,
    )


def compare_with(page: DocumentPage, kind: str, documents: list[Document]) -> None:
    given = page.result.given
    _go_on(
        page,
        replace(given, task=documents) if kind == "task" else replace(given, sources=documents),
        "Shared passages",
    )


def show(page: DocumentPage) -> None:
    given, slot = page.result.given, f"added {page.result.run.id}"
    for kind in ("task", "sources"):
        if held := getattr(given, kind):
            with st.container(horizontal=True, vertical_alignment="center"):
                literal.line(f"{_KINDS[kind]}: {', '.join(one.name for one in held)}", "setting")
                if st.button("Remove", key=f"remove {kind}", type="tertiary", icon=":material/close:"):
                    compare_with(page, kind, [])
    kind = st.radio("Add", _KINDS, format_func=_KINDS.__getitem__, captions=_CAPTIONS, horizontal=True)
    about = "The class keeps your marks and notes. The essays that are here aren't read again."
    added = documents_input(slot, "Files to add", about, "Paste the text")
    if st.button("Add them", type="primary", disabled=added is None) and added:
        forget_input(slot)
        if kind == "documents":
            _go_on(page, given.with_late(added), "Class")
        else:
            compare_with(page, kind, getattr(given, kind) + added.documents)
