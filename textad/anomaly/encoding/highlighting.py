"""Highlighting a text to its end, however little of it was read for its score."""

from dataclasses import replace

import numpy as np

from textad.anomaly.encoding.reading import read
from textad.anomaly.model import Model
from textad.anomaly.preparing.table import prepare
from textad.anomaly.scored import Highlights, Scored
from textad.encoders.base import Encoder
from textad.text.words import fold


def highlights_to_end(model: Model, encoder: Encoder, scored: Scored, row: int, text: str) -> Highlights:
    """The text is encoded in passages, and attended to as one. The words that explain its score stay marked."""
    if not len(table := prepare([text], model.trimming)):
        return scored.highlights(row)
    reading = read(replace(model, opening=None), encoder, table, np.arange(len(table.spans)))
    spans, explaining = reading.words["spans"], set(map(fold, scored.odd_words(row, text)))
    is_odd = np.array([fold(table.texts[0][start:end]) in explaining for start, end in spans.tolist()], bool)
    spans = table.trimmed.in_rows(spans, reading.columns["lengths"])
    return Highlights(spans, reading.words["attention"], is_odd | (reading.words["odd"] > 0))
