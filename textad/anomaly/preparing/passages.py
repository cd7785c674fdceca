"""A corpus's rows as the passages that are actually read: each distinct text once, whole or in pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import pairwise

import numpy as np
import regex
from scipy.sparse import csr_array

from textad import limits
from textad.anomaly.preparing.duplicates import group_leaders
from textad.anomaly.preparing.terms import term_counts
from textad.anomaly.preparing.trimming import Trimmed, Trimming
from textad.encoders.base import starts_of
from textad.text.words import SPLITTING, Span, Splitting

MOST_WORDS, FEWEST_WORDS = 80, 25
_PARAGRAPH_BREAK = regex.compile(r"\n\s*\n")
_SENTENCE_BREAK = regex.compile(r"[.!?。]\W*\s|[。\n]")


@dataclass(frozen=True)
class Passages:
    rows: Sequence[str]
    text_of_row: np.ndarray  # (rows,): which distinct text; -1 for a row with no words
    distinct: list[str]  # trimmed
    group_of_text: np.ndarray  # (distinct,): the first of its near-duplicates
    fingerprints: np.ndarray  # (distinct,)
    texts: list[str]  # the passages; those of one text are adjacent
    owners: np.ndarray  # (passages,): which distinct text
    offsets: np.ndarray  # (passages,): where in that text
    counts: csr_array  # (passages, terms.COLUMNS)
    splitting: Splitting
    trimming: Trimming
    trimmed: Trimmed

    @property
    def templated(self) -> bool:
        return bool(self.trimming.templates.patterns)

    @property
    def copies(self) -> np.ndarray:
        """(distinct,): how many rows each text's group of duplicates has."""
        groups = self.group_of_text[self.text_of_row[self.text_of_row >= 0]]
        return np.bincount(groups, minlength=len(self.distinct))[self.group_of_text]

    @property
    def leading(self) -> np.ndarray:
        """The passages left when each group of duplicates counts once."""
        return np.flatnonzero(self.group_of_text[self.owners] == self.owners)

    @property
    def starts(self) -> np.ndarray:
        return starts_of(np.bincount(self.owners, minlength=len(self.distinct)))


def _fingerprints(counts: csr_array) -> np.ndarray:
    """Of each text's words alone, so that a text saved with other spacing or quotes is still itself."""
    pairs = np.c_[counts.indices, counts.data.astype(np.int32)].astype("<i4", copy=False)
    rows = (pairs[start:end].tobytes() for start, end in pairwise(counts.indptr.tolist()))
    return np.frombuffer(b"".join(blake2b(row, digest_size=8).digest() for row in rows), "<i8")


def split_passages(text: str, splitting: Splitting = SPLITTING) -> list[Span]:
    """Pieces that cover the text, ending at a paragraph's end where they can, else at a sentence's."""
    words = splitting.spans(text)
    starts, ends = [start for start, _ in words], [end for _, end in words]
    cuts, first = [0], 0
    while len(words) - first >= 2 * FEWEST_WORDS:
        choices = range(first + FEWEST_WORDS, min(first + MOST_WORDS, len(words) - FEWEST_WORDS) + 1)
        gaps = {word: text[ends[word - 1] : starts[word]] for word in choices}
        paragraphs = [word for word, gap in gaps.items() if _PARAGRAPH_BREAK.search(gap)]
        if not paragraphs and len(words) - first <= MOST_WORDS:
            break
        sentences = [word for word, gap in gaps.items() if _SENTENCE_BREAK.search(gap)]
        first = paragraphs[0] if paragraphs else (sentences or choices)[-1]
        cuts.append(starts[first])
    return list(zip(cuts, [*cuts[1:], len(text)], strict=True))


def _same_words(fingerprints: np.ndarray) -> np.ndarray:
    _, first, inverse = np.unique(fingerprints, return_index=True, return_inverse=True)
    return first[inverse]


def prepare(
    rows: Sequence[str],
    read_everything: bool = False,
    splitting: Splitting = SPLITTING,
    trimming: Trimming = Trimming(),  # noqa: B008 (it is immutable)
) -> Passages:
    limits.TEXT_CHARACTERS.check(max(map(len, rows), default=0), "A text")
    texts, trimmed = trimming(rows)
    index: dict[str, int] = {}
    text_of_row = np.array([index.setdefault(text, len(index)) for text in texts], np.int64)
    counts = term_counts(list(index), splitting)
    worded = np.diff(counts.indptr) > 0
    distinct = [text for text, has_words in zip(index, worded, strict=True) if has_words]
    counts = counts[np.flatnonzero(worded)]
    text_of_row = np.where(worded, np.cumsum(worded) - 1, -1)[text_of_row]
    prints = _fingerprints(counts)
    # Between templates one word is all the difference.
    groups = _same_words(prints) if trimming.templates.patterns else group_leaders(counts)

    texts, owners, offsets = distinct, np.arange(len(distinct)), np.zeros(len(distinct), np.int32)
    if read_everything and distinct:
        pieces = [
            (owner, *span) for owner, text in enumerate(distinct) for span in split_passages(text, splitting)
        ]
        texts = [distinct[owner][start:end] for owner, start, end in pieces]
        owners, offsets = (
            np.array([owner for owner, _, _ in pieces]),
            np.array([start for _, start, _ in pieces], np.int32),
        )
        counts = term_counts(texts, splitting)
    return Passages(
        rows,
        text_of_row,
        distinct,
        groups,
        prints,
        texts,
        owners,
        offsets,
        counts,
        splitting,
        trimming,
        trimmed,
    )
