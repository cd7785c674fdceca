"""The little encoding that the page itself does: one text at a time."""

from dataclasses import replace

import streamlit as st

from textad.anomaly.highlighting import highlights_to_end
from textad.anomaly.model import Model
from textad.anomaly.passes.screen import MOST_TOKENS
from textad.anomaly.scored import Highlights, Scored
from textad.anomaly.scoring import score
from textad.encoders.base import Encoder
from textad.store.corpus_runs import CorpusRun
from textad.ui.run_status import stamp


def _key(result: CorpusRun) -> tuple[str, int]:
    return str(result.run.folder), stamp(result.run)


@st.cache_resource(max_entries=2, show_spinner=False)
def _encoder(_model: Model, run: tuple[str, int], tokens: int) -> Encoder:
    return replace(_model, tokens=tokens).load_encoder()


@st.cache_resource(max_entries=20, show_spinner="Scoring")
def _scored(_model: Model, run: tuple[str, int], text: str) -> Scored:
    return score(_model, _encoder(_model, run, _model.tokens), _model.prepare([text]))


@st.cache_resource(max_entries=100, show_spinner="Reading this text to its end")
def _to_end(_model: Model, _scored: Scored, run: tuple[str, int], row: int, text: str) -> Highlights:
    # A detector of format 1 may read less than a passage.
    return highlights_to_end(_model, _encoder(_model, run, MOST_TOKENS), _scored, row, text)


def scored_alone(result: CorpusRun, text: str) -> Scored:
    return _scored(result.model, _key(result), text)


def highlights_of(result: CorpusRun, scored: Scored, row: int, text: str) -> Highlights:
    return (
        _to_end(result.model, scored, _key(result), row, text) if scored.cut[row] else scored.highlights(row)
    )
