"""The pairs that share passages: a list, one pair side by side, and the class's matrix."""

import json

import pandas as pd
import streamlit as st

from textad.breach.overlaps.pairs import Pair
from textad.ui import literal
from textad.ui.document.page import DocumentPage
from textad.ui.downloads import download
from textad.views.overlaps import CAVEAT, changes_style, class_matrix, extent, pair_html, what_was_checked
from textad.wording import distinct_labels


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
    pairs, chosen = result.overlaps.pairs, page.view.pair
    rows = [(*_named(page, pair, names), extent(pair)) for pair in pairs]
    state.choice("Pair", "pair", {at: "{} and {}: {}".format(*row) for at, row in enumerate(rows)})
    for line in _where_style_changes(page, pairs[chosen], names):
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
        figure = class_matrix(pairs, names, [source.name for source in result.given.sources])
        literal.chart(figure, f"matrix {chosen}", on_select=from_matrix, selection_mode="points")


def show(page: DocumentPage) -> None:
    result = page.result
    if result.overlaps.pairs:
        _pairs(page)
    else:
        literal.notice("No pair shares a passage of its own. See below what this check misses.")
    for passage in result.overlaps.widespread:
        literal.notice(str(passage))
    literal.line(what_was_checked(len(result.given.documents)), "small")
