"""A finished corpus run: the answer, the cut-off, and a tab for each way of looking."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import streamlit as st

from textad.anomaly.reasons import cut_note
from textad.runs.corpus_runs import CorpusRun, open_corpus_run
from textad.runs.marks import read_marks
from textad.runs.store import Run
from textad.ui import literal
from textad.ui.corpus import export, groups, reading_list, refit, text_map, themes, try_text
from textad.ui.corpus.filters import filters
from textad.ui.corpus.ranking_controls import choose_ranking
from textad.ui.memory import Memory
from textad.ui.navigation import showing_errors
from textad.ui.run_status import header, redo_button, stamp
from textad.views.corpus_bars import score_histogram
from textad.views.review import Lookup, Review

TABS = ("Texts", "Themes", "Groups", "Map", "Try a text", "Export", "Settings")


@st.cache_resource(max_entries=4, show_spinner="Opening the run")
def _open(folder: str, version: int) -> tuple[CorpusRun, Lookup]:
    result = open_corpus_run(Run(Path(folder)))
    return result, Lookup(result)


def _notes(result: CorpusRun) -> None:
    notes = list(result.model.notes)
    if result.fell_back:
        literal.notice(notes.pop(0), "warning")
        redo_button(result.run, "Try the download again")
    scored = result.scored
    if cut := int(scored.cut.sum()):
        remedy = (
            "" if result.model.settings.read_everything else " “Read everything”, under Settings, reads all."
        )
        notes.append(cut_note(cut, len(scored), result.model.tokens) + remedy)
    if repeats := int((scored.leaders != np.arange(len(scored))).sum()):
        notes.append(
            f"Duplicates and near-duplicates ({repeats:,} repeats) are listed once, with their count."
        )
    if unscored := int((scored.contexts < 0).sum()):
        notes.append(f"Rows with no words, and so no score: {unscored:,}.")
    literal.notes(notes)


def show_results(run: Run) -> None:
    result, lookup = _open(str(run.folder), stamp(run))
    memory = Memory((run.folder, stamp(run)))
    top = st.container()
    chart, controls = st.columns([3, 2], gap="large", vertical_alignment="center")
    with controls:
        review = choose_ranking(result, memory)
    with top:
        compared = ", compared with the reference" * result.is_new_batch
        header(review.answer, (run.name or result.corpus.name) + compared, "corpus")
        _notes(result)
    with chart:
        st.html(score_histogram(review.scores, review.threshold))

    tabs = dict(zip(TABS, st.tabs(TABS, key="tab", on_change="rerun", bind="query-params"), strict=True))
    name = next((name for name, tab in tabs.items() if tab.open), TABS[0])
    with tabs[name]:
        _tab(name, review, lookup, memory)


@st.fragment
def _tab(name: str, review: Review, lookup: Lookup, memory: Memory) -> None:
    """A fragment, so that a filter or a mark doesn't redraw the top of the page."""
    with showing_errors():
        review = replace(review, marks=read_marks(review.result.run))
    with showing_errors():
        if name == "Texts":
            reading_list.show(review, filters(review, lookup, memory), memory)
        elif name == "Themes":
            themes.show(review)
        elif name == "Groups":
            groups.show(review, filters(review, lookup, memory), memory)
        elif name == "Map":
            text_map.show(review, filters(review, lookup, memory), lookup, memory)
        elif name == "Try a text":
            try_text.show(review, memory)
        elif name == "Export":
            export.show(review)
        else:
            refit.show(review.result)
