"""Static word vectors as an encoder."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from textad.encoders.base import EncodedTexts, starts_of, unit
from textad.encoders.vectors.word_vectors import WordVectors
from textad.notes import Note
from textad.progress import Progress, silent
from textad.text.content_words import WordFilter


class StaticEncoder:
    """Reads every text to its end. Words without a vector are left out; a text's vector is the mean."""

    notes: tuple[Note, ...] = ()

    def __init__(self, vectors: WordVectors, word_filter: WordFilter | None = None) -> None:
        self.vectors = vectors
        self._word_filter = word_filter or WordFilter()

    def encode(self, texts: Sequence[str]) -> EncodedTexts:
        found = [self._word_filter(text) for text in texts]
        vocabulary: dict[str, int] = {}
        rows = np.array(
            [vocabulary.setdefault(word, len(vocabulary)) for text in found for word, _ in text], np.int64
        )
        spans = np.array([span for text in found for _, span in text], np.int32).reshape(-1, 2)
        table = self.vectors.lookup(list(vocabulary))
        known = np.count_nonzero(table, axis=1)[rows] > 0
        owners = np.repeat(np.arange(len(texts)), [len(text) for text in found])
        starts = starts_of(np.bincount(owners[known], minlength=len(texts)))
        rows = rows[known]
        sums = (
            csr_array((np.ones(len(rows), np.float32), rows, starts), shape=(len(texts), len(table))) @ table
        )
        return EncodedTexts(unit(sums), table, rows, spans[known], starts, np.zeros(len(texts), bool))

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        return self.encode(texts).vectors

    def coverage(self, texts: Sequence[str]) -> float:
        """The share of the texts' content words that have a vector."""
        found = [word for text in texts for word, _ in self._word_filter(text)]
        distinct, counts = np.unique(np.array(found, object), return_counts=True)
        return float(counts[self.vectors.lookup(list(distinct)).any(axis=1)].sum() / max(len(found), 1))
