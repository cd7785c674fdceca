"""The model reads passages, a few hundred at a time: word vectors are never all in memory."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textad.anomaly.cvdd.inference import read_contexts
from textad.anomaly.encoding.odd_words import odd_word_ranks
from textad.anomaly.model import Model
from textad.anomaly.neighbours.pooling import TextVectors, as_texts, in_blocks, pool
from textad.anomaly.preparing.table import TextTable
from textad.anomaly.ranking import ocsvm
from textad.anomaly.ranking.measures import PLAIN_NEIGHBOURS
from textad.anomaly.ranking.signals.meaning import by_meaning
from textad.encoders.base import TEXTS_PER_STEP, EncodedTexts, Encoder, concatenate
from textad.encoders.student import Teacher
from textad.hashing import find_sorted
from textad.progress import Progress, silent
from textad.threads import in_threads


@dataclass(frozen=True)
class EncodedSample:
    """What fitting had the model read, so that scoring needn't read it again."""

    passages: np.ndarray
    encoded: EncodedTexts


@dataclass(frozen=True)
class ModelReading:
    """Of `vectors.texts`. Each of `columns` has a value for each text, and each of `words` one for each word."""

    vectors: TextVectors
    columns: dict[str, np.ndarray]
    words: dict[str, np.ndarray]


def _encoded(
    encoder: Encoder, table: TextTable, passages: np.ndarray, sample: EncodedSample | None
) -> EncodedTexts:
    if sample is None or not (known := (at := find_sorted(sample.passages, passages)) >= 0).any():
        return encoder.encode(table.wording(passages))
    if known.all():
        return sample.encoded.take(at)
    parts = [encoder.encode(table.wording(passages[~known])), sample.encoded.take(at[known])]
    return concatenate(parts).arranged(np.argsort(np.argsort(known, kind="stable")))


def _nothing(model: Model) -> ModelReading:
    contexts, none = len(model.themes), np.zeros(0, np.int64)
    vectors = TextVectors(none, np.zeros((0, model.width), np.float16), none, np.zeros((0, 2), np.float32))
    columns = {name: np.zeros(0, np.float32) for name in ("closest", "average", "neighbours", "ocsvm")}
    columns |= {"distances": np.zeros((0, contexts), np.float32), "cut": np.zeros(0, bool), "lengths": none}
    words: dict[str, np.ndarray] = {
        "spans": np.zeros((0, 2), np.int32),
        "attention": np.zeros((0, contexts), np.float16),
    }
    return ModelReading(vectors, columns, words | {"odd": np.zeros(0, np.int8)})


def read(
    model: Model,
    encoder: Encoder,
    table: TextTable,
    passages: np.ndarray,
    sample: EncodedSample | None = None,
    progress: Progress = silent,
) -> ModelReading:
    """Encode the passages, and give their texts' vectors, CVDD's distances and attention, and their odd words."""
    if not len(passages):
        return _nothing(model)
    groups, normal = model.groups_of(table.fingerprints), model.normal
    inside = np.isin(groups, model.reference.groups[model.reference.normal])

    def encode(some: np.ndarray) -> tuple[np.ndarray, EncodedTexts]:
        return some, _encoded(encoder, table, some, sample)

    def digest(step: tuple[np.ndarray, EncodedTexts]) -> ModelReading:
        some, encoded = step
        vectors = pool(table, some, encoded.vectors, groups, normal, model.opening)
        encoded, texts = (
            as_texts(table, some, encoded, vectors.vectors),
            [table.texts[at] for at in vectors.texts],
        )
        distances, attention = read_contexts(model.network, encoded)
        unread = np.diff(table.starts)[vectors.texts] > np.unique(table.owners[some], return_counts=True)[1]
        columns = {"distances": distances, "cut": encoded.cut | unread, "lengths": encoded.lengths}
        columns["ocsvm"] = np.full(len(texts), np.nan, np.float32)
        if model.boundary is not None:
            pooled = ocsvm.pool(texts, encoded, model.settings.pooling, model.reference.weights)
            columns["ocsvm"] = ocsvm.boundary_scores(pooled, model.boundary)
        near = normal.neighbours(encoded.vectors, groups[vectors.texts], PLAIN_NEIGHBOURS) if normal else None
        if near:
            columns |= by_meaning(near) | {"neighbours": near.distance(PLAIN_NEIGHBOURS)}
        odd = odd_word_ranks(texts, encoded, model.reference, inside[vectors.texts], normal, near)
        return ModelReading(
            vectors, columns, {"spans": encoded.spans, "attention": attention.astype(np.float16), "odd": odd}
        )

    def steps() -> Iterator[np.ndarray]:
        for some in in_blocks(table, passages, TEXTS_PER_STEP):
            stage = "Reading the unusual texts" if model.screen else "Scoring the texts"
            progress(stage, int(np.searchsorted(passages, some[0])), len(passages))
            yield some

    # A transformer bears threads, so one step's tokenising can overlap another's arithmetic. A user's object may not.
    if isinstance(encoder, Teacher):
        parts = list(in_threads(lambda some: digest(encode(some)), steps()))
    else:
        parts = list(in_threads(digest, map(encode, steps())))
    # Popped, so that only one field at a time is in memory twice.
    columns, words = (
        {name: np.concatenate([one.pop(name) for one in dicts]) for name in list(dicts[0])}
        for dicts in ([part.columns for part in parts], [part.words for part in parts])
    )
    return ModelReading(TextVectors.joined([part.vectors for part in parts]), columns, words)
