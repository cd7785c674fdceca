"""The list of runs: open, name and delete."""

import time
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textad import limits
from textad.errors import StorageError
from textad.runs import jobs
from textad.runs.eviction import size_of
from textad.runs.store import MARKS, UNDO_SECONDS, Request, Run
from textad.ui import literal
from textad.ui.corpus import results as corpus_results
from textad.ui.document import results as document_results
from textad.ui.navigation import PAGE_OF_KIND, PAGES, open_run, page, showing_errors
from textad.ui.visitors import workspace

SHOWN_AT_FIRST = 30
# These depend on the threshold in use.
_SUMMARIES = {"corpus": corpus_results.summary, "documents": document_results.summary}


@dataclass(frozen=True)
class _Deleted:
    run: Run
    title: str
    aside: Path


def _deleted() -> list[_Deleted]:
    return st.session_state.setdefault("deleted runs", [])


def _kind_and_title(job_or_run: jobs.Job | Run) -> tuple[str, str]:
    try:
        request = Request.read(job_or_run.folder, with_files=False)
    except StorageError:
        return "corpus", "A run that can't be opened"
    return request.kind, request.title


def _row(title: str, details: str, kind: str, run_id: str, key: str) -> DeltaGenerator:
    """Returns the place for more buttons. All is keyed by the run, so nothing passes to a row that moves up."""
    text, buttons = st.container(border=True, key=f"{key}-{run_id}").columns(
        [3, 2], vertical_alignment="center"
    )
    with text.container(gap=None):
        literal.line(title, "strong")
        literal.line(details, "small")
    actions = buttons.container(horizontal=True, horizontal_alignment="right")
    if actions.button("Open", key=f"open {key} {run_id}"):
        open_run(PAGE_OF_KIND.get(kind, "corpus"), run_id)
    return actions


@st.fragment(run_every=1)
def _unfinished(known: list[jobs.Job]) -> None:
    if not all(job.exists for job in known):
        st.rerun()
    waiting = jobs.queue()
    for job in known:
        kind, title = _kind_and_title(job)
        place = waiting.index(job) if job in waiting else None
        status = f"Waiting: number {place} in the queue" if place else job.failure() or job.state().stage
        actions = _row(title, status, kind, job.id, "job")
        if place is not None:
            actions.button("Cancel", key=f"cancel {job.id}", on_click=job.cancel)
            continue
        if actions.button("Start again", key=f"again {job.id}"):
            with showing_errors():
                job.restart()
        actions.button("Discard", key=f"discard {job.id}", on_click=job.discard)


def _created(run: Run) -> float:
    try:
        return run.manifest()["created"]
    except StorageError:
        return 0.0


def _details(run: Run, kind: str) -> str:
    try:
        summary = _SUMMARIES[kind](run) if kind in _SUMMARIES else run.manifest()["summary"]
        facts = [summary, time.strftime("%d %b %Y, %H:%M", time.localtime(_created(run)))]
    except StorageError as error:
        facts = [str(error)]
    facts += [
        f"{size_of(run.folder) / limits.MEGABYTE:.1f} MB",
        *["has marks"] * (run.folder / MARKS).exists(),
    ]
    return " · ".join([PAGE_OF_KIND.get(kind, "corpus").capitalize(), *facts])


def _rename(run: Run, key: str) -> None:
    with showing_errors():
        run.rename(st.session_state[key])


@st.dialog("Delete this run?")
def _confirm_deletion(run: Run, title: str, details: str) -> None:
    literal.line(title, "strong")
    literal.line(details, "small")
    st.write(f"Its marks go with it. You can undo this for {UNDO_SECONDS // 60} minutes.")
    with st.container(horizontal=True):
        delete, keep = st.button("Delete it", key=f"delete it {run.id}", type="primary"), st.button("Keep it")
    with showing_errors():
        if delete:
            _deleted().append(_Deleted(run, title, run.set_aside()))
            for name in PAGES:
                if st.session_state.get(f"open run {name}") == run.id:
                    st.session_state[f"open run {name}"] = None
        if delete or keep:
            st.rerun()


def _finished(run: Run) -> None:
    kind, title = _kind_and_title(run)
    title, details = run.name or title, _details(run, kind)
    with _row(title, details, kind, run.id, "run"):
        with st.popover("Name", key=f"naming-{run.id}"):
            # Saved only when typed in, and drawn anew when another tab has changed it.
            key = f"name {run.id} {abs(hash(run.name))}"
            st.text_input(
                "A run with a name is kept for good", run.name, 200, key, on_change=_rename, args=(run, key)
            )
        delete = st.button("Delete", key=f"delete {run.id}")
    if delete:
        _confirm_deletion(run, title, details)


def _undo(deleted: _Deleted) -> None:
    with showing_errors():
        deleted.run.bring_back(deleted.aside)
    _deleted().remove(deleted)


def _undo_offers() -> None:
    if offers := [deleted for deleted in _deleted() if deleted.aside.exists()]:
        with st.bottom:
            for deleted in offers:
                with st.container(horizontal=True, vertical_alignment="center"):
                    literal.line(f"Deleted {deleted.title}.", "setting")
                    st.button(
                        "Undo", deleted.aside.name, on_click=_undo, args=(deleted,), icon=":material/undo:"
                    )


def show_runs() -> None:
    workspace().erase_deleted()
    _undo_offers()
    unfinished, runs = jobs.jobs_of(workspace()), sorted(workspace().runs(), key=_created, reverse=True)
    if not unfinished and not runs:
        literal.notice("There are no runs yet. Start one, and it is kept here.")
        st.page_link(page("corpus"), label="Find unusual texts in a corpus")
        st.page_link(page("document"), label="Find changes of writer in a document")
        return
    st.caption(
        f"Past {limits.CACHE_MB.value:,} MB the least recently used runs go, but never one with marks or a name."
    )
    if unfinished:
        _unfinished(unfinished)
    everything = len(runs) > SHOWN_AT_FIRST and st.toggle(f"Show all {len(runs):,}")
    for run in runs if everything else runs[:SHOWN_AT_FIRST]:
        _finished(run)
