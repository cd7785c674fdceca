"""The list of runs: open, name and delete."""

import time

import streamlit as st

from textad import limits
from textad.errors import StorageError
from textad.runs import jobs
from textad.runs.eviction import size_of
from textad.runs.store import MARKS, Request, Run
from textad.ui import literal
from textad.ui.navigation import PAGE_OF_KIND, PAGES, open_run, page
from textad.ui.visitors import workspace

SHOWN_AT_FIRST = 30


def _kind_and_title(job_or_run: jobs.Job | Run) -> tuple[str, str]:
    try:
        request = Request.read(job_or_run.folder, with_files=False)
    except StorageError:
        return "corpus", "A run that can't be opened"
    return request.kind, request.title


def _row(title: str, details: str, kind: str, run_id: str, key: str) -> st.delta_generator.DeltaGenerator:
    """Returns the place for more buttons."""
    text, buttons = st.container(border=True).columns([3, 2], vertical_alignment="center")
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
        else:
            actions.button("Discard", key=f"discard {job.id}", on_click=job.discard)


def _created(run: Run) -> float:
    try:
        return run.manifest()["created"]
    except StorageError:
        return 0.0


def _finished(run: Run) -> None:
    kind, title = _kind_and_title(run)
    try:
        facts = [run.manifest()["summary"], time.strftime("%d %b %Y, %H:%M", time.localtime(_created(run)))]
    except StorageError as error:
        facts = [str(error)]
    has_marks = (run.folder / MARKS).exists()
    facts = [
        PAGE_OF_KIND.get(kind, "corpus").capitalize(),
        *facts,
        f"{size_of(run.folder) / limits.MEGABYTE:.1f} MB",
    ]
    with _row(run.name or title, " · ".join([*facts, *["has marks"] * has_marks]), kind, run.id, "run"):
        with st.popover("Name"):
            name = st.text_input("A run with a name is kept for good", run.name, 200, key=f"name {run.id}")
            if name.strip() != run.name:
                run.rename(name)
                st.rerun()
        with st.popover("Delete"):
            st.write(
                "This deletes the run" + (" and its marks" if has_marks else "") + ". It can't be undone."
            )
            st.button("Delete it", key=f"delete {run.id}", type="primary", on_click=_delete, args=(run,))


def _delete(run: Run) -> None:
    run.delete()
    for name in PAGES:
        if st.session_state.get(f"open run {name}") == run.id:
            st.session_state[f"open run {name}"] = None


def show_runs() -> None:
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
