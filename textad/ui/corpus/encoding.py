"""The little encoding that the page itself does: one text at a time."""

from dataclasses import replace

import streamlit as st

from textad.anomaly.encoding.highlighting import highlights_to_end
from textad.anomaly.model import Model
from textad.anomaly.pipeline import Fitted, analyse
from textad.anomaly.preparing.passages import MOST_TOKENS
from textad.anomaly.scored import Highlights, Scored
from textad.encoders.base import Encoder
from textad.store.corpus_runs import CorpusRun
from textad.ui.run_status import stamp


def _key(result: CorpusRun) -> tuple[str, int]:
    return str(result.run.folder), stamp(result.run)


@st.cache_resource(max_entries=2, show_spinner=False)
def _fitted(_model: Model, run: tuple[str, int]) -> Fitted:
    return Fitted.load(_model)


@st.cache_resource(max_entries=2, show_spinner=False)
def _encoder(_model: Model, run: tuple[str, int]) -> Encoder:
    return replace(_model, tokens=MOST_TOKENS).load_encoder()


@st.cache_resource(max_entries=20, show_spinner="Scoring")
def _scored(_model: Model, run: tuple[str, int], method: str, text: str) -> Scored:
    return analyse([text], _fitted(_model, run).for_method(method), findings=False).scored


@st.cache_resource(max_entries=100, show_spinner="Reading this text to its end")
def _to_end(_model: Model, _scored: Scored, run: tuple[str, int], row: int, text: str) -> Highlights:
    return highlights_to_end(_model, _encoder(_model, run), _scored, row, text)


def scored_alone(result: CorpusRun, method: str, text: str) -> Scored:
    return _scored(result.model, _key(result), method, text)


def highlights_of(result: CorpusRun, scored: Scored, row: int, text: str) -> Highlights:
    return (
        _to_end(result.model, scored, _key(result), row, text) if scored.cut[row] else scored.highlights(row)
    )
