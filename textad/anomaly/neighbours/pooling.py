"""From the vectors of passages to those of their texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.neighbours.nearest import NormalVectors
from textad.anomaly.preparing.table import TextTable
from textad.encoders.base import EncodedTexts, unit

PASSAGE_REFERENCE = 1_500  # normal texts: there are several times as many passages to compare
BLOCK = 2_000


@dataclass(frozen=True)
class TextVectors:
    texts: np.ndarray  # rising positions in the table
    vectors: np.ndarray  # (texts, width), in 16 bits
    passages: np.ndarray  # those that they were made of
    distances: np.ndarray  # (passages, 2): to normal texts and to the rest of its own; NaN if it has no rest

    @classmethod
    def joined(cls, parts: Sequence["TextVectors"]) -> "TextVectors":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def blocks_of(count: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, count, BLOCK))


def widened(vectors: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Some of the vectors in 32 bits, without a copy in 16 on the way: a million take 1.5 GB."""
    wide = np.empty((len(chosen), vectors.shape[1]), np.float32)
    for some in blocks_of(len(chosen)):
        wide[some] = vectors[chosen[some]]
    return wide


def in_blocks(table: TextTable, passages: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """About so many passages at a time, with those of a text kept together."""
    owners = table.owners[passages]
    cuts = np.unique(np.searchsorted(owners, owners[size::size]))
    return iter(np.split(passages, cuts[cuts > 0]))


def pool(
    table: TextTable,
    passages: np.ndarray,
    vectors: np.ndarray,
    groups: np.ndarray | None = None,
    normal: NormalVectors | None = None,
    opening: int | None = None,
) -> TextVectors:
    """A text's vector is a mean of its passages', or of the first few. `normal` gives their distances.

    The second passage counts half and the third a third, since a text's opening says most of its subject.
    """
    texts, firsts, owners, sizes = np.unique(
        table.owners[passages], return_index=True, return_inverse=True, return_counts=True
    )
    lengths = table.lengths(passages).astype(np.float32)

    def sums(weights: np.ndarray) -> np.ndarray:
        layout = (weights, np.arange(len(passages)), np.append(firsts, len(passages)))
        return csr_array(layout, (len(texts), len(passages))) @ vectors

    whole, distances = sums(lengths), np.full((len(passages), 2), np.nan, np.float32)
    if normal is not None and groups is not None:
        shared = np.flatnonzero((sizes[owners] > 1) & vectors.any(axis=1))
        for some in np.split(shared, range(BLOCK, len(shared), BLOCK)):
            own, rest = vectors[some], unit(whole[owners[some]] - lengths[some, None] * vectors[some])
            near = normal.first(PASSAGE_REFERENCE).neighbours(own, groups[texts[owners[some]]])
            distances[some] = np.c_[near.closest(), 1 - (own * rest).sum(axis=1)]
    places = table.places(passages)
    pooled = sums(lengths / (1 + places).astype(np.float32) * (opening is None or places < opening))
    return TextVectors(texts, unit(pooled).astype(np.float16), passages, distances)


def as_texts(
    table: TextTable, passages: np.ndarray, encoded: EncodedTexts, vectors: np.ndarray
) -> EncodedTexts:
    """The passages' words as those of their texts, each at its place in the whole text."""
    firsts = np.unique(table.owners[passages], return_index=True)[1]
    return replace(
        encoded,
        vectors=vectors.astype(np.float32),
        spans=encoded.spans + np.repeat(table.spans[passages, 0], encoded.lengths)[:, None],
        starts=encoded.starts[np.append(firsts, len(passages))],
        cut=np.logical_or.reduceat(encoded.cut, firsts),
    )
