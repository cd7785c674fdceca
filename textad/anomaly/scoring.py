"""Scoring texts with a fitted model, a few hundred at a time: word vectors are never all in memory."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textad.anomaly.cvdd.themes import assign
from textad.anomaly.findings.finding import Found
from textad.anomaly.findings.inputs import Batch, Texts
from textad.anomaly.findings.judging import NO_CAUSE, causes
from textad.anomaly.model import Model, Scores
from textad.anomaly.odd_words import odd_word_ranks
from textad.anomaly.passes.reading import FirstPass, both_passes
from textad.anomaly.preparing.other_columns import OtherColumns
from textad.anomaly.preparing.passages import Passages
from textad.anomaly.ranking import ocsvm
from textad.anomaly.ranking.measures import measure
from textad.anomaly.ranking.neighbours import CLOSEST
from textad.anomaly.remembering import is_transformer
from textad.anomaly.scored import Scored
from textad.encoders.base import TEXTS_PER_STEP, EncodedTexts, Encoder, positions_of, starts_of
from textad.progress import Progress, silent
from textad.threads import in_threads


def _score_passages(
    model: Model, encoder: Encoder, passages: Passages, progress: Progress, first_pass: FirstPass
) -> dict[str, np.ndarray]:
    from textad.anomaly.cvdd.network import CVDD

    network = CVDD(**model.network)
    groups = model.groups_of(passages.fingerprints)[passages.owners]
    inside, positions = np.isin(groups, model.reference.groups), np.arange(len(groups))

    def steps() -> Iterator[slice]:
        for start in range(0, len(passages.texts), TEXTS_PER_STEP):
            progress("Scoring the texts", start, len(passages.texts))
            yield slice(start, start + TEXTS_PER_STEP)

    def encode_step(step: slice) -> tuple[slice, EncodedTexts]:
        texts, counts, screen = passages.texts[step], passages.counts[step], model.screen
        if screen is None:
            return step, encoder.encode(texts)
        return step, both_passes(texts, counts, groups[step], positions[step], first_pass, screen, encoder)

    def score_step(encoded_step: tuple[slice, EncodedTexts]) -> dict[str, np.ndarray]:
        step, encoded = encoded_step
        texts, counts = passages.texts[step], passages.counts[step]
        measures = measure(model.blend.signals, model.reference, encoded.vectors, counts, groups[step])
        distances, attention = network.read(encoded)
        svm_scores = np.full(len(texts), np.nan, np.float32)
        if model.boundary is not None:
            pooled = ocsvm.pool(texts, encoded, model.settings.pooling, model.reference.weights)
            svm_scores = ocsvm.boundary_scores(pooled, model.boundary)
        return {
            "auto": model.blend(measures.signals, counts),
            "neighbours": measures.neighbours,
            "ocsvm": svm_scores,
            "distances": distances,
            "nearest": measures.nearest.astype(np.int32),
            "vectors": encoded.vectors.astype(np.float16),
            "cut": encoded.cut,
            "lengths": encoded.lengths,
            "spans": encoded.spans + np.repeat(passages.offsets[step], encoded.lengths)[:, None],
            "attention": attention.astype(np.float16),
            "odd": odd_word_ranks(texts, encoded, model.reference, measures.nearest, inside[step]),
        }

    if is_transformer(encoder):
        parts = list(in_threads(lambda step: score_step(encode_step(step)), steps()))
    else:
        parts = list(in_threads(score_step, map(encode_step, steps())))
    if not parts:
        return _nothing(model)
    # Popped, so that only one field at a time is in memory twice.
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}


def _nothing(model: Model) -> dict[str, np.ndarray]:
    contexts, width = model.network["contexts"].shape
    return {name: np.zeros(0, np.float32) for name in ("auto", "neighbours", "ocsvm")} | {
        "distances": np.zeros((0, contexts), np.float32),
        "nearest": np.zeros((0, CLOSEST), np.int32),
        "vectors": np.zeros((0, width), np.float16),
        "cut": np.zeros(0, bool),
        "lengths": np.zeros(0, np.int64),
        "spans": np.zeros((0, 2), np.int32),
        "attention": np.zeros((0, contexts), np.float16),
        "odd": np.zeros(0, np.int8),
    }


@dataclass(frozen=True)
class _Rows:
    """Spreads values from distinct texts to the rows that hold them."""

    text_of_row: np.ndarray

    def __call__(self, values: np.ndarray, unscored: float) -> np.ndarray:
        # Rows with no words point at -1, the filler.
        return np.concatenate([values, np.full((1, *values.shape[1:]), unscored, values.dtype)])[
            self.text_of_row
        ]


def _duplicates(passages: Passages, to_rows: _Rows) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the first row of its group and the group's size."""
    groups = to_rows(passages.group_of_text, -1)
    groups = np.where(groups < 0, -1 - np.arange(len(groups)), groups)
    _, first, inverse, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    return first[inverse], sizes[inverse]


def score(
    model: Model,
    encoder: Encoder,
    passages: Passages,
    progress: Progress = silent,
    findings: bool = False,
    is_new: bool = True,
    columns: OtherColumns | None = None,
    first_pass: FirstPass | None = None,
) -> Scored:
    """`passages` must have been prepared as `model.prepare` does. `is_new`: it was fitted on other texts."""
    to_rows = _Rows(passages.text_of_row)
    leaders, copies = _duplicates(passages, to_rows)
    measured = _score_passages(
        model, encoder, passages, progress, first_pass or FirstPass(len(passages.texts))
    )
    firsts = passages.starts[:-1]
    # A text read in several passages scores as, and is explained by, its most unusual one.
    oddest = np.lexsort((-measured["auto"], passages.owners))[firsts]
    in_oddest = np.repeat(np.isin(np.arange(len(passages.texts)), oddest), measured["lengths"])
    word_starts = starts_of(measured["lengths"])[passages.starts]
    words = positions_of(word_starts, passages.text_of_row[passages.text_of_row >= 0])
    subject, neighbours, svm = (
        np.maximum.reduceat(measured[name], firsts) for name in ("auto", "neighbours", "ocsvm")
    )
    if model.line_counts is not None:
        subject = model.line_counts.scores(passages.fingerprints, subject)
    distances = measured["distances"][oddest]

    judging, found = model.judging, Found()
    vectors, counts = measured["vectors"], passages.counts
    if model.settings.read_everything:
        vectors, counts = vectors[firsts], counts[firsts]
    texts = Texts(passages.distinct, vectors, counts, model.word_filter.language, passages.templated)
    evidence = judging.evidence(texts)
    auto, cause = judging.raised(subject, evidence)
    if findings:
        standardised = judging.standardised(auto)
        batch = Batch(
            passages,
            texts,
            standardised,
            model.word_filter,
            model.settings.seed,
            model.reference if is_new else None,
            columns or OtherColumns(),
            encoder.embed,
        )
        found = judging.found(batch, evidence)
    word_counts = to_rows(np.diff(word_starts), 0)
    return Scored(
        scores=Scores(*(to_rows(values, np.nan) for values in (auto, neighbours, svm, distances))),
        contexts=to_rows(assign(distances, model.themes).astype(np.int8), -1),
        subject=to_rows(subject, np.nan),
        cause=to_rows(cause, NO_CAUSE),
        leaders=leaders,
        copies=copies,
        cut=to_rows(np.logical_or.reduceat(measured["cut"], firsts), False),
        nearest=to_rows(measured["nearest"][oddest], -1),
        vectors=to_rows(measured["vectors"][oddest], 0),
        word_starts=starts_of(word_counts),
        word_spans=passages.trimmed.in_rows(measured["spans"][words], word_counts),
        attention=measured["attention"][words],
        odd_ranks=(measured["odd"] * in_oddest)[words],
        causes=causes(evidence),
        found=found,
    )
