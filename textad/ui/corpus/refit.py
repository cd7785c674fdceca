"""Running the same texts again with other settings."""

import streamlit as st

from textad.reading import load_corpus
from textad.runs.corpus_runs import REFERENCE, CorpusRun, corpus_request
from textad.runs.store import INPUT
from textad.ui import literal
from textad.ui.corpus.advanced import advanced_settings
from textad.ui.loss_curve import show_loss_curve
from textad.ui.run_status import start
from textad.views.detected import how_read


def show(result: CorpusRun) -> None:
    literal.notes([how_read(result.corpus), *result.corpus.notes])
    if result.asked_for is None:
        literal.line(f"Scored with a saved detector, whose encoder is {result.model.settings.encoder}.")
    else:
        settings = advanced_settings(result.run.id, result.asked_for)
        if st.button("Run with these settings", type="primary", disabled=settings == result.asked_for):
            reference = result.run.folder / INPUT / REFERENCE
            start(
                corpus_request(
                    result.corpus, settings, load_corpus(reference) if reference.exists() else None
                )
            )
        st.caption(
            "This run and its marks stay, on the Runs page. With the same encoder, the texts aren't encoded again."
        )
    show_loss_curve(result.model.losses)
