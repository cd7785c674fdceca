"""Style features from the first layers of a cased language model, which hold more wording than meaning."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import regex

from textad.encoders.transformer.backends import load_backend
from textad.encoders.transformer.hub import model_folder
from textad.progress import Progress, silent
from textad.text.stop_words import ENGLISH

STYLE_MODEL = "FacebookAI/roberta-base"
WIDTH = 2 * 768
_LAYER = 4
_SENTENCE_TOKENS = 128
_BATCH = 64
_WORD = regex.compile(r"[\p{L}\p{N}]+(?:'\p{L}+)*")
_MARK, _FUNCTION, _CONTENT = range(3)


def _token_kinds(sentence: str, tokens: Any) -> np.ndarray:
    kind_ending_at = np.full(len(sentence) + 1, _MARK)
    for word in _WORD.finditer(sentence):
        kind_ending_at[word.start() + 1 : word.end() + 1] = (
            _FUNCTION if word[0].lower() in ENGLISH else _CONTENT
        )
    return kind_ending_at[[end for _, end in tokens.offsets]]


class StyleModel:
    def __init__(self, progress: Progress = silent) -> None:
        self._backend = load_backend(model_folder(STYLE_MODEL, progress), layers=(_LAYER,))
        self._backend.tokenizer.enable_truncation(_SENTENCE_TOKENS)

    def features(self, sentences: Sequence[str], progress: Progress = silent) -> np.ndarray:
        """For each levelled sentence, the mean state of its marks and the mean state of its function words.
        Content words are context for these but are never pooled themselves."""
        features = np.zeros((len(sentences), WIDTH), np.float32)
        for start in range(0, len(sentences), _BATCH):
            progress("Reading the style", start, len(sentences))
            batch = [f" {sentence}" for sentence in sentences[start : start + _BATCH]]
            encoded = self._backend.tokenizer.encode_batch(batch)
            states = self._backend.states([tokens.ids for tokens in encoded])
            for at, tokens in enumerate(encoded):
                pools = _token_kinds(batch[at], tokens) == np.array([[_MARK], [_FUNCTION]])
                means = pools @ states[at][0] / np.maximum(pools.sum(axis=1, keepdims=True), 1)
                features[start + at] = means.ravel()
        return features
