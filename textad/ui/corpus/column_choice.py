"""Confirming what the other columns hold, and which field is the answer."""

from dataclasses import dataclass, field, replace

import streamlit as st

from textad.anomaly.preparing.dates import DateOrderError
from textad.anomaly.preparing.fields import SYSTEM, answer_among, fields_of
from textad.anomaly.preparing.other_columns import TRIAL_ROWS, ColumnChoice, dates_in, proposed
from textad.errors import InputError
from textad.reading import Corpus
from textad.ui import literal
from textad.wording import counted, day_in_words

_ORDERS = {"day": "The day", "month": "The month"}


@dataclass
class _Known:
    """What has been worked out for a corpus, so that a click doesn't read its dates again."""

    corpus: Corpus
    proposed: ColumnChoice
    fields: dict[str, list[str]]
    dates: dict[ColumnChoice, str | InputError] = field(default_factory=dict)


def _first_fields(corpus: Corpus) -> dict[str, list[str]]:
    return fields_of(replace(corpus, table=corpus.table.head(TRIAL_ROWS)))


def _known(corpus: Corpus) -> _Known:
    known = st.session_state.get("known columns")
    if known is None or known.corpus is not corpus:
        known = st.session_state["known columns"] = _Known(corpus, proposed(corpus), _first_fields(corpus))
    return known


def _read(corpus: Corpus, choice: ColumnChoice) -> str | InputError:
    """The dates in words, or why they can't be read."""
    outcomes = _known(corpus).dates
    try:
        if choice not in outcomes and (dates := dates_in(corpus, choice)):
            undated = f" No date in {counted(dates.missing, 'row')}." * bool(dates.missing)
            outcomes[choice] = " to ".join(map(day_in_words, dates.extent)) + f".{undated}"
    except InputError as error:
        outcomes[choice] = error
    return outcomes[choice]


def _other_columns(corpus: Corpus, key: str, earlier: ColumnChoice | None) -> ColumnChoice | None:
    others = [name for name in corpus.table.columns if name not in corpus.text_columns]
    if not others:
        return ColumnChoice()
    start = earlier or _known(corpus).proposed
    key = f"{key} {abs(hash((corpus.name, *others)))}"

    def column(label: str, held: str | None, use: str) -> str | None:
        return st.selectbox(
            label,
            [None, *others],
            others.index(held) + 1 if held in others else 0,
            lambda name: "(none)" if name is None else name,
            key=f"{label} {key}",
            help=use,
            persist_state="session",
        )

    times, labels, partitions = st.columns(3)
    with partitions:
        partition = column(
            "Partitions", start.partition, "Such as train and test. Finds the rows that leak between them."
        )
    with labels:
        label = column(
            "Categories or ratings", start.label, "Finds the texts that contradict their value here."
        )
    with times:
        if (
            time := column("Dates", start.time, "Finds subjects that are new, and adds a date filter.")
        ) is None:
            return ColumnChoice(label=label, partition=partition)
        order, outcome = None, _read(corpus, ColumnChoice(time))
        if isinstance(outcome, DateOrderError):
            literal.notice(str(outcome))
            held = list(_ORDERS).index(start.date_order) if start.date_order in _ORDERS else None
            order = st.radio(
                "Which comes first?",
                _ORDERS,
                held,
                _ORDERS.__getitem__,
                key=f"order {time} {key}",
                horizontal=True,
                persist_state="session",
            )
            if order is None:
                return None
            outcome = _read(corpus, ColumnChoice(time, date_order=order))
        if isinstance(outcome, InputError):
            literal.notice(str(outcome), "error")
            return None
        literal.line(outcome, "small")
    return ColumnChoice(time, label, order, partition=partition)


def _answer(corpus: Corpus, key: str, held: str | None) -> str | None:
    fields = _known(corpus).fields
    if (usual := answer_among(fields)) is None:
        return None
    names = [name for name in fields if name != SYSTEM]
    chosen = st.selectbox(
        "The answer",
        names,
        names.index(held if held in names else usual),
        key=f"answer {key} {abs(hash((corpus.name, *names)))}",
        help="Finds the rows in which this field doesn't go with the others.",
        persist_state="session",
    )
    return held if chosen == (held or usual) else chosen


def column_choice(corpus: Corpus, key: str, earlier: ColumnChoice | None = None) -> ColumnChoice | None:
    """None while the dates can't be read."""
    answer = _answer(corpus, key, earlier.answer if earlier else None)
    choice = _other_columns(corpus, key, earlier)
    return choice and replace(choice, answer=answer)
