"""A finished document run: a table of its documents, or one of them."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import streamlit as st

from textad.breach.analysis import BreachSettings
from textad.breach.verdict import CAVEATS, decide
from textad.runs.adopted import adopted_threshold
from textad.runs.document_runs import DocumentRun, open_document_run
from textad.runs.skip_thought_runs import MODEL
from textad.runs.store import Run
from textad.ui import literal
from textad.ui.document.form import LENS_LABELS, PREFERRED, analyse
from textad.ui.document.one_document import show_document
from textad.ui.downloads import download, table_download
from textad.ui.memory import Memory
from textad.ui.navigation import open_run, showing_errors
from textad.ui.run_status import header, redo_button, stamp
from textad.ui.visitors import workspace


@st.cache_resource(max_entries=8, show_spinner="Opening the run")
def _open(folder: str, version: int) -> DocumentRun:
    return open_document_run(Run(Path(folder)))


def _lens_controls(result: DocumentRun, opened: int | None) -> None:
    settings = result.analyses[0].settings
    # A fresh key after each change, so that coming back to this run shows its own settings.
    key = f"{result.run.id} {st.session_state.setdefault('lens changes', 0)}"
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        lens = st.segmented_control(
            "Look for",
            list(LENS_LABELS),
            default=settings.lens,
            required=True,
            format_func=LENS_LABELS.__getitem__,
            key=f"lens {key}",
            label_visibility="collapsed",
        )
        skip = settings.skip_quoted
        if settings.lens == "style":
            skip = st.toggle("Leave out quotations, headings and references", skip, key=f"skip {key}")
    if (wanted := replace(settings, lens=lens, skip_quoted=skip)) != settings:
        st.session_state["lens changes"] += 1
        st.session_state["document to reopen"] = (result.given, opened)
        with showing_errors():
            analyse(result.given, wanted)


def _overview(result: DocumentRun, memory: Memory) -> None:
    threshold = adopted_threshold(workspace(), result.analyses[0].settings)
    verdicts = [decide(analysis, threshold) for analysis in result.analyses]
    table = pd.DataFrame(
        {
            "Document": [analysis.document.name for analysis in result.analyses],
            "Answer": [verdict.answer for verdict in verdicts],
            "Borders": [len(verdict.borders) for verdict in verdicts],
            "Highest score": [pd.Series(verdict.statistic).max() for verdict in verdicts],
            "Sentences": [len(analysis.sentences) for analysis in result.analyses],
        }
    )
    marked = int((table["Borders"] > 0).sum())
    header(
        f"Changes found in {marked:,} of {len(table):,} documents",
        result.run.name or result.run.title,
        "document",
    )
    if rates := [verdict.false_alarm_rate for verdict in verdicts if verdict.false_alarm_rate is not None]:
        literal.notice(
            f"If each had a single writer, about {sum(rates):.1f} would be marked by chance alone."
        )
    literal.notes([*CAVEATS, *result.problems])
    _lens_controls(result, None)
    number = st.column_config.NumberColumn(format="%.2f")
    event = st.dataframe(
        table,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-cell",
        column_config={"Highest score": number},
    )
    st.caption("Click a heading to sort, or a row to open that document.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        named = st.selectbox(
            "Open", range(len(table)), None, table["Document"].__getitem__, placeholder="Choose a document"
        )
        table_download("Download the table", "documents", "csv", lambda: table)
    chosen = event.selection.cells[0][0] if event.selection.cells else named
    if chosen is not None:
        memory.values["document"] = int(chosen)
        st.rerun()


def _trained_encoder(run: Run) -> None:
    run.verify()
    header("Your skip-thought encoder is ready", run.name or run.title, "document")
    st.write(
        "It is now among the encoders under Advanced, here and on the Evaluate page: uni, bi and combined."
    )
    with st.container(horizontal=True):
        if st.button("Use it", type="primary"):
            st.session_state[PREFERRED] = BreachSettings("outliers", f"{run.folder / MODEL}:combined")
            open_run("document", None)
        download("Download it", MODEL, (run.folder / MODEL).read_bytes)


def show_results(run: Run) -> None:
    if run.manifest()["kind"] == "skip-thoughts":
        _trained_encoder(run)
        return
    result = _open(str(run.folder), stamp(run))
    memory = Memory((run.folder, stamp(run)))
    given, opened = st.session_state.pop("document to reopen", (None, None))
    if given == result.given:
        memory.values["document"] = opened
    number = memory.values.get("document") if len(result.analyses) > 1 else 0
    if number is None:
        _overview(result, memory)
        return
    if len(result.analyses) > 1:
        st.button(
            "All documents",
            icon=":material/arrow_back:",
            type="tertiary",
            on_click=memory.values.pop,
            args=("document", None),
        )
    analysis = result.analyses[number]

    def controls() -> None:
        if analysis.offline:
            redo_button(run, "Try the download again")
        _lens_controls(result, number)

    truth = result.given.truths.get(analysis.document.name)
    show_document(analysis, truth, Memory((run.folder, stamp(run), number)), controls)
    literal.notes(result.problems if len(result.analyses) == 1 else [])
