"""A finished corpus run: the answer, and a tab for each way of looking."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from textad.anomaly.notes import EncoderFallback
from textad.anomaly.review.review import Review
from textad.anomaly.review.validate_view import settled
from textad.anomaly.review.view import CorpusView
from textad.store.corpus_review import reviewed
from textad.store.corpus_runs import CorpusRun, fitted_by, open_corpus_run
from textad.store.run import Run
from textad.ui import literal
from textad.ui.corpus import export, overview, reading_list, refit, search, text_map, themes, try_text
from textad.ui.corpus.marking import ask_first
from textad.ui.corpus.page import CorpusPage
from textad.ui.differences import show_differences
from textad.ui.history import undo_bar
from textad.ui.navigation import showing_errors
from textad.ui.run_status import header, redo_button, stamp, start
from textad.ui.view_state import ViewState, held_view
from textad.views.corpus_settings import differences, ranking_differences
from textad.views.corpus_summary import MISLEADING_WITHOUT

TABS = {
    "Overview": overview.show,
    "Look for": search.show,
    "Texts": reading_list.show,
    "Themes": themes.show,
    "Map": text_map.show,
    "Try a text": try_text.show,
    "Export": export.show,
    "Settings": refit.show,
}


@st.cache_resource(max_entries=4, show_spinner="Opening the run")
def _opened(folder: str, versions: tuple[int, int]) -> CorpusRun:
    return open_corpus_run(Run(Path(folder)))


def _open(run: Run) -> CorpusRun:
    """The nearest normal texts come and go with the run that fitted the detector."""
    return _opened(str(run.folder), (stamp(run), stamp(Run(run.folder.with_name(fitted_by(run) or run.id)))))


def summary(run: Run) -> str:
    """What the run's page says in this tab."""
    view = held_view(run.id, CorpusView())
    if (view.rank, view.weights, view.threshold, view.rate) == ("", (), None, None):
        return run.manifest()["summary"]
    review = Review(_open(run), view)
    return " · ".join([review.answer, *(difference.text for difference in ranking_differences(review))])


def _notes(result: CorpusRun) -> None:
    """What could pass for an all-clear stands out."""
    for note in result.notes:
        if isinstance(note, MISLEADING_WITHOUT):
            literal.notice(note.worded("page"), "warning" if isinstance(note, EncoderFallback) else "info")
        if isinstance(note, EncoderFallback) and result.asked_for:
            redo_button(result.run, "Try the download again")
    ignored = result.model.settings.ignore
    quiet = [note for note in result.notes if not isinstance(note, MISLEADING_WITHOUT)]
    literal.notes([*quiet, *[f"Ignored: {', '.join(ignored)}."] * bool(ignored)])


def _estimates(page: CorpusPage) -> None:
    result = page.result
    if result.model.screen is None or page.review.method == "auto":
        return
    literal.notice("For the texts that the encoder did not read, this ranking's values are estimates.")
    if result.asked_for and st.button("Read them all", icon=":material/menu_book:"):
        start(result.again(replace(result.asked_for, read_everything=True), result.choice), page.view)


def _set_aside(result: CorpusRun) -> None:
    for number, aside in enumerate(result.set_aside):
        key = f"difference-aside-{number}"
        with st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", width="content", key=key
        ):
            literal.line(f"Set aside, but kept in exports: {aside.title}", "setting")
            back = st.button(
                "Bring back",
                f"back {number} {result.run.id}",
                type="tertiary",
                size="small",
                icon=":material/undo:",
            )
        if back:
            start(result.without([other for other in result.set_aside if other is not aside]))


def show_results(run: Run) -> None:
    result = _open(run)
    state = ViewState(run.id, CorpusView(), lambda view: settled(view, result))
    review = Review(result, state.view)
    # Containers keep the tabs in their place, whatever comes and goes above them.
    with st.container(), showing_errors():
        review = reviewed(result, state.view)
    page = CorpusPage(result, review, state)
    with st.container():
        compared = f", compared with {result.compared_with}" * bool(result.compared_with)
        header(review.answer, run.title + compared, "corpus", run)
        _notes(result)
        with showing_errors():
            _set_aside(result)
            _estimates(page)
        show_differences(state, differences(review))
    with state.tabs("tab", list(TABS)), showing_errors():
        TABS[page.view.tab](page)
    if not ask_first(page):
        undo_bar(run, with_answers=page.view.tab != "Look for")  # a search has its own Undo
