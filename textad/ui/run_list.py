"""The Runs page: the queue, and each data set with its runs."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textad import limits
from textad.errors import StorageError
from textad.store import jobs, trash
from textad.store.data_set import OWN_NAME, UNREADABLE, DataSet
from textad.store.eviction import size_of
from textad.store.request import Request
from textad.store.review import MARK
from textad.store.run import RUNS, Run
from textad.ui import literal
from textad.ui.browser import once
from textad.ui.corpus import results as corpus_results
from textad.ui.deleted import undo_offers
from textad.ui.document import results as document_results
from textad.ui.navigation import PAGE_OF_KIND, PAGES, open_run, page, showing_errors
from textad.ui.visitors import workspace
from textad.views.run_settings import settings_in_words
from textad.wording import counted

SHOWN_AT_FIRST = 30
# These depend on the threshold in use.
_SUMMARIES = {"corpus": corpus_results.summary, "documents": document_results.summary}


def _request(folder: Path) -> Request:
    try:
        return Request.read(folder)
    except StorageError:
        return Request("corpus", "A run that can't be opened", {})


def _row(title: str, details: list[str], key: str) -> DeltaGenerator:
    """Returns the place for buttons. All is keyed, so nothing passes to a row that moves up."""
    text, buttons = st.container(key=key).columns([3, 2], vertical_alignment="center")
    with text.container(gap=None):
        literal.line(title, "strong" if key.startswith(("data", "job")) else "text")
        literal.line(" · ".join(filter(None, details)), "small")
    return buttons.container(horizontal=True, horizontal_alignment="right")


def _trying(action: Callable[[], None]) -> None:
    with showing_errors():
        action()


def _open_button(request: Request, run_id: str, place: str) -> None:
    if st.button("Open", key=f"open {place} {run_id}"):
        open_run(PAGE_OF_KIND.get(request.kind, "corpus"), run_id)


@st.fragment(run_every=1)
def _unfinished(known: list[jobs.Job]) -> None:
    if not all(job.exists for job in known):
        st.rerun()
    places = {job: place for place, job in enumerate(jobs.queue())}
    for job in sorted(known, key=lambda job: places.get(job, len(places))):
        request, place = _request(job.folder), places.get(job)
        status = f"Waiting: number {place} in the queue" if place else job.failure() or job.state().stage
        details = [status, *settings_in_words(request, job.data_set)]
        with st.container(border=True), _row(request.title, details, f"job-{job.id}"):
            if place is None:  # at the far end from Cancel, or a second click would land on it
                st.button("Discard", key=once(f"discard {job.id}"), on_click=_trying, args=(job.discard,))
            _open_button(request, job.id, "job")
            label, action = ("Start again", job.restart) if place is None else ("Cancel", job.cancel)
            st.button(label, key=once(f"{label} {job.id}"), on_click=_trying, args=(action,))


def _naming(data_set: DataSet, key: str) -> None:
    name = data_set.name_of(key)
    # Saved only when typed in, and drawn anew when another tab has changed it.
    box = f"name {data_set.id} {key} {abs(hash(name))}"
    with st.popover("Name", key=f"naming-{data_set.id}-{key}"):
        st.text_input(
            "What has a name is kept for good",
            name,
            200,
            box,
            on_change=lambda: _trying(lambda: data_set.rename(st.session_state[box], key)),
        )


@st.dialog("Delete this?")
def _confirm_deletion(title: str, consequence: str, key: str, delete: Callable[[], None]) -> None:
    literal.line(title, "strong")
    st.write(f"{consequence} You can undo this for {trash.UNDO_SECONDS // 60} minutes.")
    with st.container(horizontal=True):
        confirmed, keep = st.button("Delete it", key=f"delete it {key}", type="primary"), st.button("Keep it")
    with showing_errors():
        if confirmed:
            delete()
            for name in PAGES:
                if (shown := st.session_state.get(f"open run {name}")) and not workspace().run(shown).exists:
                    st.session_state[f"open run {name}"] = None
        if confirmed or keep:
            st.rerun()


def _run(run: Run, data_set: DataSet, is_only: bool) -> None:
    request = _request(run.folder)
    try:
        manifest = run.manifest()
        summary = _SUMMARIES[request.kind](run) if request.kind in _SUMMARIES else manifest["summary"]
        made = time.strftime("%d %b %Y, %H:%M", time.localtime(manifest["created"]))
    except StorageError as error:
        summary, made = str(error), ""
    title = f"{name}: {summary}" if (name := run.name) else summary
    upload = request.title * (request.title != data_set.description().get("title"))
    with _row(title, [made, upload, *settings_in_words(request, data_set)], f"run-{run.id}"):
        _open_button(request, run.id, "run")
        if data_set.exists and (name or not is_only):
            _naming(data_set, run.id)
        delete = not is_only and st.button("Delete run", key=f"delete {run.id}")
    if delete:
        keeps = "Its data set stays, with your marks and notes."
        _confirm_deletion(title, keeps, run.id, partial(trash.delete_analysis, workspace(), run.folder))


def _review_facts(data_set: DataSet) -> list[str]:
    try:
        marks = len(data_set.review.values(MARK))
    except StorageError as error:
        return [str(error)]
    unreadable = data_set.folder / UNREADABLE
    kept = f"Some marks or notes of an earlier version can't be read; they are in {unreadable}"
    return [f"has marks: {marks:,}" * bool(marks), kept * unreadable.exists()]


def _data_set(data_set: DataSet, folders: list[Path]) -> None:
    runs = sorted((Run(one) for one in folders if one.parent.name == RUNS), key=lambda run: -run.created)
    with st.container(border=True, gap="xsmall"):
        if data_set.exists:
            details = [
                PAGE_OF_KIND.get(data_set.description().get("kind", ""), "corpus").capitalize(),
                counted(len(runs), "run") if folders else "no runs",
                f"{sum(map(size_of, [data_set.folder, *folders])) / limits.MEGABYTE:.1f} MB",
                *_review_facts(data_set),
            ]
            with _row(data_set.title, details, f"data-{data_set.id}"):
                _naming(data_set, OWN_NAME)
                delete = st.button("Delete", key=f"delete {data_set.id}")
            if delete:
                goes = "Its texts, its runs and all your marks and notes go with it."
                _confirm_deletion(
                    data_set.title, goes, data_set.id, partial(jobs.delete_data_set, workspace(), data_set)
                )
        for run in runs:
            _run(run, data_set, data_set.exists and len(folders) == 1)


def _last_run(folders: list[Path]) -> float:
    return max((Run(folder).created for folder in folders), default=0.0)


def show_runs() -> None:
    undo_offers()
    analyses = {data_set: list[Path]() for data_set in workspace().data_sets()} | workspace().analyses()
    if not analyses:
        literal.notice("There are no runs yet. Start one, and it is kept here.")
        st.page_link(page("corpus"), label="Find unusual texts in a corpus")
        st.page_link(page("document"), label="Find changes of writer in a document")
        return
    if unfinished := jobs.jobs_of(workspace()):
        st.subheader("Queue", anchor=False)
        _unfinished(unfinished)
    # A first run that is still in the queue is listed there alone.
    listed = [
        (data_set, folders)
        for data_set, folders in sorted(analyses.items(), key=lambda entry: -_last_run(entry[1]))
        if not folders or data_set.is_reviewed or any(folder.parent.name == RUNS for folder in folders)
    ]
    if not listed:
        return
    st.subheader("Data sets", anchor=False)
    st.caption(
        "Marks and notes belong to the data set, and show in each of its runs. "
        f"Past {limits.CACHE_MB.value:,} MB the least recently used runs go, "
        "but none of a data set that you marked or named."
    )
    everything = len(listed) > SHOWN_AT_FIRST and st.toggle(f"Show all {len(listed):,}")
    for data_set, folders in listed if everything else listed[:SHOWN_AT_FIRST]:
        _data_set(data_set, folders)
