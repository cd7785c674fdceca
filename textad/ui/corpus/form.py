"""Starting a corpus run."""

from dataclasses import replace
from typing import NoReturn

import streamlit as st

from textad.anomaly.fitting import check_size
from textad.anomaly.preparing.table import prepare
from textad.anomaly.storage import load_model
from textad.errors import StorageError
from textad.files import scratch_folder
from textad.reading import Upload
from textad.store.corpus_runs import baseline_of, corpus_request, detector_bytes, fitted_by, run_that_fitted
from textad.store.run import Run
from textad.ui import literal
from textad.ui.corpus.advanced import advanced_settings
from textad.ui.corpus.column_choice import column_choice
from textad.ui.corpus.sample import open_sample_corpus
from textad.ui.corpus_input import corpus_input
from textad.ui.navigation import open_run
from textad.ui.run_status import start
from textad.ui.uploads import forget_input
from textad.ui.visitors import check_encoder, workspace

THEMSELVES, REFERENCE, EARLIER_RUN, DETECTOR = (
    "Each other",
    "Known-normal texts",
    "An earlier run",
    "A saved detector",
)
COMPARE_WITH, CHOSEN_RUN = "compare with", "earlier run"


def _checked(detector: Upload) -> Upload:
    with scratch_folder() as folder:
        (folder / "detector").write_bytes(detector.data)
        check_encoder(load_model(folder / "detector", detector.name).settings.encoder)
    return detector


def compare_with_run(run: Run) -> NoReturn:
    """Open the form for a new batch."""
    st.session_state.update({COMPARE_WITH: EARLIER_RUN, CHOSEN_RUN: run.id})
    forget_input("corpus")
    open_run("corpus", None)


def _has_detector(run: Run) -> bool:
    try:
        return run.request.kind == "corpus"
    except StorageError:
        return False


def _earlier_run() -> Run | None:
    runs = {run.id: run for run in workspace().runs() if _has_detector(run)}
    if not runs:
        st.caption("There is no earlier corpus run yet.")
        return None
    labels = {run_id: f"{run.title} ({run_id[:6]})" for run_id, run in runs.items()}
    # Held apart from the widget, which forgets. No run is chosen unasked.
    held = st.session_state.get(CHOSEN_RUN)
    chosen = st.session_state[CHOSEN_RUN] = st.selectbox(
        "Earlier run",
        list(runs),
        list(runs).index(held) if held in runs else None,
        labels.__getitem__,
        key="earlier run chosen",
        placeholder="Choose a run",
    )
    if chosen is None:
        return None
    literal.line(f"Your texts will be compared with {baseline_of(runs[chosen])}.")
    return runs[chosen]


def show_form() -> None:
    st.title("Which texts don't belong?", anchor=False)
    literal.line(
        "Give textad tickets, reviews, answers or posts. It needs no labels and no settings.", "lead"
    )
    corpus = corpus_input("corpus", "Your texts")
    columns = column_choice(corpus, "form") if corpus else None
    against = st.radio(
        "Compare them with",
        (THEMSELVES, REFERENCE, EARLIER_RUN, DETECTOR),
        horizontal=True,
        key=COMPARE_WITH,
        persist_state="session",
        help="To see what is new in a fresh batch, compare it with known-normal texts or an earlier run.",
    )
    reference = corpus_input("reference", "Known-normal texts") if against == REFERENCE else None
    run = _earlier_run() if against == EARLIER_RUN else None
    upload = st.file_uploader("A .textad file") if against == DETECTOR else None
    settings = None
    if against in (THEMSELVES, REFERENCE):
        with st.expander("Advanced"):
            settings = advanced_settings("form")

    ready = columns is not None and (
        against == THEMSELVES or any(part is not None for part in (reference, run, upload))
    )
    with st.container(horizontal=True):
        go = st.button("Find unusual texts", type="primary", disabled=not ready, icon=":material/search:")
        sample = corpus is None and st.button("Try the sample", type="tertiary")
    if sample:
        open_sample_corpus()
    if go and corpus:
        detector, baseline = None, ""
        if upload:
            detector = _checked(Upload(upload.name, upload.getvalue()))
            baseline = run_that_fitted(workspace(), detector)
        elif run:
            detector, baseline = _checked(Upload(baseline_of(run), detector_bytes(run))), fitted_by(run)
        elif len(texts := (reference or corpus).texts) < 1000:  # a quick refusal; the worker checks the rest
            check_size(prepare(texts))
        request = corpus_request(corpus, settings, reference, detector, columns)
        start(replace(request, baseline=baseline))
