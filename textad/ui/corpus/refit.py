"""Running the same texts again with other settings."""

import streamlit as st

from textad.ui import literal
from textad.ui.corpus.advanced import advanced_settings
from textad.ui.corpus.column_choice import column_choice
from textad.ui.corpus.page import CorpusPage
from textad.ui.loss_curve import show_loss_curve
from textad.ui.run_status import start
from textad.views.detected import how_read


def show(page: CorpusPage) -> None:
    result = page.result
    literal.notes([how_read(result.corpus), *result.corpus.notes])
    columns, settings = column_choice(result.corpus, result.run.id, result.choice), None
    if result.asked_for is None:
        literal.line(f"Scored with a saved detector, whose encoder is {result.model.settings.encoder}.")
    else:
        settings = advanced_settings(result.run.id, result.asked_for)
    changed = columns is not None and (settings, columns) != (result.asked_for, result.choice)
    if st.button("Run with these settings", type="primary", disabled=not changed) and columns:
        start(result.again(settings, columns))
    st.caption(
        "Your marks show in every run of these texts, and this run stays on the Runs page. "
        "With the same encoder, the texts aren't encoded again."
    )
    show_loss_curve(result.model.losses)
