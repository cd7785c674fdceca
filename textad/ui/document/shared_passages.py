"""What a class shares: widely shared passages, one pair side by side, the list of pairs and their matrix."""

import json

import pandas as pd
import streamlit as st

from textad.breach.analysis import plain_document
from textad.breach.overlaps.results import Pair, Widespread
from textad.ui import literal
from textad.ui.document.adding import compare_with
from textad.ui.document.page import DocumentPage
from textad.ui.downloads import download
from textad.views.overlaps import (
    CAVEAT,
    MAY_BE_THE_TASK,
    WHAT_WAS_CHECKED,
    changes_style,
    class_matrix,
    extent,
    pair_html,
)
from textad.wording import counted, distinct_labels, one_line

MOST_NOTICES, MOST_WIDESPREAD, QUOTED_CHARACTERS = 5, 20, 400


def _names(page: DocumentPage) -> list[str]:
    return distinct_labels(document.name for document in page.result.given.documents)


def _named(page: DocumentPage, pair: Pair, names: list[str]) -> list[str]:
    source = [f"source: {page.result.sides(pair)[1].name}"] * (pair.kind == "source")
    return [names[number] for number in pair.documents] + source


def _where_style_changes(page: DocumentPage, pair: Pair, names: list[str]) -> list[str]:
    verdicts = dict(zip(page.result.positions, page.verdicts, strict=True))
    return [
        f"Passage {number} coincides with a change of style in {names[document]}."
        for number, passage in enumerate(pair.passages if pair.kind in ("passages", "source") else (), 1)
        for document, span in zip(pair.documents, passage, strict=False)
        if document in verdicts and changes_style(span, verdicts[document])
    ]


def _pairs(page: DocumentPage) -> None:
    result, state, names = page.result, page.state, _names(page)
    listed_pairs, own, chosen = result.overlaps.pairs, result.overlaps.own, page.view.pair
    pairs = (*listed_pairs, *own)
    rows = [(*_named(page, pair, names), extent(pair)) for pair in listed_pairs]
    rows += [(*_named(page, pair, names), f"{extent(pair)} (one student's, not counted)") for pair in own]
    state.choice("Pair", "pair", {at: "{} and {}: {}".format(*row) for at, row in enumerate(rows)})
    for line in _where_style_changes(page, pairs[chosen], names)[:MOST_NOTICES]:
        literal.notice(line)
    st.html(pair_html(pairs[chosen], rows[chosen], [side.text for side in result.sides(pairs[chosen])]))
    st.caption(f"{CAVEAT} Click a passage to go to it on the other side.")

    def from_list() -> None:
        for row, _ in st.session_state[f"pairs {chosen}"].selection.cells[:1]:
            state.change(pair=int(row))

    def from_matrix() -> None:
        for point in st.session_state[f"matrix {chosen}"].selection.points[:1]:
            state.change(pair=int(point["customdata"][0]))

    listed, matrix = st.columns(2, gap="large")
    with listed:
        st.subheader("All pairs", anchor=False)
        table = pd.DataFrame(rows, columns=["Document", "And", "Shared"])
        st.dataframe(
            table, hide_index=True, key=f"pairs {chosen}", on_select=from_list, selection_mode="single-cell"
        )
        given = result.given
        download(
            "Download the pairs",
            "overlaps.json",
            lambda: json.dumps(result.overlaps.records(given.documents, given.sources)),
        )
    with matrix:
        st.subheader("The class", anchor=False)
        figure = class_matrix(listed_pairs, names, [source.name for source in result.given.sources])
        literal.chart(figure, f"matrix {chosen}", on_select=from_matrix, selection_mode="points")


def _widespread(page: DocumentPage, number: int, passage: Widespread) -> None:
    with st.container(border=True, gap="xsmall"):
        literal.line(f"{passage.words:,} words are in {passage.who(_names(page))}", "strong")
        literal.line(f"“{one_line(passage.text, QUOTED_CHARACTERS)}”")
        if len(passage.text) > QUOTED_CHARACTERS:
            st.expander("The whole passage").text(passage.text)
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("This is the task", key=f"task {page.result.run.id} {number}"):
                sheet = plain_document(passage.text, f"“{one_line(passage.text, 60)}”")
                compare_with(page, "task", [*page.result.given.task, sheet])
            st.caption(f"{MAY_BE_THE_TASK} The task is left out of every comparison.", width="content")


def _task(page: DocumentPage) -> None:
    sheets = page.result.given.task
    for number, sheet in enumerate(sheets):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            literal.line(f"Left out as the task: {sheet.name}", "setting")
            if st.button(
                "Put it back",
                key=f"no task {page.result.run.id} {number}",
                type="tertiary",
                icon=":material/undo:",
            ):
                compare_with(page, "task", sheets[:number] + sheets[number + 1 :])


def show(page: DocumentPage) -> None:
    found = page.result.overlaps
    _task(page)
    for number, passage in enumerate(found.widespread[:MOST_WIDESPREAD]):
        _widespread(page, number, passage)
    if (more := len(found.widespread) - MOST_WIDESPREAD) > 0:
        st.caption(f"There are {more:,} shorter ones too. Each document's report has all of its own.")
    if not found.pairs:
        literal.notice("No two students share a passage of their own. See below what this check misses.")
    if found.own:
        literal.notice(
            f"Each folder was taken for one student. That leaves {counted(len(found.own), 'pair')} within a folder "
            "uncounted, at the end of the list."
        )
    if found.pairs or found.own:
        _pairs(page)
    literal.line(WHAT_WAS_CHECKED, "small")
