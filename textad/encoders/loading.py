"""From what the user typed to an encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textad.encoders.adapted import AdaptedEncoder
from textad.encoders.base import (
    AUTO_ENCODER,
    CORPUS_ENCODER,
    DEFAULT_ENCODER,
    TEXTS_PER_STEP,
    EncodedTexts,
    Encoder,
    EncoderChoice,
    SentenceEncoder,
    concatenate,
)
from textad.encoders.cache import EncodingCache
from textad.encoders.skip_thoughts import is_skip_thoughts, load_skip_thoughts
from textad.encoders.transformer.encoder import DEFAULT_TOKENS, TransformerEncoder
from textad.encoders.vectors.encoder import StaticEncoder
from textad.encoders.vectors.vector_files import is_word_vectors, load_word_vectors
from textad.errors import InputError
from textad.files import file_stamp
from textad.progress import Progress, silent
from textad.text.content_words import WordFilter
from textad.threads import in_threads

STATIC_TEXTS_PER_STEP = 5_000  # encoded together, they share one row per distinct word


def portable_name(name: str) -> str:
    """A path made absolute, so that a saved detector finds its encoder from any directory."""
    on_disk = name not in ("", AUTO_ENCODER, CORPUS_ENCODER) and file_stamp(name) is not None
    return str(Path(name).expanduser().absolute()) if on_disk else name


def _from_object(model: Any, word_filter: WordFilter) -> Encoder:
    if all(hasattr(model, part) for part in ("embed", "encode", "notes")):  # one of textad's own
        return model
    vectorise = getattr(model, "encode", None) or getattr(model, "embed", None)
    if not callable(vectorise):
        raise InputError(
            f"The encoder is a {type(model).__name__}. Give a name, a path, or an object with encode(texts)."
        )
    return AdaptedEncoder(vectorise, word_filter)


def load_encoder(
    name: EncoderChoice | Path,
    word_filter: WordFilter,
    tokens: int = DEFAULT_TOKENS,
    cache: EncodingCache | None = None,
    progress: Progress = silent,
) -> Encoder:
    """`name` is a hub name, a model folder, word vectors by name or path, or an object."""
    if not isinstance(name, str | Path):
        return _from_object(name, word_filter)
    name = str(name)
    if is_skip_thoughts(name):
        raise InputError("A skip-thought model gives no word vectors, so it only serves for documents.")
    if is_word_vectors(name):
        return StaticEncoder(load_word_vectors(name, progress), word_filter)
    return TransformerEncoder(portable_name(name), tokens, word_filter, cache, progress, batched=True)


def encode_all(encoder: Encoder, texts: Sequence[str], progress: Progress = silent) -> EncodedTexts:
    """Encode many texts in steps. A transformer bears threads, which a user's object may not."""
    size = STATIC_TEXTS_PER_STEP if isinstance(encoder, StaticEncoder) else TEXTS_PER_STEP
    steps = [texts[start : start + size] for start in range(0, len(texts), size)]
    encoded = (
        in_threads(encoder.encode, steps)
        if isinstance(encoder, TransformerEncoder)
        else map(encoder.encode, steps)
    )
    parts = []
    for number in range(len(steps)):
        progress("Reading the texts", number * size, len(texts))
        parts.append(next(encoded))
    return concatenate(parts)


def load_sentence_encoder(name: EncoderChoice, progress: Progress = silent) -> SentenceEncoder:
    """`name` is as for `load_encoder`, or a skip-thought model."""
    if isinstance(name, str) and is_skip_thoughts(name):
        return load_skip_thoughts(name)
    if name == DEFAULT_ENCODER:  # the lenses are calibrated on its 8-bit states
        return TransformerEncoder(DEFAULT_ENCODER, progress=progress, precision="int8")
    return load_encoder(name, WordFilter(), progress=progress)
