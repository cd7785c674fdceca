"""Scores in words, and as the columns added to an export."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textad.anomaly.findings.evidence import Cause
from textad.anomaly.findings.finding import Finding
from textad.anomaly.model import Model
from textad.anomaly.preparing.duplicates import is_boilerplate
from textad.anomaly.scored import Scored
from textad.text.personal import BLOT, blotted, quoted
from textad.wording import one_line

OFF_TOPIC, RARE_LINE, BOILERPLATE = Cause("off-topic"), Cause("rare kind of line"), Cause("boilerplate")
QUOTED_CHARACTERS = 80


def _cause(model: Model, scored: Scored, row: int, flagged: bool) -> Cause | None:
    if (at := scored.cause[row]) >= 0 and (flagged or scored.causes[at].always_told):
        return scored.causes[at]
    if model.ranker.ranks == "line":
        return RARE_LINE if flagged else None
    if is_boilerplate(scored.copies[row], len(scored)):
        return BOILERPLATE
    return OFF_TOPIC if flagged else None


def label(model: Model, scored: Scored, row: int, flagged: bool) -> str:
    """What sort of row this is; empty for an ordinary one that isn't flagged."""
    if not scored.has_score[row]:
        return "no words"
    return cause.label if (cause := _cause(model, scored, row, flagged)) else ""


def duplicates_called(model: Model, scored: Scored, texts: Sequence[str]) -> np.ndarray:
    """For each row, the right words for the members of its set."""
    rows = np.flatnonzero(scored.copies > 1)
    differs = [texts[row] != texts[first] for row, first in np.c_[rows, scored.leaders[rows]].tolist()]
    near = "lines of this pattern" if model.ranker.ranks == "line" else "near copies"
    return np.array(["copies", near], object)[
        np.isin(scored.leaders, scored.leaders[rows[differs]]).astype(int)
    ]


def _reason(model: Model, scored: Scored, row: int, text: str, flagged: bool, duplicates: str) -> str:
    if not scored.has_score[row]:
        return "Not scored: it has no words." if text.strip() else "Not scored: it is empty."
    parts = []
    if cause := _cause(model, scored, row, flagged):
        parts.append(f"{cause.label.capitalize()}{': ' if cause.detail else ''}{cause.detail}.")
    if scored.copies[row] > 1:
        parts.append(f"One of {scored.copies[row]:,} {duplicates}.")
    if scored.word_starts[row] == scored.word_starts[row + 1] and not scored.cut[row]:
        parts.append("None of its words has a vector.")
    elif flagged and (odd := [word for word in scored.odd_words(row, blotted(text)) if BLOT not in word]):
        parts.append(f"Unusual words: {', '.join(one_line(word, 30) for word in odd)}.")
    if flagged and model.ranker.ranks == "text":
        closest, *_ = scored.nearest[row]
        if closest < 0:
            parts.append("No normal text resembles it.")
        elif model.excerpts:
            parts.append(f"Nearest normal text: “{quoted(model.excerpts[closest], QUOTED_CHARACTERS)}”")
    return " ".join(parts)


def result_columns(
    model: Model,
    scored: Scored,
    texts: Sequence[str],
    scores: np.ndarray,
    threshold: float,
    findings: Sequence[Finding],
) -> pd.DataFrame:
    flags, called = scores > threshold, duplicates_called(model, scored, texts)
    told, is_unread = [""] * len(texts), (np.diff(scored.word_starts) == 0) & ~scored.cut
    for row in np.flatnonzero(
        flags | ~scored.has_score | (scored.cause >= 0) | (scored.copies > 1) | is_unread
    ).tolist():
        told[row] = _reason(model, scored, row, texts[row], flags[row], called[row])
    for finding in findings:
        listed = f"Finding: {finding.title}."
        for row in finding.rows.tolist():
            told[row] = f"{told[row]} {listed}".lstrip()
    names = np.array([*(theme.name for theme in model.themes), ""], object)
    return pd.DataFrame(
        {
            "anomaly_score": scores.astype(np.float64).round(6),
            "anomaly_flag": flags,
            "anomaly_context": names[scored.contexts],
            "anomaly_reason": told,
        }
    )


def beside(table: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Both frames' columns. One of the input's that has a new column's name is kept, as `NAME_input`."""
    taken = set(table.columns) | set(added.columns)
    renamed = {}
    for name in added.columns.intersection(table.columns):
        free = f"{name}_input"
        while free in taken:
            free += "_input"
        renamed[name] = free
    return pd.concat([table.rename(columns=renamed).reset_index(drop=True), added], axis=1)
