"""From an upload to a corpus: what was detected, a way to correct it, and a preview."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from textad.anomaly.preparing.fields import instruction_fields
from textad.errors import InputError
from textad.reading import CORPUS_TITLES, Corpus, NoTextColumnError, Upload, cell_text, cells, read_corpus
from textad.reading.sources.decoding import GuessedEncoding
from textad.surrogates import encodable
from textad.ui import literal
from textad.ui.uploads import encoding_choice, take_input
from textad.views.detected import SEPARATORS, how_read

FORMATS = f"{CORPUS_TITLES}. Also zipped."
PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 12
_OPTIONS = ("text_column", "encoding", "separator", "header", "sheet", "split")


def _proposed(uploads: Sequence[Upload], options: dict[str, Any]) -> Corpus:
    """Until the user chooses columns, an instruction set is read with all its fields."""
    corpus = read_corpus(uploads, **options)
    fields = [] if options["text_column"] else instruction_fields(corpus)
    whole: dict[str, Any] = options | {"text_column": fields}
    return read_corpus(uploads, **whole) if set(fields) > set(corpus.text_columns) else corpus


def _read(key: str, uploads: Sequence[Upload], options: dict[str, Any]) -> Corpus | InputError:
    """Read once for each choice of options, not at every click."""
    slot = f"read {key.partition('#')[0]}"
    if st.session_state.get(slot, [None])[0] != (key, options):
        outcome: Corpus | InputError
        try:
            with st.spinner("Reading"):
                outcome = _proposed(uploads, options)
        except InputError as error:
            outcome = error
        st.session_state[slot] = ((key, options), outcome)
    return st.session_state[slot][1]


def _corrections(key: str, sheets: Sequence[str], is_open: bool) -> None:
    # A correction can rename the columns, so the text column is guessed again.
    anew: dict[str, Any] = {"on_change": _forget_columns, "args": (key,), "persist_state": "session"}
    with st.expander("Correct how it was read", expanded=is_open):
        encoding, separator, header, split = st.columns(4)
        with encoding:
            encoding_choice(f"encoding {key}", **anew)
        detected: dict[str, Any] = {"index": None, "placeholder": "As detected", **anew}
        separator.selectbox(
            "Separator",
            [*SEPARATORS.values(), "none"],
            accept_new_options=True,
            help="Choose one, or type any character.",
            key=f"separator {key}",
            **detected,
        )
        header.number_input(
            "Header row (0 for none)", 0, value=None, placeholder="As detected", key=f"header {key}", **anew
        )
        split.selectbox("One text per", ["line", "paragraph", "file"], key=f"split {key}", **detected)
    if len(sheets) > 1:
        st.selectbox("Sheet", sheets, key=f"sheet {key}", **detected)


def _forget_columns(key: str) -> None:
    st.session_state.pop(f"text_column {key}", None)


def _text_columns(key: str, columns: Sequence[str], chosen: Sequence[str]) -> None:
    choices = list(dict.fromkeys([*columns, *chosen]))
    if not choices or (len(choices) == 1 and chosen and f"text_column {key}" not in st.session_state):
        return
    widget = f"text columns {key} {abs(hash(tuple(choices)))}"

    def hold() -> None:
        st.session_state[f"text_column {key}"] = st.session_state[widget]

    st.multiselect(
        "Text column", choices, chosen, key=widget, on_change=hold, help="Choose several to join them."
    )


def _preview(corpus: Corpus) -> None:
    names = [
        *corpus.text_columns,
        *(name for name in corpus.table.columns if name not in corpus.text_columns),
    ]
    head = corpus.table.head(PREVIEW_ROWS)
    shown = {
        encodable(name): [encodable(cell_text(cell)[:300]) for cell in cells(head[name])]
        for name in names[:PREVIEW_COLUMNS]
    }
    st.dataframe(pd.DataFrame(shown), hide_index=True)


def corpus_input(name: str, label: str, paste: bool = True) -> Corpus | None:
    uploads, identity = take_input(name, label, FORMATS, "One text per line" if paste else None)
    if not uploads:
        return None
    key = f"{name}#{abs(hash(identity))}"  # a new file starts from detection again
    options = {option: st.session_state.get(f"{option} {key}") for option in _OPTIONS}
    chosen, options["text_column"] = options["text_column"], options["text_column"] or None
    if isinstance(identity, str):  # pasted
        options["split"] = options["split"] or ("paragraph" if str(identity).count("\n\n") >= 4 else "line")
    outcome = _read(key, uploads, options)

    if isinstance(outcome, Corpus):
        st.session_state[f"sheets {key}"] = outcome.detected.sheets
        corpus = None if chosen == [] else outcome  # [] is a guess that the user has taken away
        literal.notes(
            [how_read(outcome), *outcome.notes[:20]] if corpus else ["Choose the column with the texts."]
        )
        _text_columns(key, list(outcome.table.columns), outcome.text_columns if chosen is None else chosen)
        _preview(outcome)
    else:
        corpus = None
        literal.notice(str(outcome), "error")
        _text_columns(key, outcome.columns if isinstance(outcome, NoTextColumnError) else [], chosen or [])
    # Open where the note sends the reader there, and from then on, so that it doesn't close under their hand.
    is_doubtful = isinstance(outcome, InputError) or any(
        isinstance(note, GuessedEncoding) for note in outcome.notes
    )
    _corrections(key, st.session_state.get(f"sheets {key}", ()), is_doubtful or bool(options["encoding"]))
    return corpus
