"""One document: the answer, the heatmap with its threshold, the evidence and the text."""

import json

import pandas as pd
import streamlit as st

from textad.breach.analysis import Analysis
from textad.breach.evidence import border_evidence
from textad.breach.verdict import CAVEATS, Verdict, decide
from textad.notes import worded
from textad.ui import literal
from textad.ui.document.controls import lens_controls, show_settings, threshold_slider
from textad.ui.document.page import DocumentPage
from textad.ui.document.true_borders import true_borders, truth_scores, truth_upload
from textad.ui.downloads import download, file_stem
from textad.ui.run_status import header, redo_button
from textad.views.document_figure import breach_figure
from textad.views.document_html import document_html
from textad.views.document_report import document_report, false_alarm_text
from textad.wording import one_line

LONG_SENTENCES, TEXT_SENTENCES = 120, 400


def _where(analysis: Analysis, sentence: int) -> str:
    start, _ = analysis.sentences[sentence]
    page = analysis.document.page_at(start)
    return f"sentence {sentence + 1:,}" + (f", page {page}" if page else "")


def _chosen_border(page: DocumentPage, verdict: Verdict) -> int | None:
    return next(iter(verdict.border_sentences), None) if page.view.border is None else page.view.border


def _evidence(page: DocumentPage, analysis: Analysis, verdict: Verdict) -> None:
    st.subheader("Evidence", anchor=False)
    firsts = verdict.border_sentences
    if (first := _chosen_border(page, verdict)) is None:
        st.caption(
            "There is no border at this threshold. A lower one shows weaker candidates, with more false alarms."
        )
        return
    labels = {first: f"Border {number}: {_where(analysis, first)}" for number, first in enumerate(firsts, 1)}
    page.state.choice("Border", "border", labels, first, label_visibility="collapsed")
    evidence = border_evidence(analysis, verdict, firsts.index(first))
    literal.line(evidence.summary)
    sides = (("Before", first - 1), ("After", first))
    literal.notes(f"{side}: “{one_line(analysis.sentence(sentence), 240)}”" for side, sentence in sides)
    table = pd.DataFrame(evidence.rows, columns=["Measure", "Before", "After"]).round(1)
    st.dataframe(table, hide_index=True, height="content", row_height=28)


def _chart(page: DocumentPage, analysis: Analysis, verdict: Verdict, truth: list[int]) -> tuple[int, int]:
    """Returns the range of sentences on show."""
    count, key = len(analysis.sentences), f"figure {page.result.run.id} {page.view.document}"
    first, last = zoom = page.view.zoom or (1, count)
    if count > LONG_SENTENCES:
        st.slider("Zoom to sentences", 1, count, zoom, **page.state.bound("zoom", zoom))

    def select() -> None:
        for point in st.session_state[key].selection.points[:1]:
            for sentence in map(int, point.get("customdata", ())):
                page.state.change(
                    **{"border" if sentence in verdict.border_sentences else "sentence": sentence}
                )

    dark = st.context.theme.type == "dark"
    figure = breach_figure(analysis, verdict, window=(first - 1, last), true_borders=truth, dark=dark)
    literal.chart(figure, key, on_select=select, selection_mode="points")
    return first - 1, last


def _text(
    page: DocumentPage, analysis: Analysis, verdict: Verdict, window: tuple[int, int], truth: list[int]
) -> None:
    st.subheader("The document", anchor=False)
    selected = page.view.sentence
    number = None if selected is None else selected + 1
    st.number_input(
        "Sentence",
        1,
        len(analysis.sentences),
        number,
        placeholder="Click a point in the chart, or type a sentence number",
        label_visibility="collapsed",
        **page.state.bound("sentence", number, lambda new: {"sentence": None if new is None else new - 1}),
    )
    if selected is not None:
        literal.notice(
            f"{_where(analysis, selected).capitalize()}: {one_line(analysis.sentence(selected), 1000)}"
        )
    first, stop = window
    if stop - first > TEXT_SENTENCES:
        focus = (_chosen_border(page, verdict) or 0) if selected is None else selected
        first = min(max(first, focus - TEXT_SENTENCES // 4), stop - TEXT_SENTENCES)
        stop = first + TEXT_SENTENCES
        st.caption(
            f"Sentences {first + 1:,} to {stop:,}. Choose a border, a sentence or a range to read elsewhere."
        )
    st.html(document_html(analysis, verdict, window=(first, stop), selected=selected, true_borders=truth))


def show_document(page: DocumentPage, number: int) -> None:
    analysis = page.result.analyses[number]
    verdict, truth = decide(analysis, page.threshold), true_borders(page, number)
    with st.container():
        header(verdict.answer, analysis.document.name, "document")
        for note in worded(analysis.notes, "page"):
            literal.notice(note, "warning" if analysis.offline else "info")
        if analysis.offline:
            redo_button(page.result.run, "Try the download again")
        literal.notes([*CAVEATS, *analysis.document.notes])
        show_settings(page)
    lens_controls(page)
    if analysis.scores.too_short:
        name = f"{file_stem(analysis.document.name)}-report.html"
        download("Report", name, lambda: document_report(analysis, verdict, truth, page.shares(number)))
        st.text(analysis.document.text[:20_000])
        return

    main, side = st.columns([3, 2], gap="large")
    with side:
        threshold_slider(page, [analysis])
        literal.line(false_alarm_text(verdict), "small")
        stem = file_stem(analysis.document.name)
        with st.container(horizontal=True):
            download(
                "Report",
                f"{stem}-report.html",
                lambda: document_report(analysis, verdict, truth, page.shares(number)),
            )
            download("Borders", f"{stem}.json", lambda: json.dumps({"borders": list(verdict.borders)}))
            truth_upload(page, number)
        with st.container():
            if truth is not None:
                truth_scores(page, number, truth, verdict)
        _evidence(page, analysis, verdict)
    with main:
        _text(page, analysis, verdict, _chart(page, analysis, verdict, truth or []), truth or [])
