"""From what the user typed to an encoder."""

from collections.abc import Sequence
from pathlib import Path

from textad.encoders.base import CORPUS_ENCODER, Encoder, SentenceEncoder
from textad.encoders.cache import EncodingCache
from textad.encoders.skip_thoughts import is_skip_thoughts, load_skip_thoughts
from textad.encoders.transformer.encoder import DEFAULT_TOKENS, TransformerEncoder
from textad.encoders.vectors.corpus_vectors import train_word_vectors
from textad.encoders.vectors.encoder import StaticEncoder
from textad.encoders.vectors.vector_files import is_word_vectors, load_word_vectors
from textad.errors import InputError
from textad.files import file_stamp
from textad.progress import Progress, silent
from textad.text.content_words import WordFilter


def portable_name(name: str) -> str:
    """A path made absolute, so that a saved detector finds its encoder from any directory."""
    on_disk = name not in ("", CORPUS_ENCODER) and file_stamp(name) is not None
    return str(Path(name).expanduser().absolute()) if on_disk else name


def load_encoder(
    name: str,
    word_filter: WordFilter,
    tokens: int = DEFAULT_TOKENS,
    cache: EncodingCache | None = None,
    progress: Progress = silent,
) -> Encoder:
    """`name` is a hub name, a model folder, or word vectors by name or path."""
    if is_skip_thoughts(name):
        raise InputError("A skip-thought model gives no word vectors, so it only serves for documents.")
    if is_word_vectors(name):
        return StaticEncoder(load_word_vectors(name, progress), word_filter)
    return TransformerEncoder(name, tokens, word_filter, cache, progress)


def load_sentence_encoder(
    name: str, sentences: Sequence[str], progress: Progress = silent
) -> SentenceEncoder:
    """`name` is as for `load_encoder`, a skip-thought model, or "corpus", which is fitted on `sentences`."""
    if name == CORPUS_ENCODER:
        return StaticEncoder(train_word_vectors(sentences, WordFilter(), progress=progress))
    if is_skip_thoughts(name):
        return load_skip_thoughts(name)
    return load_encoder(name, WordFilter(), progress=progress)
