"""Highlighting a text to its end, however little of it was read for its score."""

from dataclasses import replace

import numpy as np

from textad.anomaly.model import Model
from textad.anomaly.odd_words import odd_word_ranks
from textad.anomaly.preparing.passages import prepare
from textad.anomaly.scored import Highlights, Scored
from textad.encoders.base import Encoder, starts_of
from textad.text.words import fold


def highlights_to_end(model: Model, encoder: Encoder, scored: Scored, row: int, text: str) -> Highlights:
    """The text is encoded in passages, and attended to as one. The words that explain its score stay marked."""
    from textad.anomaly.cvdd.network import CVDD

    passages = prepare([text], True, model.word_filter.splitting, model.trimming)
    if not passages.texts:
        return scored.highlights(row)
    pieces = encoder.encode(passages.texts)
    whole = replace(
        pieces,
        vectors=scored.vectors[[row]].astype(np.float32),
        spans=pieces.spans + np.repeat(passages.offsets, pieces.lengths)[:, None],
        starts=starts_of([len(pieces.spans)]),
    )
    inside = np.isin(model.groups_of(passages.fingerprints), model.reference.groups)
    ranks = odd_word_ranks(passages.distinct, whole, model.reference, scored.nearest[[row]], inside)
    explaining = set(map(fold, scored.odd_words(row, text)))
    is_odd = (ranks > 0) | np.array([word in explaining for word in whole.words(passages.distinct)], bool)
    _, attention = CVDD(**model.network).read(whole)
    return Highlights(passages.trimmed.in_rows(whole.spans, whole.lengths), attention, is_odd)
