"""What to rank by, and where to cut off."""

import math

import numpy as np
import streamlit as st

from textad.anomaly.review.view import HEAVIEST_THEME, RATES
from textad.ui import literal
from textad.ui.corpus.page import CorpusPage
from textad.views.corpus_bars import score_histogram
from textad.views.corpus_settings import rankings


def _weight_slider(page: CorpusPage, number: int) -> None:
    even = (1.0,) * len(page.result.model.themes)

    def weights(new: float) -> dict[str, tuple[float, ...]]:
        old = page.state.view.weights or even
        return {"weights": (*old[:number], round(new, 1), *old[number + 1 :])}

    weight = float((page.view.weights or even)[number])
    binding = page.state.bound(f"weight{number}", weight, weights)
    st.slider(
        f"Weight of theme {number + 1}",
        0.0,
        HEAVIEST_THEME,
        weight,
        0.1,
        label_visibility="collapsed",
        **binding,
    )


def _threshold_slider(page: CorpusPage) -> None:
    review, default = page.review, page.review.default_threshold
    finite = review.scores[np.isfinite(review.scores)]
    low, high = min(np.median(finite) if len(finite) else default, default), finite.max(initial=default)
    step = 10.0 ** math.floor(math.log10(max(high - low, 1e-3) / 50))
    low, start, high = (
        float(round(round(value / step) * step, 8)) for value in (low - step, default, high + step)
    )
    value = start if page.view.threshold is None else float(page.view.threshold)
    # Back at the start it is the unrounded default, so that the flags are those of the command line.
    binding = page.state.bound(
        "threshold", value, lambda new: {"threshold": None if abs(new - start) < step / 2 else round(new, 8)}
    )
    st.slider(
        "Threshold",
        min(low, value),
        max(high, value),
        value,
        step,
        f"%.{max(0, -round(math.log10(step)))}f",
        help="Texts that score above it are flagged. It starts where the scores leave the usual range.",
        **binding,
    )


def _rate_slider(page: CorpusPage) -> None:
    review, default = page.review, page.result.default_rate
    rate = page.view.rate or default
    st.select_slider(
        "False-alarm rate",
        sorted({*RATES, default}),
        rate,
        format_func=lambda rate: f"{100 * rate:g}%",
        help="The share of normal texts that would be flagged, measured on held-out reference texts.",
        **page.state.bound("rate", rate, lambda new: {"rate": None if new == default else new}),
    )
    held_out = len(page.result.model.calibration.by(review.method, review.weights))
    if rate * (held_out + 1) < 1:
        st.caption(
            f"With {held_out:,} reference texts, the lowest rate that holds is {1 / (held_out + 1):.1%}."
        )


def ranking_controls(page: CorpusPage) -> None:
    model, view = page.result.model, page.view
    chart, controls = st.columns([3, 2], gap="large", vertical_alignment="center")
    chart.html(score_histogram(page.review.scores, page.review.threshold))
    with controls:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            page.state.choice(
                "Rank by",
                "rank",
                rankings(page.review),
                view.rank or model.settings.method,
                help="The best guess weighs meaning, words and strong findings. The paper calls themes contexts.",
            )
            weights = st.popover(
                "Theme weights", icon=":material/tune:", key="theme-weights", on_change="rerun"
            )
            with weights:
                st.caption("Moving one ranks by the weighted distance to the themes. 0 switches a theme off.")
                for number, name in enumerate(page.review.context_names if weights.open else ()):
                    literal.line(name, "small")
                    _weight_slider(page, number)
        if model.known_normal:
            _rate_slider(page)
        else:
            _threshold_slider(page)
        if view.weights and not any(view.weights):
            st.caption("Every theme is switched off, so all count equally.")
