"""One document: the answer, the heatmap with its threshold, the evidence and the text."""

import json
import math
from collections.abc import Callable

import pandas as pd
import streamlit as st

from textad.anomaly.reasons import one_line
from textad.breach.analysis import Analysis
from textad.breach.evidence import border_evidence
from textad.breach.verdict import CAVEATS, Verdict, decide
from textad.evaluation.windows import read_truth, window_scores
from textad.runs.adopted import adopt_threshold, adopted_threshold
from textad.ui import literal
from textad.ui.downloads import download, file_stem
from textad.ui.memory import Memory
from textad.ui.navigation import showing_errors
from textad.ui.run_status import header
from textad.ui.visitors import workspace
from textad.views.document_figure import breach_figure
from textad.views.document_html import document_html
from textad.views.document_report import document_report, false_alarm_text

LONG_SENTENCES, TEXT_SENTENCES = 120, 400


def _threshold(analysis: Analysis, memory: Memory) -> float:
    adopted = adopted_threshold(workspace(), analysis.settings)
    default = analysis.default_threshold if adopted is None else adopted
    low, high, step = analysis.threshold_range
    strongest = pd.Series(analysis.scores.border_strength).max()
    while high < strongest < math.inf:  # the far end always clears the document
        high += 10 * step
    chosen = memory.widget(
        f"threshold {default}",
        float(default),
        st.slider,
        "Breach threshold",
        float(min(low, default)),
        float(max(high, default)),
        step=float(step),
        help="Higher gives fewer borders, and fewer false alarms.",
    )
    if adopted is not None:
        st.button(
            f"Starts at {adopted:g}, adopted from an evaluation. Go back to the default",
            type="tertiary",
            on_click=adopt_threshold,
            args=(workspace(), analysis.settings, None),
        )
    return chosen


def _where(analysis: Analysis, sentence: int) -> str:
    page = analysis.document.page_at(analysis.sentences[sentence][0])
    return f"sentence {sentence + 1:,}" + (f", page {page}" if page else "")


def _evidence(analysis: Analysis, verdict: Verdict, memory: Memory) -> None:
    st.subheader("Evidence", anchor=False)
    firsts = verdict.border_sentences
    if not firsts:
        st.caption(
            "There is no border at this threshold. A lower one shows weaker candidates, with more false alarms."
        )
        return
    if memory.values.get("border") not in firsts:
        memory.set("border", firsts[0])
    labels = {first: f"Border {number}: {_where(analysis, first)}" for number, first in enumerate(firsts, 1)}
    first = memory.widget(
        "border",
        firsts[0],
        st.selectbox,
        "Border",
        firsts,
        format_func=labels.get,
        label_visibility="collapsed",
        on_change=lambda: memory.set("sentence", st.session_state[memory.key("border")] + 1),
    )
    evidence = border_evidence(analysis, verdict, firsts.index(first))
    literal.line(evidence.summary)
    sides = (("Before", first - 1), ("After", first))
    literal.notes(f"{side}: “{one_line(analysis.sentence(sentence), 240)}”" for side, sentence in sides)
    table = pd.DataFrame(evidence.rows, columns=["Measure", "Before", "After"]).round(1)
    st.dataframe(table, hide_index=True, height="content", row_height=28)


def _truth(analysis: Analysis, given: list[int] | None, memory: Memory) -> list[int] | None:
    with st.popover("True borders", icon=":material/rule:"), showing_errors():
        if upload := st.file_uploader("A PAN .truth file", key=memory.key("truth")):
            memory.values["true borders"] = read_truth(upload.getvalue(), len(analysis.document.text))
    return memory.values.get("true borders", given)


def _on_click(memory: Memory, firsts: list[int]) -> None:
    for point in st.session_state[memory.key("figure")].selection.points[:1]:
        if "customdata" in point:
            sentence = int(point["customdata"][0])
            memory.set("sentence", sentence + 1)
            if sentence in firsts:
                memory.set("border", sentence)


def _text(
    analysis: Analysis, verdict: Verdict, window: tuple[int, int], truth: list[int], memory: Memory
) -> None:
    typed = memory.widget(
        "sentence",
        None,
        st.number_input,
        "Sentence",
        1,
        len(analysis.sentences),
        value=None,
        placeholder="Click a point in the chart, or type a sentence number",
        label_visibility="collapsed",
    )
    selected = None if typed is None else typed - 1
    if selected is not None:
        literal.notice(
            f"{_where(analysis, selected).capitalize()}: {one_line(analysis.sentence(selected), 1000)}"
        )
    first, stop = window
    if stop - first > TEXT_SENTENCES:
        focus = (
            selected
            if selected is not None
            else memory.values.get("border", first)
            if verdict.borders
            else first
        )
        first = min(max(first, focus - TEXT_SENTENCES // 4), stop - TEXT_SENTENCES)
        stop = first + TEXT_SENTENCES
        st.caption(
            f"Sentences {first + 1:,} to {stop:,}. Choose a border, a sentence or a range to read elsewhere."
        )
    st.html(document_html(analysis, verdict, window=(first, stop), selected=selected, true_borders=truth))


def show_document(
    analysis: Analysis, given_truth: list[int] | None, memory: Memory, controls: Callable[[], None]
) -> None:
    top, count = st.container(), len(analysis.sentences)
    controls()
    if analysis.scores.too_short:
        with top:
            header(decide(analysis).answer, analysis.document.name, "document")
            literal.notice(
                " ".join(analysis.notes) or "Give a longer document: a page or more of running text."
            )
        st.text(analysis.document.text[:20_000])
        return

    chart, side = st.columns([3, 2], gap="large")
    with side:
        verdict = decide(analysis, _threshold(analysis, memory))
        literal.line(false_alarm_text(verdict), "small")
        stem = file_stem(analysis.document.name)
        with st.container(horizontal=True):
            download("Report", f"{stem}-report.html", lambda: document_report(analysis, verdict))
            download("Borders", f"{stem}.json", lambda: json.dumps({"borders": list(verdict.borders)}))
            truth = _truth(analysis, given_truth, memory)
        if truth is not None:
            scores = window_scores(analysis.document.text, truth, verdict.borders)
            for column, name, value in zip(
                st.columns(4), ("WindowDiff", "WinP", "WinR", "WinF"), vars(scores).values(), strict=True
            ):
                column.metric(name, f"{value:.2f}")
    with top:
        header(verdict.answer, analysis.document.name, "document")
        for note in analysis.notes:
            literal.notice(note, "warning" if analysis.offline else "info")
        literal.notes([*CAVEATS, *analysis.document.notes])
    with chart:
        first, last = 1, count
        if count > LONG_SENTENCES:
            first, last = memory.widget("range", (1, count), st.slider, "Zoom to sentences", 1, count)
        window = (first - 1, last)
        figure = breach_figure(
            analysis, verdict, window=window, true_borders=truth or (), dark=st.context.theme.type == "dark"
        )
        literal.chart(
            figure,
            memory.key("figure"),
            on_select=lambda: _on_click(memory, verdict.border_sentences),
            selection_mode="points",
        )
    with side:
        _evidence(analysis, verdict, memory)
    with chart:
        st.subheader("The document", anchor=False)
        _text(analysis, verdict, window, truth or [], memory)
