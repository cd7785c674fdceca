"""A finished document run: a table of its documents, or one of them."""

from pathlib import Path

import streamlit as st

from textad.breach.analysis import BreachSettings
from textad.breach.lenses.outliers import OUTLIERS
from textad.breach.verdict import decide
from textad.store.adopted import adopted_threshold
from textad.store.document_runs import DocumentRun, open_document_run
from textad.store.run import Run
from textad.store.skip_thought_runs import MODEL
from textad.ui import literal
from textad.ui.document import adding, class_table, shared_passages
from textad.ui.document.controls import show_settings
from textad.ui.document.form import PREFERRED
from textad.ui.document.in_class import class_bar, show_unread
from textad.ui.document.one_document import show_document
from textad.ui.document.page import DocumentPage
from textad.ui.document.view import DocumentView, settled
from textad.ui.downloads import download
from textad.ui.history import undo_bar
from textad.ui.navigation import open_run, showing_errors
from textad.ui.run_status import header, stamp
from textad.ui.view_state import ViewState, held_view
from textad.ui.visitors import workspace

TABS = {"Class": class_table.show, "Shared passages": shared_passages.show, "Add files": adding.show}


@st.cache_resource(max_entries=8, show_spinner="Opening the run")
def _open(folder: str, version: int) -> DocumentRun:
    return open_document_run(Run(Path(folder)))


def summary(run: Run) -> str:
    """What the run's page says in this tab."""
    settings = BreachSettings(**run.request.settings["analyse"])
    threshold, origin = held_view(run.id, DocumentView()).threshold, "set in this tab"
    if threshold is None:
        threshold, origin = adopted_threshold(workspace(), settings), "adopted"
    if threshold is None:
        return run.manifest()["summary"]
    result = _open(str(run.folder), stamp(run))
    verdicts = [decide(analysis, threshold) for analysis in result.analyses]
    return f"{result.answer(verdicts)} · Threshold {threshold:g}, {origin}"


def _class(page: DocumentPage) -> None:
    run = page.result.run
    with st.container():
        header(page.result.answer(page.verdicts), run.title, "document", run)
        show_settings(page)
    with page.state.tabs("tab", list(TABS)), showing_errors():
        TABS[page.view.tab](page)


def _trained_encoder(run: Run) -> None:
    run.verify()
    header("Your skip-thought encoder is ready", run.title, "document", run)
    st.write(
        "It is now among the encoders under Advanced, here and on the Evaluate page: uni, bi and combined."
    )
    with st.container(horizontal=True):
        if st.button("Use it", type="primary"):
            st.session_state[PREFERRED] = BreachSettings(OUTLIERS.name, f"{run.folder / MODEL}:combined")
            open_run("document", None)
        download("Download it", MODEL, (run.folder / MODEL).read_bytes)


def show_results(run: Run) -> None:
    if run.manifest()["kind"] == "skip-thoughts":
        _trained_encoder(run)
        return
    result = _open(str(run.folder), stamp(run))
    adopted = adopted_threshold(workspace(), result.settings)
    state = ViewState(run.id, DocumentView(), lambda view: settled(view, result, adopted))
    page = DocumentPage(result, state, adopted)
    if (number := page.view.opened(result)) is None:
        _class(page)
    elif result.is_class:
        class_bar(page, number)
        (show_document if number < len(result.analyses) else show_unread)(page, number)
    else:
        show_document(page, number)
        literal.notes(result.problems)
        with st.expander("Compare it with other essays or with sources"), showing_errors():
            adding.show(page)
    undo_bar(run)
