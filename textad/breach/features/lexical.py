"""Sentence vectors from the document's own words, for when there is no encoder."""

from collections.abc import Callable, Sequence
from zlib import crc32

import numpy as np

from textad.encoders.base import unit
from textad.text.stop_words import ENGLISH
from textad.text.words import words

_WIDTH = 1024
_STEM = 6


def content_stems(sentence: str) -> list[str]:
    return [word[:_STEM] for word in words(sentence) if word not in ENGLISH]


def letter_groups(sentence: str) -> list[str]:
    return [sentence[start : start + 4] for start in range(len(sentence) - 3)]


def lexical_vectors(
    sentences: Sequence[str], terms: Callable[[str], list[str]] = content_stems
) -> np.ndarray:
    """Tf-idf folded into a fixed width by signed hashing, which keeps cosines but for a little noise."""
    hashes = [
        np.unique(np.array([crc32(term.encode("utf-8", "replace")) for term in terms(sentence)], np.int64))
        for sentence in sentences
    ]
    rows = np.repeat(np.arange(len(sentences)), [len(row) for row in hashes])
    every = np.concatenate(hashes)
    _, term, holders = np.unique(every, return_inverse=True, return_counts=True)
    # A term in one sentence only can match nothing, and would add nothing but hashing noise.
    weights = np.log(1 + len(sentences) / holders) * np.where(holders > 1, 1, 0.3)
    vectors = np.zeros((len(sentences), _WIDTH), np.float32)
    np.add.at(vectors, (rows, every % _WIDTH), weights[term] * (2 * (every >> 31) - 1))
    return unit(vectors)
