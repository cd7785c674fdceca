"""Training CVDD and the paper's SVM on what the model read, and putting the themes into words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textad.anomaly.cvdd.contexts import describe
from textad.anomaly.encoding.reading import EncodedSample
from textad.anomaly.neighbours.pooling import as_texts, pool
from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.preparing.table import TextTable
from textad.anomaly.ranking import ocsvm
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.themes.describing import describe_communities
from textad.anomaly.themes.theme import NO_THEME, Theme, attention_by_word
from textad.encoders.base import EncodedTexts
from textad.errors import InputError
from textad.progress import Progress

FEWEST_TEXTS, ENOUGH_TEXTS = 5, 30
TRAINING_SIZE, HELD_OUT_EVERY = 3_000, 5


@dataclass(frozen=True)
class Communities:
    members: Sequence[np.ndarray]  # each one's texts, as positions in the table
    centres: np.ndarray
    names: Sequence[str]


@dataclass(frozen=True)
class Trained:
    """CVDD and the SVM, with their values for the texts that they were trained on."""

    texts: np.ndarray
    network: dict[str, np.ndarray]
    losses: list[float]
    themes: tuple[Theme, ...]
    distances: np.ndarray
    held_out: np.ndarray  # which of the texts a threshold may be read from
    boundary: np.ndarray | None
    svm_scores: np.ndarray


def _training_texts(table: TextTable, sample: EncodedSample) -> tuple[np.ndarray, EncodedTexts]:
    """CVDD can't train on a text without a word vector."""
    vectors = pool(table, sample.passages, sample.encoded.vectors)
    encoded = as_texts(table, sample.passages, sample.encoded, vectors.vectors)
    worded = np.flatnonzero(encoded.lengths[:TRAINING_SIZE])
    if len(worded) < min(FEWEST_TEXTS, len(encoded)):
        raise InputError(
            f"The encoder knows a word that the cleaning keeps in only {len(worded)} of the texts. "
            "Choose another encoder, or the standard cleaning."
        )
    return vectors.texts[worded], encoded if len(worded) == len(encoded) else encoded.take(worded)


def train(
    table: TextTable,
    sample: EncodedSample,
    reference: Reference,
    communities: Communities | None,
    settings: CorpusSettings,
    known_normal: bool,
    progress: Progress,
) -> Trained:
    """CVDD gets a context for each of the `communities`, or without them finds its own."""
    from textad.anomaly.cvdd.training import train_cvdd

    positions, encoded = _training_texts(table, sample)
    texts = [table.texts[text] for text in positions]
    own = np.full(len(table), NO_THEME)
    for number, members in enumerate(communities.members if communities else ()):
        own[members] = number
    own = own[positions]
    # A false-alarm rate must be measured on texts that CVDD has not seen.
    held_out = (np.arange(len(texts)) % HELD_OUT_EVERY == 0) & (known_normal and len(texts) >= ENOUGH_TEXTS)
    seen = np.flatnonzero(~held_out)
    start = (communities.centres, own[seen]) if communities else None
    network, losses = train_cvdd(encoded.take(seen) if held_out.any() else encoded, settings, progress, start)
    (distances, attention), words = network.read(encoded), encoded.words(texts)
    if communities:
        bounds = zip(positions.tolist(), own.tolist(), encoded.starts, encoded.starts[1:], strict=False)
        attended = {
            text: attention_by_word(words[a:b], attention[a:b, theme]) for text, theme, a, b in bounds
        }
        themes = describe_communities(
            table, communities.members, communities.names, attended, distances, reference.word_filter
        )
    else:
        themes = describe(words, encoded.starts, attention, distances, reference.word_filter.strict)
    boundary, svm_scores = None, np.full(len(texts), np.nan, np.float32)
    if settings.method == "ocsvm":
        pooled = ocsvm.pool(texts, encoded, settings.pooling, reference.weights)
        boundary = ocsvm.fit_boundary(pooled)
        svm_scores = (
            ocsvm.held_out_scores(pooled) if known_normal else ocsvm.boundary_scores(pooled, boundary)
        )
    return Trained(
        positions,
        network.arrays(),
        losses,
        themes,
        distances,
        held_out | ~held_out.any(),
        boundary,
        svm_scores,
    )
