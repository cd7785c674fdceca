"""Fitting a model to a corpus. The work is bounded: past a fixed size it is done on a sample."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from textad.anomaly.cvdd.themes import Theme, describe
from textad.anomaly.model import Model, Scores
from textad.anomaly.preparing.budget import MOST_TOKENS, token_budget
from textad.anomaly.preparing.passages import Passages
from textad.anomaly.ranking import blend as ranking
from textad.anomaly.ranking import ocsvm
from textad.anomaly.ranking.neighbours import Comparison, Reference
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import (
    CORPUS_ENCODER,
    DEFAULT_ENCODER,
    MULTILINGUAL_ENCODER,
    EncodedTexts,
    Encoder,
    concatenate,
)
from textad.encoders.cache import EncodingCache
from textad.encoders.loading import load_encoder, portable_name
from textad.encoders.vectors.corpus_vectors import train_word_vectors
from textad.encoders.vectors.encoder import StaticEncoder
from textad.errors import InputError, ModelUnavailableError
from textad.progress import Progress, silent
from textad.text.content_words import WordFilter
from textad.text.languages import main_language

FEWEST_TEXTS, ENOUGH_TEXTS = 5, 30
TRAINING_SIZE = 3_000
TEXTS_PER_STEP = 200
EXCERPT_CHARACTERS = 300
HELD_OUT_EVERY = 5


def check_size(passages: Passages) -> None:
    different = len(np.unique(passages.group_of_text))
    worded = int((passages.text_of_row >= 0).sum())
    remedy = f"It takes at least {FEWEST_TEXTS} different texts to tell what is normal; hundreds are better."
    if not worded:
        raise InputError(
            f"None of the texts has a word in it. Check that the right column is chosen. {remedy}"
        )
    if different < FEWEST_TEXTS <= worded:
        raise InputError(
            f"The {worded:,} texts are duplicates of only {different}. {remedy} Add other texts."
        )
    if different < FEWEST_TEXTS:
        count = "There is only 1 text" if worded == 1 else f"There are only {worded} texts"
        raise InputError(f"{count}. {remedy} Add more, or compare these with a larger set of normal texts.")


def encode_in_steps(
    encoder: Encoder, texts: Sequence[str], training: np.ndarray, progress: Progress
) -> tuple[np.ndarray, EncodedTexts]:
    """Every text's vector, and the word vectors of the `training` texts alone."""
    vectors, kept = [], []
    for start in range(0, len(texts), TEXTS_PER_STEP):
        progress("Reading the texts", start, len(texts))
        encoded = encoder.encode(texts[start : start + TEXTS_PER_STEP])
        vectors.append(encoded.vectors)
        kept.append(encoded.take(training[(training >= start) & (training < start + len(encoded))] - start))
    if isinstance(encoder, StaticEncoder):
        # Encoded together, they share one row per distinct word.
        return np.concatenate(vectors), encoder.encode([texts[text] for text in training])
    return np.concatenate(vectors), concatenate(kept)


def _normal_ones(
    everything: Reference, probes: Reference, known_normal: bool
) -> tuple[np.ndarray, Reference, Comparison]:
    """The passages that count as normal, as positions and as a reference, and the probes compared with them."""
    kept = np.arange(len(everything)) if known_normal else ranking.unsuspected(everything)
    reference = everything.take(kept)
    return kept, reference, reference.compare(probes.vectors, probes.counts, probes.groups)


def _notes(settings: CorpusSettings, language: str, texts: int, themes: Sequence[Theme]) -> list[str]:
    notes = []
    if texts < ENOUGH_TEXTS:
        notes.append(f"With only {texts} different texts the ranking is rough. It gets better with hundreds.")
    if language != "en" and settings.encoder == DEFAULT_ENCODER:
        notes.append(
            f"Most texts are not in English (language code {language}). The encoder {MULTILINGUAL_ENCODER} "
            "reads 50 languages and should rank them better."
        )
    for word in dict.fromkeys(theme.collapsed_onto for theme in themes if theme.collapsed_onto):
        notes.append(
            f"A theme has collapsed onto the word “{word}”, which nearly every text has. "
            "That usually means a header, signature or template; remove it for better themes."
        )
    return notes


def fit(
    passages: Passages,
    settings: CorpusSettings,
    known_normal: bool = False,
    cache: EncodingCache | None = None,
    progress: Progress = silent,
    on_fallback: Callable[[str], None] | None = None,
) -> tuple[Model, Encoder]:
    """The model, and its encoder ready for scoring.

    If the default encoder can't be downloaded, `on_fallback` is told at once and the "corpus" encoder is used.
    """
    check_size(passages)
    settings = replace(settings, encoder=portable_name(settings.encoder))
    chosen = passages.leading
    chosen = chosen[ranking.sample_texts(passages.owners[chosen], ranking.REFERENCE_SIZE, settings.seed)]
    texts = [passages.texts[passage] for passage in chosen]
    language = main_language(texts)
    word_filter = WordFilter(language, settings.cleaning == "paper")
    tokens = MOST_TOKENS if settings.read_everything else token_budget(passages.distinct)

    notes, word_table = [], None
    if settings.encoder != CORPUS_ENCODER:
        progress("Loading the encoder", 0, 1)
        try:
            encoder = load_encoder(settings.encoder, word_filter, tokens, cache or EncodingCache(), progress)
        except ModelUnavailableError as error:
            if settings.encoder != DEFAULT_ENCODER:
                raise
            notes.append(
                f"{error} Meanwhile the texts are compared by their own words, which is less accurate."
            )
            if on_fallback:
                on_fallback(notes[-1])
            settings = replace(settings, encoder=CORPUS_ENCODER)
    if settings.encoder == CORPUS_ENCODER:
        word_table = train_word_vectors(texts, word_filter, settings.seed, progress)
        encoder = StaticEncoder(word_table, word_filter)
    elif isinstance(encoder, StaticEncoder):
        notes.append(
            f"The word vectors cover {encoder.coverage(texts[:TRAINING_SIZE]):.1%} of the texts' words."
        )

    training = ranking.sample_texts(passages.owners[chosen], TRAINING_SIZE, settings.seed)
    vectors, encoded = encode_in_steps(encoder, texts, training, progress)
    worded = np.flatnonzero(encoded.lengths)
    if len(worded) < FEWEST_TEXTS:
        raise InputError(
            f"Only {len(worded)} texts have a word that the encoder knows and the cleaning keeps. "
            "Choose another encoder, or the standard cleaning."
        )
    if len(worded) < len(encoded):
        training, encoded = training[worded], encoded.take(worded)
    training_texts = [texts[text] for text in training]

    from textad.anomaly.cvdd.training import train_cvdd

    everything = Reference(
        None if word_table else vectors, passages.counts[chosen], passages.owners[chosen], language
    )
    probes = everything.take(training)
    # A false-alarm rate must be measured on texts that CVDD has not seen.
    held_out = np.full(len(training), known_normal and len(training) >= ENOUGH_TEXTS)
    held_out &= np.arange(len(training)) % HELD_OUT_EVERY == 0
    with ThreadPoolExecutor(1) as beside_training:
        compared = beside_training.submit(_normal_ones, everything, probes, known_normal)
        network, losses = train_cvdd(
            encoded.take(np.flatnonzero(~held_out)) if held_out.any() else encoded, settings, progress
        )
        progress("Comparing the texts", 0, 1)
        kept, reference, comparison = compared.result()
    blend = ranking.Blend.fit(comparison.measures, probes.counts, words_only=word_table is not None)
    distances, attention = network.read(encoded)
    themes = describe(encoded.words(training_texts), encoded.starts, attention, distances, word_filter.strict)

    boundary, svm_scores = None, np.full(len(training), np.nan, np.float32)
    if settings.method == "ocsvm":
        pooled = ocsvm.pool(training_texts, encoded, settings.pooling, reference.weights)
        boundary = ocsvm.fit_boundary(pooled)
        svm_scores = (
            ocsvm.held_out_scores(pooled) if known_normal else ocsvm.boundary_scores(pooled, boundary)
        )

    def per_text(scores: np.ndarray) -> np.ndarray:
        """A text scores as its most unusual passage."""
        return np.maximum.reduceat(scores, np.unique(probes.groups, return_index=True)[1])

    prints = passages.fingerprints[:0] if known_normal else passages.fingerprints
    order = np.argsort(prints)
    model = Model(
        settings=settings,
        tokens=tokens,
        word_table=word_table,
        network=network.arrays(),
        losses=tuple(losses),
        themes=themes,
        reference=reference,
        excerpts=tuple(texts[text].strip()[:EXCERPT_CHARACTERS] for text in kept),
        blend=blend,
        boundary=boundary,
        known_normal=known_normal,
        fitted_fingerprints=prints[order],
        fitted_groups=passages.group_of_text[order],
        calibration=Scores(
            per_text(blend(comparison.measures, probes.counts)),
            per_text(comparison.neighbours),
            per_text(svm_scores),
            distances[held_out] if held_out.any() else distances,
        ),
        notes=(*notes, *_notes(settings, language, len(np.unique(everything.groups)), themes)),
    )
    return model, encoder
