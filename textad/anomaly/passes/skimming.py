"""The first pass: a long text's key words stand in for it. Encoding is nearly all of a run's cost.

Saved detectors rely on these rules, so other rules need a new stored format.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.preparing.trimming import shortened
from textad.encoders.base import EncodedTexts, Encoder
from textad.text.content_words import WordFilter
from textad.text.words import Span

MOST_WORDS_READ_AT_ONCE = 40  # reading such a text twice would cost more than skimming saves
KEY_WORDS = 16
LONGEST_WORD = 20
SEARCHED_CHARACTERS = (400, 1_500)  # the first is mostly enough


def are_long(counts: csr_array) -> np.ndarray:
    return counts.sum(axis=1) > MOST_WORDS_READ_AT_ONCE


def key_words(text: str, word_filter: WordFilter) -> list[Span]:
    """They depend on no other text, so their encodings stay cached when a corpus changes."""
    for characters in SEARCHED_CHARACTERS:
        first: dict[str, Span] = {}
        for word, span in word_filter(text[:characters]):
            if len(word) <= LONGEST_WORD:
                first.setdefault(word, span)
        if len(first) > KEY_WORDS:  # one to spare, since the last may be cut
            break
    return list(first.values())[:KEY_WORDS]


def _stretches(text: str, spans: list[Span]) -> list[tuple[int, str]]:
    """Words that touch stay together, as they do in scripts without spaces."""
    joined: list[Span] = []
    for start, end in spans:
        joined.append((joined.pop()[0] if joined and joined[-1][1] == start else start, end))
    return [(start, text[start:end]) for start, end in joined]


@dataclass(frozen=True)
class Skimmed:
    """Texts as the encoder is given them: some by their key words, the others as they are."""

    whole: Sequence[str]
    kept: dict[int, list[tuple[int, str]]]  # for each skimmed text, its key words with their offsets

    @classmethod
    def of(cls, texts: Sequence[str], counts: csr_array, word_filter: WordFilter) -> "Skimmed":
        long = np.flatnonzero(are_long(counts)).tolist()
        kept = {at: _stretches(texts[at], key_words(texts[at], word_filter)) for at in long}
        return cls(texts, {at: stretches for at, stretches in kept.items() if stretches})

    @property
    def texts(self) -> list[str]:
        return shortened(self.whole, self.kept)[0]

    @property
    def is_skimmed(self) -> np.ndarray:
        return np.isin(np.arange(len(self.whole)), list(self.kept))

    def restoring(self, which: np.ndarray) -> "Skimmed":
        return Skimmed(self.whole, {at: kept for at, kept in self.kept.items() if not which[at]})

    def take(self, texts: np.ndarray) -> "Skimmed":
        places = list(enumerate(texts.tolist()))
        kept = {new: self.kept[old] for new, old in places if old in self.kept}
        return Skimmed([self.whole[old] for _, old in places], kept)

    def encoded(self, encoder: Encoder) -> EncodedTexts:
        """With each word at its place in the whole text."""
        texts, trimmed = shortened(self.whole, self.kept)
        encoded = encoder.encode(texts)
        spans = trimmed.in_rows(encoded.spans, encoded.lengths)
        return replace(encoded, spans=spans, cut=encoded.cut | self.is_skimmed)
