"""Style from the first layers of a cased language model, which hold more wording than meaning."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import regex

from textad.breach.features.base import FeatureRows, StyleFeature, Whitening
from textad.breach.features.loaded import kept_loaded
from textad.progress import Progress
from textad.text.stop_words import ENGLISH

if TYPE_CHECKING:
    from textad.encoders.transformer.backends import Backend

_MODEL = "FacebookAI/roberta-base"
_LAYER = 4
_SENTENCE_TOKENS = 128
_BATCH = 64
_WORD = regex.compile(r"[\p{L}\p{N}]+(?:'\p{L}+)*")
_MARK, _FUNCTION, _CONTENT = range(3)


def _load(name: str, progress: Progress) -> "Backend":
    from textad.encoders.transformer.backends import load_backend
    from textad.encoders.transformer.hub import model_folder

    backend = load_backend(model_folder(name, progress), layer=_LAYER)
    backend.tokenizer.enable_truncation(_SENTENCE_TOKENS)
    return backend


_backend = kept_loaded(_load)


def _token_kinds(sentence: str, tokens: Any) -> np.ndarray:
    kind_ending_at = np.full(len(sentence) + 1, _MARK)
    for word in _WORD.finditer(sentence):
        kind_ending_at[word.start() + 1 : word.end() + 1] = (
            _FUNCTION if word[0].lower() in ENGLISH else _CONTENT
        )
    return kind_ending_at[[end for _, end in tokens.offsets]]


def _measure(sentences: Sequence[str], progress: Progress) -> FeatureRows:
    """The mean state of each sentence's marks, and the mean state of its function words.
    Content words are context for these but are never pooled themselves."""
    backend = _backend(_MODEL, progress)
    rows = []
    for start in range(0, len(sentences), _BATCH):
        progress("Reading the style", start, len(sentences))
        batch = [f" {sentence}" for sentence in sentences[start : start + _BATCH]]
        encoded = backend.tokenizer.encode_batch(batch)
        all_states = backend.states([tokens.ids for tokens in encoded])
        for sentence, tokens, states in zip(batch, encoded, all_states, strict=True):
            pools = _token_kinds(sentence, tokens) == np.array([[_MARK], [_FUNCTION]])
            means = pools @ states / np.maximum(pools.sum(axis=1, keepdims=True), 1)
            rows.append(means.ravel().astype(np.float32))
    return FeatureRows(np.array(rows), backend.notes)


STATES = StyleFeature("states", 1, _measure, Whitening(shrinkage=0.7), model=_MODEL)
