"""From an upload to a corpus: what was detected, a way to correct it, and a preview."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from textad.errors import InputError
from textad.reading import Corpus, NoTextColumnError, Upload, read_corpus
from textad.reading.cell_text import cell_text
from textad.reading.frames import cells
from textad.surrogates import encodable
from textad.ui import literal
from textad.ui.uploads import encoding_choice, take_input
from textad.views.detected import SEPARATORS, how_read

FORMATS = "CSV, TSV, Excel, JSON, JSONL, Parquet or text; or documents (TXT, Markdown, HTML, DOCX, PDF), also zipped."
PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 12
_OPTIONS = ("text_column", "encoding", "separator", "header", "sheet", "split")


def _read(key: str, uploads: Sequence[Upload], options: dict[str, Any]) -> Corpus | InputError:
    """Read once for each choice of options, not at every click."""
    slot = f"read {key.partition('#')[0]}"
    if st.session_state.get(slot, [None])[0] != (key, options):
        outcome: Corpus | InputError
        try:
            with st.spinner("Reading"):
                outcome = read_corpus(uploads, **options)
        except InputError as error:
            outcome = error
        st.session_state[slot] = ((key, options), outcome)
    return st.session_state[slot][1]


def _corrections(key: str, sheets: Sequence[str], failed: bool) -> None:
    # A correction can rename the columns, so the text column is guessed again.
    anew: dict[str, Any] = {"on_change": _forget_columns, "args": (key,), "persist_state": "session"}
    with st.expander("Correct how it was read", expanded=failed):
        encoding, separator, header, split = st.columns(4)
        with encoding:
            encoding_choice(f"encoding {key}", **anew)
        detected: dict[str, Any] = {"index": None, "placeholder": "As detected", **anew}
        separator.selectbox("Separator", [*SEPARATORS.values(), "none"], key=f"separator {key}", **detected)
        header.number_input(
            "Header row (0 for none)", 0, value=None, placeholder="As detected", key=f"header {key}", **anew
        )
        split.selectbox("One text per", ["line", "paragraph", "file"], key=f"split {key}", **detected)
    if len(sheets) > 1:
        st.selectbox("Sheet", sheets, key=f"sheet {key}", **detected)


def _forget_columns(key: str) -> None:
    st.session_state[f"text_column {key}"] = []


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
    options["text_column"] = options["text_column"] or None
    if isinstance(identity, str):  # pasted
        options["split"] = options["split"] or ("paragraph" if str(identity).count("\n\n") >= 4 else "line")
    outcome = _read(key, uploads, options)

    columns, guessed = [], None
    if isinstance(outcome, Corpus):
        literal.notes([how_read(outcome), *outcome.notes[:20]])
        columns, guessed = list(outcome.table.columns), ", ".join(outcome.text_columns)
        st.session_state[f"sheets {key}"] = outcome.detected.sheets
    else:
        literal.notice(str(outcome), "error")
        columns = list(outcome.columns) if isinstance(outcome, NoTextColumnError) else []
    if len(columns) > 1 or (columns and not guessed) or options["text_column"]:
        if guessed and not options["text_column"]:
            st.session_state[f"text_column {key}"] = options["text_column"] = list(outcome.text_columns)  # type: ignore[union-attr]
        choices = list(dict.fromkeys([*columns, *(options["text_column"] or [])]))
        st.multiselect(
            "Text column",
            choices,
            key=f"text_column {key}",
            help="Choose several to join them.",
            persist_state="session",
        )
    if isinstance(outcome, Corpus):
        _preview(outcome)
    _corrections(key, st.session_state.get(f"sheets {key}", ()), isinstance(outcome, InputError))
    return outcome if isinstance(outcome, Corpus) else None
