"""Building one clean file from plain choices."""

import streamlit as st

from textad.anomaly.review.view import CleaningStep
from textad.ui.corpus.page import CorpusPage
from textad.ui.downloads import table_download
from textad.wording import counted

_STEPS: dict[CleaningStep, tuple[str, str]] = {
    "problems": ("Leave out the real problems", "Those that you marked."),
    "copies": ("Keep one of each set of copies", "The same text, in any case and spacing. Near copies stay."),
    "leaks": ("Leave out the leaks", "Their twins stay. It needs a column of partitions, under Settings."),
    "personal": ("Mask personal data", "In every column. Names and street addresses are not looked for."),
    "labels": ("Apply the accepted labels", "They replace the old ones in your own column."),
}


def _step(page: CorpusPage, step: CleaningStep) -> None:
    (label, meaning), alone, is_on = _STEPS[step], page.review.cleaning([step]), step in page.view.cleaning

    def changes(on: bool) -> dict[str, tuple[CleaningStep, ...]]:
        held = page.state.view.cleaning
        return {"cleaning": tuple(one for one in _STEPS if (on if one == step else one in held))}

    rows = counted(len(alone.removed) + len(alone.changed), "row")
    st.checkbox(
        f"{label} ({rows})", is_on, help=meaning, **page.state.bound(f"cleaning {step}", is_on, changes)
    )


def clean_file(page: CorpusPage, stem: str) -> None:
    st.subheader("Clean file", anchor=False)
    with st.spinner("Counting"), st.container(gap="xsmall"):
        for step in _STEPS:
            _step(page, step)
    cleaning, file_format = page.review.cleaning(), page.view.format
    st.caption(
        f"It has your own columns, and {len(cleaning.kept):,} of {counted(len(cleaning.table), 'row')}, "
        f"{len(cleaning.changed):,} of them changed. The second file lists every removed or changed row, and why."
    )
    with st.container(horizontal=True):
        table_download(
            "Download the clean file",
            f"{stem}-clean",
            file_format,
            lambda: page.review_now().cleaning().clean(),
        )
        table_download(
            "Download the changes",
            f"{stem}-changes",
            file_format,
            lambda: page.review_now().cleaning().changes(),
        )
