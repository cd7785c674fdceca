"""One document: the answer, then the text, and beside it the threshold over the evidence and the heatmap."""

import json

import pandas as pd
import streamlit as st

from textad.breach.analysis import Analysis
from textad.breach.evidence import StretchPair, comparisons, evidence_for, place
from textad.breach.left_out import amount_lines, warning_lines
from textad.breach.lenses.base import Marks
from textad.breach.rates import candidate_text, negative_lines, rate_lines
from textad.breach.verdict import CAVEATS, Verdict, decide
from textad.notes import worded
from textad.store.class_review import true_borders_of
from textad.ui import literal
from textad.ui.document.controls import lens_controls, show_settings, threshold_slider
from textad.ui.document.linked import linked
from textad.ui.document.page import DocumentPage
from textad.ui.document.true_borders import true_borders, truth_scores, truth_upload
from textad.ui.downloads import download, file_stem
from textad.ui.run_status import header, redo_button
from textad.views.document_figure import breach_figure
from textad.views.document_html import document_html
from textad.views.document_report import document_report
from textad.wording import one_line

LONG_SENTENCES, TEXT_SENTENCES = 120, 400


def _window(page: DocumentPage, analysis: Analysis) -> tuple[int, int]:
    first, last = page.view.zoom or (1, len(analysis.sentences))
    return first - 1, last


def _text(page: DocumentPage, analysis: Analysis, verdict: Verdict, focus: int, truth: list[int]) -> None:
    first, stop = _window(page, analysis)
    if stop - first > TEXT_SENTENCES:
        # In steps, so that a click on a sentence seldom moves the text under the pointer.
        step = TEXT_SENTENCES // 2
        first = min(max(first, (focus - step // 2) // step * step), stop - TEXT_SENTENCES)
        stop = first + TEXT_SENTENCES
        st.caption(f"Sentences {first + 1:,} to {stop:,}. Click the heatmap to read elsewhere.")
    selected = page.view.sentence
    html = document_html(analysis, verdict, window=(first, stop), selected=selected, true_borders=truth)
    linked(page, "essay", html, focus)


def _evidence(
    page: DocumentPage, analysis: Analysis, verdict: Verdict, compared: list[StretchPair], chosen: StretchPair
) -> None:
    if len(compared) > 1:
        label = "Passage" if analysis.lens.marks is Marks.PASSAGES else "Border"
        titles = {comparison.first: comparison.title for comparison in compared}
        page.state.choice(label, "border", titles, chosen.first, label_visibility="collapsed")
    else:
        literal.line(chosen.title, "strong")
    caution = [candidate_text(analysis, verdict)] if verdict.candidate else []
    literal.notes([f"It begins: “{one_line(analysis.sentence(chosen.first), 120)}”", *caution])
    evidence = evidence_for(analysis, chosen)
    literal.bullets(evidence.statements)
    with st.expander("All the counts"):
        table = pd.DataFrame(evidence.rows, columns=list(evidence.columns))
        st.dataframe(table, hide_index=True, height="content", row_height=28)


def _figure(page: DocumentPage, analysis: Analysis, verdict: Verdict, truth: list[int]) -> None:
    count, window, selected = len(analysis.sentences), _window(page, analysis), page.view.sentence
    linked(
        page,
        "heatmap",
        breach_figure(analysis, verdict, window=window, selected=selected, true_borders=truth),
    )
    number = None if selected is None else selected + 1
    st.number_input(
        "Sentence",
        1,
        count,
        number,
        placeholder="Go to a sentence by its number",
        label_visibility="collapsed",
        **page.state.bound("sentence", number, lambda new: page.selecting(None if new is None else new - 1)),
    )
    if selected is not None:
        sentence = one_line(analysis.sentence(selected), 1000)
        literal.notice(f"{place(analysis, range(selected, selected + 1)).capitalize()}: {sentence}")
    if count > LONG_SENTENCES:
        zoom = (window[0] + 1, window[1])
        st.slider("Zoom to sentences", 1, count, zoom, **page.state.bound("zoom", zoom))


def _answer(page: DocumentPage, analysis: Analysis, verdict: Verdict, cautions: list[str]) -> None:
    with st.container(gap="xsmall"):
        header(verdict.answer, analysis.document.name, "document", page.result.run)
        for line in (*warning_lines(analysis, verdict), *negative_lines(analysis, verdict)):
            literal.notice(line, "warning")
        for note in worded(analysis.notes, "page"):
            literal.notice(note, "warning" if analysis.offline else "info")
        if analysis.offline:
            redo_button(page.result.run, "Try the download again")
        left_out = [f"{line} They are grey in the text." for line in amount_lines(analysis)]
        literal.notes([*left_out, *cautions, *analysis.document.notes])
        show_settings(page)


def _report_button(page: DocumentPage, number: int, verdict: Verdict) -> None:
    analysis = page.result.analyses[number]

    def report() -> str:
        return document_report(analysis, verdict, true_borders_of(page.result, number), page.shares(number))

    download("Report", f"{file_stem(analysis.document.name)}-report.html", report)


def show_document(page: DocumentPage, number: int) -> None:
    analysis = page.result.analyses[number]
    verdict, truth = decide(analysis, page.threshold), true_borders(page, number)
    # The caveat that bears on this answer stands under it, and the other under the evidence.
    caveat, other_caveat = CAVEATS[::-1] if negative_lines(analysis, verdict) else CAVEATS
    _answer(page, analysis, verdict, [caveat])
    if analysis.scores.too_short:
        lens_controls(page)
        _report_button(page, number, verdict)
        st.html(document_html(analysis, verdict, window=(0, TEXT_SENTENCES)))
        return

    compared = comparisons(analysis, verdict)
    chosen = next((it for it in compared if page.view.border in (None, it.first)), None)
    focus = (
        (chosen.first if chosen and verdict.borders else 0)
        if page.view.sentence is None
        else page.view.sentence
    )
    main, side = st.columns([5, 7], gap="medium")
    with main:
        _text(page, analysis, verdict, focus, truth or [])
    # Containers keep each widget in its place when what is above it comes and goes.
    with side, st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            threshold_slider(page, [analysis])
            _report_button(page, number, verdict)
        literal.notes(rate_lines(verdict))
        evidence, figure = st.columns([10, 11])
        with evidence, st.container(gap="xsmall"):
            if chosen:
                _evidence(page, analysis, verdict, compared, chosen)
            literal.notes([other_caveat])
        with figure:
            _figure(page, analysis, verdict, truth or [])
        lens_controls(page)
        with st.container(horizontal=True):
            borders = json.dumps({"borders": list(verdict.borders)})
            download("Borders", f"{file_stem(analysis.document.name)}.json", lambda: borders)
            truth_upload(page, number)
        if truth is not None:
            truth_scores(page, number, truth, verdict)
