"""What each sentence is about: by the chosen encoder, or by shared words where there is none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textad.breach.features.base import pooled
from textad.breach.features.lexical import lexical_vectors
from textad.breach.features.loaded import kept_loaded
from textad.breach.notes import EncoderNotDownloaded
from textad.encoders.base import CORPUS_ENCODER, DEFAULT_ENCODER, EncoderChoice, SentenceEncoder
from textad.errors import ModelUnavailableError
from textad.notes import Note
from textad.progress import Progress


@dataclass(frozen=True, eq=False)
class Subjects:
    vectors: np.ndarray  # a unit vector for each sentence
    encoder: str  # the one that made them
    notes: tuple[Note, ...] = ()


def _load(choice: EncoderChoice, progress: Progress) -> SentenceEncoder:
    from textad.encoders.loading import load_sentence_encoder

    return load_sentence_encoder(choice, progress)


_encoder = kept_loaded(_load)


def subjects_of(
    documents: Sequence[Sequence[str]], name: str, progress: Progress, given: EncoderChoice | None = None
) -> list[Subjects]:
    """For each document's sentences. Only the default encoder is ever replaced, when it can't be downloaded."""
    if name == CORPUS_ENCODER:
        return [Subjects(lexical_vectors(sentences), name) for sentences in documents]
    try:
        encoder = _encoder(name, progress) if given is None else _load(given, progress)
    except ModelUnavailableError:
        if name != DEFAULT_ENCODER:
            raise
        notes = (EncoderNotDownloaded(),)
        return [Subjects(lexical_vectors(sentences), CORPUS_ENCODER, notes) for sentences in documents]
    sentences, positions = pooled(documents)
    vectors = encoder.embed(sentences, progress)
    return [Subjects(vectors[own], name, encoder.notes) for own in positions]
