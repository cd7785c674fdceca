"""Loading the models once, and carrying on without them when they can't be downloaded."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from textad.encoders.base import CORPUS_ENCODER, DEFAULT_ENCODER, SentenceEncoder
from textad.errors import ModelUnavailableError
from textad.progress import Progress

if TYPE_CHECKING:
    from textad.breach.style_model import StyleModel


class _Relay:
    """Carries a progress callback through a cache without becoming part of its key."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Relay)


@lru_cache(maxsize=2)
def _encoder(name: str, relay: _Relay) -> SentenceEncoder:
    from textad.encoders.loading import load_sentence_encoder

    return load_sentence_encoder(name, (), relay.progress)


@lru_cache(maxsize=1)
def _style_model(relay: _Relay) -> "StyleModel":
    from textad.breach.style_model import StyleModel

    return StyleModel(relay.progress)


def style_model(progress: Progress) -> "StyleModel | None":
    try:
        return _style_model(_Relay(progress))
    except ModelUnavailableError:
        return None


def sentence_vectors(name: str, sentences: Sequence[str], progress: Progress) -> tuple[np.ndarray, str]:
    """Unit vectors, and the encoder that made them: "corpus" if the default could not be downloaded."""
    if name != CORPUS_ENCODER:
        try:
            return _encoder(name, _Relay(progress)).embed(sentences, progress), name
        except ModelUnavailableError:
            if name != DEFAULT_ENCODER:
                raise
    from textad.breach.lexical import lexical_vectors

    return lexical_vectors(sentences), CORPUS_ENCODER
