"""A caller's own model, such as a SentenceTransformer, as an encoder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from textad.encoders.base import EncodedTexts, unit
from textad.encoders.vectors.encoder import StaticEncoder
from textad.errors import InputError
from textad.notes import Note
from textad.progress import Progress, silent
from textad.text.content_words import WordFilter

TEXTS_PER_CALL = 1024
REMEMBERED_WORDS = 50_000


class AdaptedEncoder:
    """Such a model gives only one vector per text, so a word's vector is that of the word on its own."""

    notes: tuple[Note, ...] = ()

    def __init__(self, vectorise: Callable[[list[str]], Any], word_filter: WordFilter) -> None:
        self._vectorise = vectorise
        self._word_filter = word_filter
        self._words: dict[str, np.ndarray] = {}

    def _vectors(self, texts: list[str]) -> np.ndarray:
        answer = self._vectorise(texts)
        remedy = "Its encode(texts) must give an array of finite numbers with one row for each text."
        try:
            vectors = np.asarray(answer, np.float32)
        except (TypeError, ValueError) as error:
            raise InputError(f"The encoder gave a {type(answer).__name__}. {remedy}") from error
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size:
            raise InputError(f"The encoder gave shape {vectors.shape} for a list of {len(texts)}. {remedy}")
        if not np.isfinite(vectors).all():
            raise InputError(f"The encoder gave NaN or infinite values. {remedy}")
        return unit(vectors)

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        parts = []
        for start in range(0, len(texts), TEXTS_PER_CALL):
            progress("Reading the sentences", start, len(texts))
            parts.append(self._vectors(list(texts[start : start + TEXTS_PER_CALL])))
        return np.concatenate(parts) if parts else self._vectors(["width"])[:0]

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        known = self._words if len(self._words) < REMEMBERED_WORDS else {}
        if new := [word for word in words if word not in known]:
            known |= zip(new, self.embed(new), strict=True)
        self._words = known
        return np.array([known[word] for word in words]) if words else self.embed([])

    def encode(self, texts: Sequence[str]) -> EncodedTexts:
        return replace(StaticEncoder(self, self._word_filter).encode(texts), vectors=self.embed(texts))
