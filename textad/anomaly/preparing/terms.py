"""Which words each text has. Words are hashed, so no vocabulary is kept and any new word has a column."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, vstack

from textad.encoders.base import starts_of
from textad.text.words import term_words

COLUMNS = 2**20
TEXTS_AT_ONCE = 2_000


@lru_cache(maxsize=200_000)
def column(word: str) -> int:
    """All numbers share a column: "order 17" and "order 52" say the same."""
    return crc32(b"0" if word.isdecimal() else word.encode()) % COLUMNS


def columns(some_words: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(column, some_words), np.int32)


def _count(texts: Sequence[str]) -> csr_array:
    rows = [columns(term_words(text)) for text in texts]
    indices = np.concatenate([np.zeros(0, np.int32), *rows])
    starts = starts_of([len(row) for row in rows]).astype(np.int32)
    counts = csr_array((np.ones(len(indices), np.float32), indices, starts), shape=(len(texts), COLUMNS))
    counts.sum_duplicates()
    return counts


def term_counts(texts: Sequence[str]) -> csr_array:
    parts = [
        _count(texts[start : start + TEXTS_AT_ONCE]) for start in range(0, max(len(texts), 1), TEXTS_AT_ONCE)
    ]
    return vstack(parts, format="csr")


def document_frequency(counts: csr_array) -> np.ndarray:
    return np.bincount(counts.indices, minlength=COLUMNS)


def inverse_frequency(counts: csr_array) -> np.ndarray:
    return (np.log((1 + counts.shape[0]) / (1 + document_frequency(counts))) + 1).astype(np.float32)


def tfidf(counts: csr_array, weights: np.ndarray) -> csr_array:
    """Unit rows of damped counts times `weights`."""
    weighted = counts.copy()
    weighted.data = (1 + np.log(weighted.data)) * weights[weighted.indices]
    norms = np.sqrt(weighted.power(2).sum(axis=1))
    weighted.data /= np.repeat(np.maximum(norms, 1e-12), np.diff(weighted.indptr))
    weighted.eliminate_zeros()
    return weighted
