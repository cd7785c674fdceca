"""Undoing: a bar for what was last done to a data set's review, and a list of what came before."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from textad.errors import StorageError
from textad.store.review import Action, ReviewLog
from textad.store.run import Run
from textad.ui import literal
from textad.ui.browser import once
from textad.ui.navigation import showing_errors
from textad.ui.view_state import keep_address
from textad.views.actions import action_in_words, noun_of

RECENT_SECONDS, LISTED = 3600, 30


def _button(run: Run, label: str, key: str, act: Callable[[], None], **options: Any) -> None:
    def pressed() -> None:
        keep_address(run.id)
        st.session_state[f"last acted {run.id}"] = time.time()
        with showing_errors():
            act()

    st.button(label, key=once(f"{label} {key}"), on_click=pressed, size="small", **options)


def _switch(run: Run, log: ReviewLog, action: Action, place: str) -> None:
    """Keyed by the action, so that it undoes the one beside it whatever has been done since."""
    label, icon = ("Redo", ":material/redo:") if action.undone else ("Undo", ":material/undo:")
    _button(
        run, label, f"{place} {action.id}", lambda: log.set_undone(action.id, not action.undone), icon=icon
    )


def _words(action: Action) -> str:
    return f"{'Undone: ' * action.undone}{action_in_words(action)}."


def show_history(run: Run) -> None:
    log, actions = run.data_set.review, []
    with suppress(StorageError):  # the page says so where it reads the marks
        actions = log.actions(LISTED)
    if not actions:
        return
    history = st.popover("History", icon=":material/history:", key="history", on_change="rerun")
    for action in actions if history.open else ():
        with history.container(horizontal=True, vertical_alignment="center", wrap=False):
            literal.line(
                f"{time.strftime('%d %b, %H:%M', time.localtime(action.time))} · {_words(action)}", "small"
            )
            _switch(run, log, action, "history")


def undo_bar(run: Run, with_answers: bool = True) -> None:
    """At the foot of the window, so that it shows wherever the button was. It outlasts a reload."""
    log, last = run.data_set.review, None
    with suppress(StorageError):
        last = log.last_touched()
    if (
        last is None
        or ("answered" in last.details and not with_answers)
        or st.session_state.get(f"dismissed {run.id}") == last
    ):
        return
    acted = 0 if last.details.get("imported") else last.time
    if time.time() - max(acted, st.session_state.get(f"last acted {run.id}", 0)) > RECENT_SECONDS:
        return
    with st.bottom, st.container(horizontal=True, vertical_alignment="center", key="undo-bar"):
        literal.line(_words(last), "setting")
        _switch(run, log, last, "bar")
        if last.undone:
            for earlier in log.actions(1, standing=True):
                literal.line(f"Last standing: {_words(earlier)}", "setting")
                _switch(run, log, earlier, "bar")
        elif last.size > 1 and "row" in last.details:
            alone = f"Only this {noun_of(last)}"
            _button(run, alone, str(last.id), lambda: log.narrow(last.id, last.details["row"]))
        _button(
            run,
            "Dismiss",
            "bar",
            lambda: st.session_state.update({f"dismissed {run.id}": last}),
            type="tertiary",
        )
