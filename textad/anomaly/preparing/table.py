"""The table that every stage reads: each distinct text once, with its word counts and its passages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from textad import limits
from textad.anomaly.preparing.duplicates import first_alike, group_leaders, near_copies
from textad.anomaly.preparing.passages import PASSAGE_LENGTH, split_passages
from textad.anomaly.preparing.terms import term_counts
from textad.anomaly.preparing.trimming import Trimmed, Trimming
from textad.encoders.base import positions_of, starts_of
from textad.hashing import hash_values


@dataclass(frozen=True)
class TextTable:
    """Its texts are sorted by a hash, so the order of the rows changes nothing, and the first few are a sample."""

    rows: Sequence[str]
    text_of_row: np.ndarray  # (rows,): -1 for a row with no words
    texts: list[str]  # trimmed
    groups: np.ndarray  # (texts,): the first of its near-duplicates
    fingerprints: np.ndarray  # (texts,)
    counts: csr_array  # (texts, terms.COLUMNS)
    starts: np.ndarray  # (texts + 1,): splits the passages by text
    spans: np.ndarray  # (passages, 2): where each lies in its text
    trimming: Trimming
    trimmed: Trimmed

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def copies(self) -> np.ndarray:
        """(texts,): how many rows each text's group of duplicates has."""
        groups = self.groups[self.text_of_row[self.text_of_row >= 0]]
        return np.bincount(groups, minlength=len(self))[self.groups]

    @cached_property
    def duplicates(self) -> np.ndarray:
        """(rows,): the first row among each one's copies and near copies, or among a log's lines of one pattern."""
        sets = self.to_rows(self.groups, -1)
        if not self.trimming.templates.patterns:
            sets = near_copies(sets, self.texts, self.text_of_row)
        return first_alike(np.where(sets < 0, -1 - np.arange(len(sets)), sets))

    @cached_property
    def word_counts(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @cached_property
    def leading(self) -> np.ndarray:
        """The texts left when each group of duplicates counts once."""
        return np.flatnonzero(self.groups == np.arange(len(self)))

    @cached_property
    def owners(self) -> np.ndarray:
        """(passages,): the text of each."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def places(self, passages: np.ndarray) -> np.ndarray:
        """Each passage's number within its text, from 0."""
        return passages - self.starts[self.owners[passages]]

    def lengths(self, passages: np.ndarray) -> np.ndarray:
        return self.spans[passages, 1] - self.spans[passages, 0]

    def passages_of(self, texts: np.ndarray, most: int | None = None) -> np.ndarray:
        """The texts' passages, or the first few of each."""
        passages = positions_of(self.starts, texts)
        return passages if most is None else passages[self.places(passages) < most]

    def wording(self, passages: np.ndarray) -> list[str]:
        owners, spans = self.owners[passages].tolist(), self.spans[passages].tolist()
        return [self.texts[owner][start:end] for owner, (start, end) in zip(owners, spans, strict=True)]

    def head(self, count: int) -> "TextTable":
        """The first texts, at the same positions. The others' rows count as empty."""
        return replace(
            self,
            text_of_row=np.where(self.text_of_row < count, self.text_of_row, -1),
            texts=self.texts[:count],
            groups=self.groups[:count],
            fingerprints=self.fingerprints[:count],
            counts=self.counts[:count],
            starts=self.starts[: count + 1],
        )

    def to_rows(self, values: np.ndarray, unscored: float) -> np.ndarray:
        """Spread values from the texts to the rows that hold them."""
        if not len(values):
            return np.full((len(self.rows), *values.shape[1:]), unscored, values.dtype)
        spread = values[self.text_of_row]
        spread[self.text_of_row < 0] = unscored
        return spread


def fingerprints(counts: csr_array) -> np.ndarray:
    """Hash each text's words alone, so that a text saved with other spacing or quotes is still itself."""
    pairs = np.c_[counts.indices, counts.data.astype(np.int32)].astype("<i4", copy=False)
    rows = (pairs[start:end].tobytes() for start, end in pairwise(counts.indptr.tolist()))
    return np.frombuffer(b"".join(blake2b(row, digest_size=8).digest() for row in rows), "<i8")


def prepare(
    rows: Sequence[str],
    trimming: Trimming = Trimming(),  # noqa: B008 (it is immutable)
    seed: int = 0,
    passage_length: int = PASSAGE_LENGTH,
) -> TextTable:
    limits.TEXT_CHARACTERS.check(max(map(len, rows), default=0), "A text")
    shortened, trimmed = trimming(rows)
    index: dict[str, int] = {}
    first_seen = np.array([index.setdefault(text, len(index)) for text in shortened], np.int64)
    distinct = list(index)
    counts, order = term_counts(distinct), np.argsort(hash_values(distinct, seed))
    order = order[np.diff(counts.indptr)[order] > 0]
    position = np.full(len(distinct), -1)
    position[order] = np.arange(len(order))
    texts, counts = [distinct[at] for at in order.tolist()], counts[order]
    prints = fingerprints(counts)
    # Between templates one word is all the difference.
    groups = first_alike(prints) if trimming.templates.patterns else group_leaders(counts)
    spans = [split_passages(text, passage_length) for text in texts]
    flat = np.array([span for own in spans for span in own], np.int32).reshape(-1, 2)
    starts = starts_of(list(map(len, spans)))
    return TextTable(
        rows, position[first_seen], texts, groups, prints, counts, starts, flat, trimming, trimmed
    )
