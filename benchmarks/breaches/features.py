"""Features by sentence, kept on disk: the test documents share their sentences, and encoding is the cost."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from textad.breach.features.base import Rows, StyleFeature, Styles, model_free
from textad.breach.features.sentence_vectors import subjects_of
from textad.breach.features.space import styles_of
from textad.breach.fitted_parts import Part, pinned
from textad.breach.lenses.base import Lens, part_name
from textad.breach.lenses.style import STYLE
from textad.breach.prose import Prose
from textad.encoders.base import DEFAULT_ENCODER
from textad.errors import ModelUnavailableError
from textad.files import replacing
from textad.progress import silent

_SHARD = 2048


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


def _subject_vectors(sentences: Sequence[str]) -> np.ndarray:
    (subjects,) = subjects_of([sentences], DEFAULT_ENCODER, silent)
    if subjects.encoder != DEFAULT_ENCODER:
        raise ModelUnavailableError(f"The benchmark needs {DEFAULT_ENCODER}. Check the connection.")
    return subjects.vectors


def _feature_rows(feature: StyleFeature, sentences: Sequence[str]) -> np.ndarray:
    return feature.measure(sentences, silent).rows


class CachedRows:
    def __init__(self, folder: Path, make: Callable[[Sequence[str]], np.ndarray]) -> None:
        self._folder, self._make = folder, make
        self._rows: dict[int, np.ndarray] = {}
        for path in sorted(folder.glob("[!.]*.npz")):
            with np.load(path) as shard:
                self._rows.update(zip(shard["keys"].tolist(), shard["values"], strict=True))

    def get(self, sentences: Sequence[str], dtype: type = np.float64) -> np.ndarray:
        """By default in float64, so that the order of a sum never reaches the digits that are kept."""
        self.fill(sentences)
        return np.array([self._rows[_key(sentence)] for sentence in sentences], dtype)

    def fill(self, sentences: Sequence[str]) -> None:
        missing = [sentence for sentence in dict.fromkeys(sentences) if _key(sentence) not in self._rows]
        for start in range(0, len(missing), _SHARD):
            batch = missing[start : start + _SHARD]
            keys, values = [_key(sentence) for sentence in batch], self._make(batch).astype(np.float16)
            with replacing(self._folder / f"{keys[0]:x}.npz") as temporary:
                np.savez(temporary, keys=keys, values=values)
            self._rows.update(zip(keys, values, strict=True))


class FeatureCache:
    """Each version of a feature, and each commit of its model, has a folder of its own."""

    def __init__(self, folder: Path, features: Sequence[StyleFeature] = STYLE.features) -> None:
        def place(name: str, model: str | None) -> Path:
            return folder / (f"{name}-{_key(pinned(model)):x}" if model else name)

        self.subjects = CachedRows(place("subject", DEFAULT_ENCODER), _subject_vectors)
        self.rows = {
            it: CachedRows(place(f"{it.name}-{it.version}", it.model), partial(_feature_rows, it))
            for it in features
        }
        self.in_space = tuple(feature for feature in features if feature.whitening)

    def fill(self, texts: Iterable[Prose]) -> None:
        sentences = [sentence for text in texts for sentence in text.sentences]
        for cached in self.rows.values():
            cached.fill(sentences)

    def of(self, prose: Prose) -> Rows:
        """In float32, as the product has them."""
        return {feature: cached.get(prose.sentences, np.float32) for feature, cached in self.rows.items()}

    def styles(self, prose: Prose, space: Part, features: Sequence[StyleFeature]) -> Styles:
        return styles_of({it: self.rows[it].get(prose.sentences) for it in features}, prose.weights, space)


def variants(lens: Lens, features: Sequence[StyleFeature]) -> dict[str, tuple[StyleFeature, ...]]:
    """By the name of its file, each set of features that a lens is fitted on."""
    return {part_name(lens, used): used for used in (tuple(features), model_free(features))}
