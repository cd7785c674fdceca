"""What to rank by, and where to cut off."""

import math
from dataclasses import replace

import numpy as np
import streamlit as st

from textad.anomaly.ranking.cutoff import DEFAULT_FALSE_ALARM_RATE
from textad.runs.corpus_runs import CorpusRun
from textad.ui import literal
from textad.ui.memory import Memory
from textad.views.review import Review

RANKINGS = {
    "auto": "Best guess (auto)",
    "neighbours": "Nearest neighbours",
    "cvdd": "Distance to all themes (CVDD)",
    "ocsvm": "One-class SVM",
}
RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2)


def _theme_weights(result: CorpusRun, memory: Memory) -> list[float]:
    weights = []
    with st.popover("Theme weights", icon=":material/tune:"):
        st.caption("Moving one ranks by the weighted distance to the themes. 0 switches a theme off.")
        for number, theme in enumerate(result.model.themes):
            literal.line(theme.name, "small")
            weights.append(
                memory.widget(
                    f"weight {number}",
                    1.0,
                    st.slider,
                    f"Weight of theme {number + 1}",
                    0.0,
                    2.0,
                    step=0.1,
                    label_visibility="collapsed",
                    on_change=memory.set,
                    args=("rank", "cvdd"),
                )
            )
    return weights


def _threshold_slider(scores: np.ndarray, default: float, name: str, memory: Memory) -> float:
    finite = scores[np.isfinite(scores)]
    low, high = min(np.median(finite) if len(finite) else default, default), finite.max(initial=default)
    step = 10.0 ** math.floor(math.log10(max(high - low, 1e-3) / 50))
    low, start, high = (round(round(value / step) * step, 8) for value in (low - step, default, high + step))
    chosen = memory.widget(
        name,
        start,
        st.slider,
        "Threshold",
        float(low),
        float(high),
        step=step,
        format=f"%.{max(0, -round(math.log10(step)))}f",
        help="Texts that score above it are flagged. It starts where the scores leave the usual range.",
    )
    # Unrounded at the start, so that the flags are those of the command line.
    return default if abs(chosen - start) < step / 2 else chosen


def choose_ranking(result: CorpusRun, memory: Memory) -> Review:
    model = result.model
    labels = {key: label for key, label in RANKINGS.items() if key != "ocsvm" or model.boundary is not None}
    labels |= {str(number): f"Distance to theme {theme.name}" for number, theme in enumerate(model.themes)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = memory.widget(
            "rank",
            model.settings.method,
            st.selectbox,
            "Rank by",
            list(labels),
            format_func=labels.get,
            help="The best guess blends nearest neighbours by meaning and by words. Themes are CVDD's contexts.",
        )
        weights = _theme_weights(result, memory)
    method = "cvdd" if chosen.isdigit() else chosen
    if chosen.isdigit():
        weights = [float(number == int(chosen)) for number in range(len(weights))]
    elif method == "cvdd" and not any(weights):
        st.caption("Every theme is switched off, so all count equally.")
        weights = [1.0] * len(weights)

    if not model.known_normal:
        review = Review(result, method, model.threshold(method, weights), weights)
        name = f"threshold {abs(hash(review.ranked_by))}"
        return replace(review, threshold=_threshold_slider(review.scores, review.threshold, name, memory))
    held_out = len(model.calibration.by(method, weights))
    rate = memory.widget(
        "rate",
        DEFAULT_FALSE_ALARM_RATE,
        st.select_slider,
        "False-alarm rate",
        RATES,
        format_func=lambda rate: f"{100 * rate:g}%",
        help="The share of normal texts that would be flagged, measured on held-out reference texts.",
    )
    if rate * (held_out + 1) < 1:
        st.caption(
            f"With {held_out:,} reference texts, the lowest rate that holds is {1 / (held_out + 1):.1%}."
        )
    return Review(result, method, model.threshold(method, weights, rate), weights)
