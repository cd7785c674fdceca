"""The lens and the threshold, which hold for every document of a run."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from textad.breach.analysis import Analysis, BreachSettings
from textad.breach.lenses import LENSES
from textad.store.adopted import adopt_threshold, adopted_threshold
from textad.ui import literal
from textad.ui.differences import show_differences
from textad.ui.document.page import DocumentPage
from textad.ui.document.starting import analyse
from textad.ui.navigation import showing_errors
from textad.ui.visitors import workspace
from textad.view import Difference


def lens_controls(page: DocumentPage) -> None:
    result = page.result
    settings = result.settings
    # A fresh key after each change, so that coming back to this run shows its own settings.
    key = f"{result.run.id} {st.session_state.setdefault('lens changes', 0)}"
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        lens = st.segmented_control(
            "Look for",
            list(LENSES),
            default=settings.lens,
            required=True,
            format_func=lambda name: LENSES[name].label,
            key=f"lens {key}",
            label_visibility="collapsed",
        )
        skip = settings.skip_quoted
        if LENSES[settings.lens].skips_quoted:
            skip = st.toggle("Leave out quotations, headings and references", skip, key=f"skip {key}")
    if (wanted := replace(settings, lens=lens, skip_quoted=skip)) != settings:
        st.session_state["lens changes"] += 1
        # Each lens has its own scale.
        view = replace(
            page.view, threshold=page.view.threshold if lens == settings.lens else None, border=None
        )
        with showing_errors():
            analyse(result.given, wanted, result.run.data_set.id, view)


def adopted_notice(settings: BreachSettings) -> None:
    if (adopted := adopted_threshold(workspace(), settings)) is None:
        return
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", width="content", key="difference-adopted"
    ):
        literal.line(f"Threshold {adopted:g}, adopted from an evaluation", "setting")
        st.button(
            "Go back to the default",
            type="tertiary",
            size="small",
            icon=":material/close:",
            on_click=adopt_threshold,
            args=(workspace(), settings, None),
        )


def show_settings(page: DocumentPage) -> None:
    view, found = page.view, []
    if view.threshold is not None:
        instead = "the default" if page.adopted is None else f"the adopted {page.adopted:g}"
        found.append(Difference(f"Threshold {view.threshold:g}, instead of {instead}", {"threshold": None}))
    if view.sort:
        found.append(Difference(f"Sorted by {view.sort.lower()}", {"sort": "", "reverse": False}))
    if view.zoom:
        found.append(Difference("Sentences {:,} to {:,}".format(*view.zoom), {"zoom": None}))
    with st.container(horizontal=True, gap="xsmall"):
        if view.threshold is None:
            adopted_notice(page.result.settings)
        show_differences(page.state, found)


def threshold_slider(page: DocumentPage, analyses: Sequence[Analysis]) -> None:
    """For the `analyses` on show. Under some encoders each has a default of its own."""
    defaults = {analysis.default_threshold for analysis in analyses}
    start = float(np.median(list(defaults))) if page.adopted is None else page.adopted
    lows, highs, steps = zip(*(analysis.threshold_range for analysis in analyses), strict=True)
    low, high, step = min(lows), max(highs), min(steps)
    strengths = np.concatenate([analysis.scores.border_strength for analysis in analyses])
    # The far end always clears every document.
    high += step * math.ceil((strengths[np.isfinite(strengths)].max(initial=high) - high) / step)
    value = float(start if page.view.threshold is None else page.view.threshold)
    shared_start = page.adopted is not None or len(defaults) == 1

    def changes(new: float) -> dict[str, float | None]:
        return {"threshold": None if shared_start and math.isclose(new, start) else round(new, 8)}

    st.slider(
        "Breach threshold",
        float(min(low, start, value)),
        float(max(high, start, value)),
        value,
        float(step),
        "%g",
        help="Higher gives fewer borders, and fewer false alarms. It holds for every document of this run.",
        **page.state.bound("threshold", value, changes),
    )
    if page.threshold is None and not shared_start:
        st.caption("Each document is at its own default, until you move this.")
