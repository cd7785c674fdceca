"""A table of static word vectors."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np


class WordVectors(Protocol):
    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """float32 vectors of folded (lower-case) words, shape (words, width); zeros for unknown words."""


class WordTable:
    def __init__(self, words: Sequence[str], vectors: np.ndarray) -> None:
        self.words = list(words)
        self.vectors = vectors
        self._rows = {word: row for row, word in enumerate(self.words)}

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        rows = np.array([self._rows.get(word, -1) for word in words], dtype=np.int64)
        found = np.zeros((len(rows), self.vectors.shape[1]), np.float32)
        found[rows >= 0] = self.vectors[rows[rows >= 0]]
        return found
