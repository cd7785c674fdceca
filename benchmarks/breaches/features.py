"""Features by sentence, kept on disk: the test documents share their sentences, and encoding is the cost."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from textad.breach.models import sentence_vectors
from textad.breach.style_model import StyleModel
from textad.breach.style_space import MODEL, SURFACE
from textad.breach.surface import surface_features
from textad.encoders.base import DEFAULT_ENCODER
from textad.errors import ModelUnavailableError
from textad.files import replacing
from textad.progress import silent

SUBJECT = "subject"
_style_model = cache(StyleModel)


def _subject_vectors(sentences: Sequence[str]) -> np.ndarray:
    vectors, used = sentence_vectors(DEFAULT_ENCODER, sentences, silent)
    if used != DEFAULT_ENCODER:
        raise ModelUnavailableError(f"The benchmark needs {DEFAULT_ENCODER}. Check the connection.")
    return vectors


_MAKERS: dict[str, Callable[[Sequence[str]], np.ndarray]] = {
    SURFACE: surface_features,
    MODEL: lambda sentences: _style_model().features(sentences),
    SUBJECT: _subject_vectors,
}


def sentence_key(sentence: str) -> int:
    return int.from_bytes(hashlib.blake2b(sentence.encode(), digest_size=7).digest())


class FeatureCache:
    """Delete the folder after changing how a feature is made."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rows: dict[str, dict[int, np.ndarray]] = {view: {} for view in _MAKERS}
        for view, rows in self._rows.items():
            for path in folder.glob(f"{view}-*.npz"):
                with np.load(path) as shard:
                    rows.update(zip(shard["keys"].tolist(), shard["values"], strict=True))

    def get(self, view: str, sentences: Sequence[str]) -> np.ndarray:
        self.fill(view, sentences)
        return np.array([self._rows[view][sentence_key(sentence)] for sentence in sentences], np.float32)

    def fill(self, view: str, sentences: Sequence[str]) -> None:
        rows = self._rows[view]
        missing = [sentence for sentence in dict.fromkeys(sentences) if sentence_key(sentence) not in rows]
        for start in range(0, len(missing), 2048):
            batch = missing[start : start + 2048]
            keys, values = [sentence_key(text) for text in batch], _MAKERS[view](batch).astype(np.float16)
            with replacing(self._folder / f"{view}-{keys[0]:x}.npz") as temporary:
                np.savez(temporary, keys=keys, values=values)
            rows.update(zip(keys, values, strict=True))
