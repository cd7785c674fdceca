"""Hugging Face models as encoders."""

from collections.abc import Sequence

import numpy as np

from textad.encoders.backends import load_backend
from textad.encoders.base import unit
from textad.encoders.hub import model_folder
from textad.progress import Progress, silent

SENTENCE_TOKENS = 128


class TransformerEncoder:
    def __init__(self, name: str, progress: Progress = silent) -> None:
        self._backend = load_backend(model_folder(name, progress))

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        self._backend.tokenizer.enable_truncation(SENTENCE_TOKENS)
        vectors = []
        for start in range(0, len(texts), 256):
            progress("Reading the sentences", start, len(texts))
            tokens = self._backend.tokenizer.encode_batch(list(texts[start : start + 256]))
            vectors += [states[0].mean(0) for states in self._backend.states([text.ids for text in tokens])]
        return unit(np.array(vectors))
