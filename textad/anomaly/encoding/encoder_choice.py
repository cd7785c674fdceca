"""Which encoder a corpus is fitted with: the one asked for, one for its language, or vectors of its own."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textad.anomaly.notes import EncoderFallback, MultilingualChosen, WordCoverage
from textad.anomaly.preparing.passages import MOST_TOKENS
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import (
    AUTO_ENCODER,
    CORPUS_ENCODER,
    DEFAULT_ENCODER,
    MULTILINGUAL_ENCODER,
    Encoder,
    EncoderChoice,
)
from textad.encoders.cache import EncodingCache
from textad.encoders.loading import load_encoder, portable_name
from textad.encoders.vectors.corpus_vectors import train_word_vectors
from textad.encoders.vectors.encoder import StaticEncoder
from textad.encoders.vectors.word_vectors import WordTable
from textad.errors import ModelUnavailableError
from textad.notes import Note
from textad.progress import Progress
from textad.text.content_words import WordFilter
from textad.text.languages import share_not_english

MULTILINGUAL_FROM = 0.15  # the share of texts not in English
COVERAGE_TEXTS = 3_000


class ChosenEncoder(NamedTuple):
    name: str
    encoder: Encoder
    notes: list[Note]
    word_table: WordTable | None = None  # if its vectors were trained on these texts


def _models_to_try(name: str, texts: Sequence[str]) -> dict[str, list[Note]]:
    """Best first, each with what is to be said if it is used."""
    if name != AUTO_ENCODER:
        return {} if name == CORPUS_ENCODER else {portable_name(name): []}
    if (share := share_not_english(texts)) >= MULTILINGUAL_FROM:
        return {MULTILINGUAL_ENCODER: [MultilingualChosen(share)], DEFAULT_ENCODER: []}
    return {DEFAULT_ENCODER: []}


def choose_encoder(
    settings: CorpusSettings,
    encoder_object: EncoderChoice | None,
    texts: Sequence[str],
    word_filter: WordFilter,
    cache: EncodingCache | None,
    progress: Progress,
    warn: Callable[[Note], None],
) -> ChosenEncoder:
    """If the default encoder can't be downloaded, `warn` is told at once and the "corpus" encoder is used."""
    notes: list[Note] = []
    for name, remarks in _models_to_try(settings.encoder, texts).items():
        progress("Loading the encoder", 0, 1)
        choice = name if encoder_object is None else encoder_object
        try:
            encoder = load_encoder(choice, word_filter, MOST_TOKENS, cache, progress)
        except ModelUnavailableError as error:
            if settings.encoder not in (AUTO_ENCODER, DEFAULT_ENCODER):
                raise
            notes = [EncoderFallback(str(error))]
        else:
            if isinstance(encoder, StaticEncoder):
                remarks = [WordCoverage(encoder.coverage(texts[:COVERAGE_TEXTS]))]
            return ChosenEncoder(name, encoder, remarks)
    for note in notes:
        warn(note)
    word_table = train_word_vectors(texts, word_filter, settings.seed, progress)
    return ChosenEncoder(CORPUS_ENCODER, StaticEncoder(word_table, word_filter), notes, word_table)
