"""Every theme, one of them in detail, and changing them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from textad.anomaly.review.view import only
from textad.anomaly.settings import CorpusSettings
from textad.store.corpus_review import merge_themes, rename_theme, split_theme
from textad.store.corpus_runs import CorpusRun
from textad.ui import literal
from textad.ui.corpus.advanced import words_to_ignore
from textad.ui.corpus.looking import more_like_button
from textad.ui.corpus.marking import set_aside_button
from textad.ui.corpus.page import CorpusPage
from textad.ui.downloads import file_stem, table_download
from textad.ui.navigation import showing_errors
from textad.ui.run_status import start
from textad.views.corpus_figures import top_words_chart
from textad.views.corpus_themes import theme_table
from textad.views.corpus_times import share_over_time
from textad.views.palette import series_colour
from textad.wording import counted, distinct_labels, one_line

TYPICAL_TEXTS, LONGEST_NAME, MORE_AT_MOST = 3, 80, 20
_ORDERS = {"size": "Largest", "distance": "Furthest from the rest", "parent": "By broad theme"}


def _ignoring(result: CorpusRun, settings: CorpusSettings) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        offered = (word for theme in result.model.themes for word in theme.words)
        wanted = replace(
            settings, ignore=words_to_ignore(f"themes {result.run.id}", settings.ignore, offered)
        )
        if st.button("Analyse again without them", disabled=wanted == settings):
            start(result.again(wanted, result.choice))


def _how_many(page: CorpusPage) -> None:
    found = len(page.result.themes(page.review.theme_names).themes)
    count = page.view.theme_count or found
    st.slider(
        "Fewer or more themes",
        1,
        max(found + min(found, MORE_AT_MOST), count, 2),
        count,
        help="Joins like themes, or splits the largest. Nothing is trained again.",
        **page.state.bound("theme_count", count, lambda new: {"theme_count": None if new == found else new}),
    )


def _table(page: CorpusPage) -> None:
    themes, table, key = (
        page.review.themes.themes,
        theme_table(page.review),
        f"theme table {page.view.theme_order}",
    )
    if page.view.theme_order == "distance":
        table = table.loc[sorted(table.index, key=lambda number: -themes[number].distance)]
    elif page.view.theme_order == "parent" and "Part of" in table:
        table = table.sort_values("Part of", kind="stable")

    def clicked() -> None:
        for place, _ in st.session_state[key].selection.cells[:1]:
            page.state.change(open_theme=int(themes[table.index[place]].rows[0]))

    height: Any = "content" if len(table) <= 13 else 500
    st.dataframe(
        table, hide_index=True, key=key, on_select=clicked, selection_mode="single-cell", height=height
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        without = f" {counted(len(page.review.themes.without), 'text')} fit none." * bool(
            len(page.review.themes.without)
        )
        st.caption(f"Click a theme to open it.{without}")
        stem = f"{file_stem(page.result.corpus.name)}-themes"
        table_download(
            "Download the themes",
            stem,
            page.view.format,
            lambda: theme_table(page.review_now()),
            size="small",
        )


def _editing(page: CorpusPage, number: int) -> None:
    themes = page.review.themes.themes
    theme, result = themes[number], page.result
    # Drawn anew for another theme, and when another tab has changed this one.
    key = f"{result.run.id} {abs(hash((theme.name, theme.rows.tobytes())))}"

    def saving(change: Callable[[], None]) -> Callable[[], None]:
        def save() -> None:
            page.state.change(theme_count=None)
            with showing_errors():
                change()

        return save

    rename = saving(lambda: rename_theme(result, theme, st.session_state[f"name {key}"]))
    st.text_input("Its name", theme.name, LONGEST_NAME, f"name {key}", on_change=rename)
    others = [other for other in themes if other is not theme]
    labelled = dict(zip(distinct_labels(other.name for other in others), others, strict=True))
    merge = saving(lambda: merge_themes(result, theme, labelled[st.session_state[f"merge {key}"]]))
    st.selectbox(
        "Merge it into", labelled, None, key=f"merge {key}", on_change=merge, placeholder="Another theme"
    )
    with st.container(horizontal=True, gap="xsmall"):
        split = saving(lambda: split_theme(result, theme, [other.name for other in themes]))
        st.button(
            "Split it in two", f"once split {key}", on_click=split, icon=":material/call_split:", size="small"
        )
        more_like_button(page, "Find more like these", f"“{theme.name}”", theme.rows.tolist(), key)
        set_aside_button(page, f"{counted(len(theme.rows), 'text')} on “{theme.name}”", theme.rows, key)


def _detail(page: CorpusPage) -> None:
    review, texts = page.review, page.result.corpus.texts
    number = 0 if page.view.open_theme is None else max(int(review.themes.of_row[page.view.open_theme]), 0)
    theme, names = review.themes.themes[number], {int(one.rows[0]): one.name for one in review.themes.themes}
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        page.state.choice("Open theme", "open_theme", names, int(theme.rows[0]))
        page.state.button("Read its texts", only(theme=int(theme.rows[0]), tab="Texts"), type="primary")
    if theme.words:
        literal.chart(top_words_chart(theme, number), "top words")
    if page.result.periods:
        st.html(share_over_time(page.result.periods, theme.rows, series_colour(number)))
    typical = [
        f"Most normal: {one_line(texts[row], 140)}" for row in review.once_each(theme.rows)[:TYPICAL_TEXTS]
    ]
    literal.notes(
        [*typical, f"Most unusual: {one_line(texts[theme.rows[review.scores[theme.rows].argmax()]], 140)}"]
    )
    _editing(page, number)


def show(page: CorpusPage) -> None:
    if not page.review.themes.themes:
        literal.notice(
            "None of these texts fits a theme of the reference. Analyse them on their own to see theirs."
        )
        return
    listed, detail = st.columns([3, 2], gap="medium")
    with listed:
        order, count = st.columns(2, vertical_alignment="center")
        with order:
            page.state.choice("Order of the themes", "theme_order", _ORDERS)
        with count:
            _how_many(page)
        _table(page)
        if page.result.asked_for:
            _ignoring(page.result, page.result.asked_for)
    with detail.container(border=True, gap="xsmall"):
        _detail(page)
