"""A finished corpus run: the answer, and a tab for each way of looking."""

from pathlib import Path

import streamlit as st

from textad.anomaly.notes import CouldNotCheck, EncoderFallback, Mixture
from textad.anomaly.review.review import Review
from textad.anomaly.review.settling import settled
from textad.anomaly.review.view import CorpusView
from textad.runs.corpus_runs import CorpusRun, open_corpus_run
from textad.runs.marks import read_marks
from textad.runs.store import LABELS, Run
from textad.ui import literal
from textad.ui.corpus import export, findings, reading_list, refit, text_map, themes, try_text
from textad.ui.corpus.marking import marking_bar
from textad.ui.corpus.page import CorpusPage
from textad.ui.differences import show_differences
from textad.ui.navigation import showing_errors
from textad.ui.run_status import header, redo_button, stamp
from textad.ui.view_state import ViewState, held_view
from textad.views.corpus_settings import differences, ranking_differences

_PROMINENT = (EncoderFallback, Mixture, CouldNotCheck)
TABS = {
    "Findings": findings.show,
    "Texts": reading_list.show,
    "Themes": themes.show,
    "Map": text_map.show,
    "Try a text": try_text.show,
    "Export": export.show,
    "Settings": refit.show,
}


@st.cache_resource(max_entries=4, show_spinner="Opening the run")
def _open(folder: str, version: int) -> CorpusRun:
    return open_corpus_run(Run(Path(folder)))


def summary(run: Run) -> str:
    """What the run's page says in this tab."""
    view = held_view(run.id, CorpusView())
    if (view.rank, view.weights, view.threshold, view.rate) == ("", (), None, None):
        return run.manifest()["summary"]
    review = Review(_open(str(run.folder), stamp(run)), view)
    return " · ".join([review.answer, *(difference.text for difference in ranking_differences(review))])


def _notes(result: CorpusRun) -> None:
    """What could pass for an all-clear stands out."""
    for note in result.notes:
        if isinstance(note, _PROMINENT):
            literal.notice(note.worded("page"), "warning" if isinstance(note, EncoderFallback) else "info")
        if isinstance(note, EncoderFallback) and result.asked_for:
            redo_button(result.run, "Try the download again")
    ignored = result.model.settings.ignore
    quiet = [note for note in result.notes if not isinstance(note, _PROMINENT)]
    literal.notes([*quiet, *[f"Ignored: {', '.join(ignored)}."] * bool(ignored)])


def show_results(run: Run) -> None:
    result = _open(str(run.folder), stamp(run))
    state = ViewState(run.id, CorpusView(), lambda view: settled(view, result))
    marks, accepted = {}, {}
    # Containers keep the tabs in their place, whatever comes and goes above them.
    with st.container(), showing_errors():
        marks, accepted = read_marks(run), read_marks(run, LABELS)
    page = CorpusPage(result, Review(result, state.view, marks, accepted), state)
    with st.container():
        compared = f", compared with {result.compared_with}" * bool(result.compared_with)
        header(page.review.answer, (run.name or result.corpus.name) + compared, "corpus")
        _notes(result)
        show_differences(state, differences(page.review))
    with state.tabs("tab", list(TABS)), showing_errors():
        TABS[page.view.tab](page)
    marking_bar(page)
