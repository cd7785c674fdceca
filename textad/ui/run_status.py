"""Starting a run, and what a page shows while it waits, works or has failed."""

from collections.abc import Callable
from typing import NoReturn

import streamlit as st

from textad.errors import InputError, StorageError
from textad.store import jobs
from textad.store.request import Request
from textad.store.run import MANIFEST, NewerFormatError, Run
from textad.ui import literal
from textad.ui.browser import once
from textad.ui.deleted import undo_offers
from textad.ui.history import show_history
from textad.ui.loss_curve import show_loss_curve
from textad.ui.navigation import PAGE_OF_KIND, current_run, open_run, showing_errors
from textad.ui.view_state import hold_view
from textad.ui.visitors import workspace
from textad.view import View


def start(request: Request, view: View | None = None) -> NoReturn:
    """Opens at the default `view`, even where this tab has seen the same run before."""
    run_id = jobs.submit(workspace(), request)
    hold_view(run_id, view)
    open_run(PAGE_OF_KIND[request.kind], run_id)


def stamp(run: Run) -> int:
    """Changes when a run is redone, so it belongs in the key of any cache."""
    manifest = run.folder / MANIFEST
    return manifest.stat().st_mtime_ns if manifest.exists() else 0


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    amount = f"{max(seconds, 1):.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
    return f" · about {amount} left in this step"


@st.fragment(run_every=0.5)
def _progress(job: jobs.Job) -> None:
    if not job.ticket:
        st.rerun()
    state, ahead = job.state(), job.jobs_ahead()
    waiting = f"Waiting: number {ahead} in the queue"
    # Stage names are textad's own, never user text.
    st.progress(state.fraction, waiting if ahead else state.stage + _time_left(state.seconds_left))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Cancel", once("cancel run"), icon=":material/close:"):
            job.cancel()
            st.rerun()
        st.caption("You can reload, use the other pages or close this tab. The run goes on.")
    for note in state.notes:
        literal.notice(note, "warning")
    if len(state.losses) > 1:
        show_loss_curve(state.losses)
    if preview := job.preview():
        st.subheader("Provisional ranking", anchor=False)
        basis = "a quick first reading" if preview.by_student else "the words alone"
        st.caption(f"From {basis}. The full ranking replaces it when the encoder has finished.")
        literal.numbered(preview.texts)


def _stopped(job: jobs.Job, failure: str, page_name: str) -> None:
    literal.notice(failure, "error")
    # Discard is at the far end from where Cancel was, or a second click would land on it.
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        again = st.button("Start again", once("start again"), type="primary", icon=":material/refresh:")
        discard = st.button("Discard", once("discard"), icon=":material/delete:")
    if again:
        with showing_errors():
            job.restart()
            st.rerun()
    if discard:
        with showing_errors():
            job.discard()
            open_run(page_name, job.id if job.workspace.run(job.id).exists else None)


def redo_button(run: Run, label: str) -> None:
    if st.button(label, icon=":material/refresh:"):
        with showing_errors():
            jobs.redo(workspace(), run.id)
            st.rerun()


def new_button(page_name: str, label: str = "New analysis") -> None:
    if st.button(label, icon=":material/add:"):
        open_run(page_name, None)


def header(answer: str, about: str, page_name: str, run: Run | None = None) -> None:
    left, right = st.columns([5, 2], vertical_alignment="center")
    with left:
        literal.headline(answer, about)
    with right, st.container(horizontal=True, horizontal_alignment="right"):
        if run:
            show_history(run)
        new_button(page_name)


def _title(job: jobs.Job) -> str:
    try:
        return Request.read(job.folder).title
    except StorageError:
        return ""


def _show_run(run_id: str, page_name: str, results: Callable[[Run], None]) -> None:
    job, run = jobs.Job(workspace(), run_id), workspace().run(run_id)
    if job.exists:
        failure = job.failure()
        header("Stopped" if failure else "Working on it", _title(job), page_name)
        if failure:
            _stopped(job, failure, page_name)
        else:
            _progress(job)
        return
    if not run.exists:
        raise InputError("There is no such run here. It may have been deleted; start a new one.")
    try:
        if (home_page := PAGE_OF_KIND.get(run.manifest()["kind"], page_name)) != page_name:
            st.session_state[f"open run {page_name}"] = None
            open_run(home_page, run_id)
        run.touch()
        results(run)
    except StorageError as error:
        literal.notice(str(error), "error")
        with st.container(horizontal=True):
            if not isinstance(error, NewerFormatError):
                redo_button(run, "Run it again")
            new_button(page_name, "Start a new one")


def form_or_run(page_name: str, form: Callable[[], None], results: Callable[[Run], None]) -> None:
    if run_id := current_run(page_name):
        try:
            _show_run(run_id, page_name, results)
        except InputError as error:
            literal.notice(str(error), "error")
            new_button(page_name, "Start a new one")
            undo_offers()
    else:
        undo_offers()
        form()
