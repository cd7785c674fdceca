"""Scores in words, and as the columns added to an export."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textad.anomaly import kinds
from textad.anomaly.model import Model
from textad.anomaly.notes import TextsCut
from textad.anomaly.scored import Scored

OFF_TOPIC = "off-topic"
QUOTED_CHARACTERS = 80


def one_line(text: str, limit: int) -> str:
    line = " ".join(text[: 4 * limit].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def label(scored: Scored, row: int, flagged: bool) -> str:
    """What sort of row this is; empty for an ordinary one that isn't flagged."""
    kind = kinds.KINDS[scored.kinds[row]]
    if kind != kinds.ORDINARY:
        return kind
    return OFF_TOPIC if flagged else ""


def reason(model: Model, scored: Scored, row: int, text: str, flagged: bool) -> str:
    if scored.contexts[row] < 0:
        return "Not scored: it has no words." if text.strip() else "Not scored: it is empty."
    parts = []
    if sort := label(scored, row, flagged):
        parts.append(f"{sort.capitalize()}.")
    if scored.copies[row] > 1:
        parts.append(f"One of {scored.copies[row]:,} duplicates.")
    if scored.word_starts[row] == scored.word_starts[row + 1]:
        parts.append("None of its words has a vector.")
    elif flagged and (odd := scored.odd_words(row, text)):
        parts.append(f"Unusual words: {', '.join(one_line(word, 30) for word in odd)}.")
    if flagged:
        closest, *_ = scored.nearest[row]
        parts.append(
            "No normal text resembles it."
            if closest < 0
            else f"Nearest normal text: “{one_line(model.excerpts[closest], QUOTED_CHARACTERS)}”"
        )
    return " ".join(parts)


def result_columns(
    model: Model, scored: Scored, texts: Sequence[str], scores: np.ndarray, threshold: float
) -> pd.DataFrame:
    flags = scores > threshold
    names = np.array([*(theme.name for theme in model.themes), ""], object)
    return pd.DataFrame(
        {
            "anomaly_score": scores.astype(np.float64).round(6),
            "anomaly_flag": flags,
            "anomaly_context": names[scored.contexts],
            "anomaly_reason": [
                reason(model, scored, row, text, flags[row]) for row, text in enumerate(texts)
            ],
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


def cut_note(cut: int, rows: int, tokens: int) -> str:
    return str(TextsCut(cut, rows, tokens, read_everything=True))
