"""A search: one text at a time, to answer with yes or no."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from textad.anomaly.review.tags import REAL_PROBLEM, Tag
from textad.anomaly.review.view import only
from textad.anomaly.search.search import FEWEST_MATCHES, Search
from textad.store import tag_review
from textad.ui import literal
from textad.ui.browser import once
from textad.ui.corpus.codebook import show_codebook
from textad.ui.corpus.looking import search_box
from textad.ui.corpus.page import CorpusPage
from textad.ui.navigation import showing_errors
from textad.views.corpus_html import chips, row_text
from textad.views.tag_tables import finds_so_far
from textad.wording import counted

COMING, SAMPLE_ROWS, DISCOURAGING = 3, 100, 10


@dataclass
class _Place:
    """Where this tab is in a search. The text being read stays, whatever is learnt meanwhile."""

    row: int | None = None
    skipped: list[int] = field(default_factory=list)


def _button(page: CorpusPage, label: str, key: str, act: Callable[[], object], **options: Any) -> None:
    def pressed() -> None:
        page.state.change()
        with showing_errors():
            act()

    st.button(label, once(f"{label} {key}"), on_click=pressed, **options)


def _to_read(search: Search, place: _Place) -> tuple[list[int], int]:
    """The rows in their turn, and how many of them are the sample's, which comes first."""
    unmarked = search.unmarked
    drawn = [row for row in (search.draw.rows if search.draw else ()) if unmarked[row]]
    rows = drawn or search.next(COMING + 1 + len(place.skipped))
    rows = [row for row in rows if row not in place.skipped] + [row for row in place.skipped if row in rows]
    held = (
        [place.row]
        if place.row is not None and unmarked[place.row] and (not drawn or place.row in drawn)
        else []
    )
    return list(dict.fromkeys([*held, *rows]))[: COMING + 1], len(drawn)


def _answers(page: CorpusPage, tag: Tag, row: int | None, place: _Place) -> None:
    """Keyed by the row, so that a key pressed too early can't answer for a text that wasn't seen."""
    log, index = page.result.run.data_set.review, page.result.search_index
    answers = (one for one in log.actions(50, standing=True) if one.field == tag_review.field_of(tag))
    last = next((one for one in answers if "answered" in one.details), None)

    def skip(row: int) -> None:
        place.row, place.skipped = None, [*(other for other in place.skipped if other != row), row]

    def undo() -> None:
        if last:
            log.set_undone(last.id)
            place.row = last.details["answered"]

    with st.container(horizontal=True):
        if row is not None:
            key = f"{tag.number} {row}"
            for label, is_match in (("Yes", True), ("No", False)):
                act = partial(tag_review.answer, log, tag, row, index.copies_of([row]).tolist(), is_match)
                _button(page, label, key, act, shortcut=label[0], type="primary" if is_match else "secondary")
            _button(page, "Skip", key, partial(skip, row), shortcut="S")
        _button(
            page, "Undo", f"answer {last and last.id}", undo, shortcut="U", disabled=not last, type="tertiary"
        )


def _advice(tag: Tag, search: Search) -> None:
    if any(search.marks.values()):
        return
    if len(search.marks) >= DISCOURAGING:
        literal.notice(
            "None so far is what you seek. Describe it in the words that such a text would use, or find one on the "
            "Texts tab and press “More like this”. “How many are left?” tells how rare it is."
        )
    elif search.prior.matches_nothing:
        literal.notice(
            "No text is close to that description. These are the nearest; other words may do better."
        )
    elif not (tag.description or tag.like):
        literal.notice(
            "With no description, the most unusual texts come first. Your answers steer it from there."
        )


def _reading(page: CorpusPage, tag: Tag, search: Search) -> None:
    place = st.session_state.setdefault(
        f"place {page.result.run.id} {tag.number} {tag.description}", _Place()
    )
    rows, drawn = _to_read(search, place)
    place.row = rows[0] if rows else None
    # The buttons come first, so that they stay in their place however long a text is.
    _answers(page, tag, place.row, place)
    with st.container(border=True, gap="xsmall", key="being-read"):
        if place.row is None:
            literal.line("Every text has a mark.")
        else:
            # A sample's words aren't highlighted, which would lead its reader.
            body = row_text(page.result, place.row, [] if drawn else search.telling_spans(place.row), 3_000)
            st.html(f'{chips(page.review, place.row)}<div class="ta-whole">{body}</div>')
    with st.container():
        if drawn:
            literal.notice(f"These were drawn by chance, to count what is left. {drawn:,} to go.")
        else:
            _advice(tag, search)
    if coming := "".join(
        f'<div class="ta-near">{row_text(page.result, row, (), 160)}</div>' for row in rows[1:]
    ):
        st.html(f'<div class="ta-small">{"Then" if drawn else "The next likeliest, for now"}</div>{coming}')


def _how_many(page: CorpusPage, tag: Tag, search: Search) -> None:
    log, unmarked = page.result.run.data_set.review, search.unmarked
    if search.draw and unmarked[list(search.draw.rows)].any():
        return
    if search.draw:
        low, high = search.remaining()
        found = sum(search.marks.get(row, False) for row in search.draw.rows)
        literal.line(
            f"Of the {int(unmarked.sum()):,} unmarked texts, {low:,} to {high:,} are matches, with 95% confidence. "
            f"A sample of {len(search.draw.rows):,} had {found:,}."
        )

    def draw() -> None:
        tag_review.set_sample(log, tag, search.new_draw(SAMPLE_ROWS))

    about = f"Draws {SAMPLE_ROWS} unread texts by chance for you to answer, and then gives a range."
    _button(page, "How many are left?", str(tag.number), draw, help=about, disabled=not unmarked.any())


def _applying(page: CorpusPage, tag: Tag, search: Search) -> None:
    log, chances = page.result.run.data_set.review, search.chances()
    rows = np.flatnonzero(search.matches() & search.unmarked)
    if not search.can_guess:
        st.caption(f"With {FEWEST_MATCHES} texts marked yes, it can tag the rest by its best guess.")
    elif len(rows):
        right = min(round(10 * chances[rows].mean()), 9)
        st.caption(
            f"It would tag {counted(len(rows), 'unread text')}. By your marks, about {right} in 10 would be right."
        )
    else:
        st.caption("No unread text is likely enough to be tagged by a guess.")
    with st.container(horizontal=True):
        page.state.button("Read those tagged", only(tagged=tag.number, tab="Texts"))
        apply = partial(tag_review.set_guesses, log, tag, rows.tolist())
        _button(page, "Apply to the rest", str(tag.number), apply, disabled=not search.can_guess)
        if tag.guessed is not None:
            take_off = partial(tag_review.set_guesses, log, tag, None)
            _button(page, "Take the guesses off", str(tag.number), take_off, type="tertiary")


def _editing(page: CorpusPage, tag: Tag) -> None:
    log, key = page.result.run.data_set.review, f"{tag.number} {abs(hash((tag.name, tag.description)))}"

    def save() -> None:
        with showing_errors():
            tag_review.edit_tag(
                log, tag, st.session_state[f"tag name {key}"], st.session_state[f"tag words {key}"]
            )

    is_fixed = tag.number == REAL_PROBLEM
    with st.popover("Edit", icon=":material/edit:", key="edit-tag"):
        st.text_input("Name of the tag", tag.name, key=f"tag name {key}", on_change=save, disabled=is_fixed)
        st.text_input("Description", tag.description, key=f"tag words {key}", on_change=save)
        _button(page, "Remove this tag", key, partial(tag_review.remove_tag, log, tag), disabled=is_fixed)


def show(page: CorpusPage) -> None:
    tags = {tag.number: tag for tag in page.review.tags}
    tag = tags.get(page.view.tag, tags[REAL_PROBLEM])
    search_box(page)
    reading, side = st.columns([3, 2], gap="large")
    with side, st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        page.state.choice(
            "Looking for", "tag", {number: one.name for number, one in tags.items()}, tag.number
        )
        _editing(page, tag)
    if not page.result.scored.has_score.any():
        literal.notice("None of these texts has a word, so there is nothing to search.")
        return
    with st.container(), st.spinner("Preparing the search"):
        search = page.result.search(tag)
    with reading:
        _reading(page, tag, search)
    with side:
        st.html(finds_so_far(tag))
        with st.container():
            _how_many(page, tag, search)
        _applying(page, tag, search)
    show_codebook(page)
