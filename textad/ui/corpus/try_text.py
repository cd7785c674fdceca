"""Scoring one new text."""

import unicodedata
from functools import partial

import streamlit as st

from textad.anomaly.reasons import label
from textad.surrogates import encodable
from textad.ui import literal
from textad.ui.corpus.closer_look import explanation
from textad.ui.corpus.encoding import scored_alone
from textad.ui.corpus.page import CorpusPage
from textad.views.corpus_html import marked_text


def show(page: CorpusPage) -> None:
    result, review, typed = page.result, page.review, page.view.new_text
    left, right = st.columns(2, gap="medium")
    with left:
        binding = page.state.bound("new_text", typed)
        st.text_area("A new text", typed, 160, placeholder="Would this one belong?", **binding)
        page.state.button("Score it", {}, type="primary")  # leaving the box is what sends it
    if not typed.strip():
        return
    text = unicodedata.normalize("NFC", encodable(typed))
    scored = scored_alone(result, review.method, text)
    with right, st.container(border=True):
        if scored.has_score[0]:
            value = scored.scores.by(review.method, review.weights)[0]
            flagged = bool(value > review.threshold)
            verdict = f"It stands out ({label(result.model, scored, 0, True)})" if flagged else "It fits in"
            literal.line(
                f"{verdict}: score {value:z.2f}, against a threshold of {review.threshold:.2f}.", "strong"
            )
        explanation(page, scored, 0, text, partial(marked_text, text))
