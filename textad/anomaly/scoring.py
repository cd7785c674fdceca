"""Scoring a table of texts with a fitted model. Each stage is a function of the table and of earlier stages."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from textad.anomaly.cvdd.contexts import assign
from textad.anomaly.encoding.budget import suspect_passages
from textad.anomaly.encoding.estimating import estimate
from textad.anomaly.encoding.reading import EncodedSample, ModelReading, read
from textad.anomaly.findings import raising
from textad.anomaly.findings.finders import find_all, finders_for
from textad.anomaly.findings.finding import Found
from textad.anomaly.findings.inputs import Batch, Texts
from textad.anomaly.model import Model, Scores, Screen
from textad.anomaly.neighbours.pooling import blocks_of
from textad.anomaly.preparing.other_columns import OtherColumns
from textad.anomaly.preparing.table import TextTable
from textad.anomaly.ranking.measures import Measures, measure
from textad.anomaly.scored import Scored
from textad.anomaly.themes.theme import NO_THEME
from textad.encoders.base import Encoder, positions_of, starts_of
from textad.encoders.student import Teacher
from textad.notes import Note
from textad.progress import Progress, silent


@dataclass(frozen=True)
class Listener:
    """Who hears of each step as soon as it is done."""

    progress: Progress = silent
    prepared: Callable[[TextTable], None] = lambda table: None
    estimated: Callable[[TextTable, np.ndarray], None] = lambda table, scores: None  # by the student
    warned: Callable[[Note], None] = lambda note: None  # of what can't wait; it is among the notes too


@dataclass(frozen=True)
class Ranked:
    """For each of a table's texts."""

    vectors: np.ndarray  # all of one kind: the student's, if there is one
    measures: Measures
    scores: Scores  # before any finder has raised one
    reading: ModelReading  # of those that the model read


def _rank_by_model(
    model: Model, encoder: Encoder, table: TextTable, sample: EncodedSample | None, listener: Listener
) -> Ranked:
    passages = table.passages_of(np.arange(len(table)), model.opening)
    reading = read(model, encoder, table, passages, sample, listener.progress)
    vectors, groups = reading.vectors.vectors, model.groups_of(table.fingerprints)
    measures = measure(model.reference, vectors, table.counts, groups, listener.progress)
    subject = model.ranker.scores(table, reading.vectors, measures.signals)
    columns = reading.columns
    return Ranked(
        vectors,
        measures,
        Scores(subject, measures.neighbours, columns["ocsvm"], columns["distances"]),
        reading,
    )


def _rank_by_student(
    model: Model,
    screen: Screen,
    encoder: Encoder,
    table: TextTable,
    sample: EncodedSample | None,
    listener: Listener,
) -> Ranked:
    """The student ranks every text. The model reads the most suspect, which are ranked again by its vectors."""
    groups, every, progress = (
        model.groups_of(table.fingerprints),
        np.arange(table.starts[-1]),
        listener.progress,
    )
    first = estimate(
        screen.student, cast(Teacher, encoder), table, every, groups, model.reference.normal_vectors, progress
    )
    measures = measure(model.reference, first.vectors, table.counts, groups, progress)
    subject = screen.ranker.scores(table, first, measures.signals)
    listener.estimated(table, subject)

    threshold = -np.inf if screen.threshold is None else screen.threshold
    passages = suspect_passages(
        table, subject, screen.ranker.passage_scores(table, first), threshold, model.opening or 1
    )
    reading = read(model, encoder, table, passages, sample, progress)
    texts, columns = reading.vectors.texts, reading.columns
    signals = {name: columns.get(name, values[texts]) for name, values in measures.signals.items()}
    subject[texts] = model.ranker.scores(table, reading.vectors, signals)

    others = np.empty((len(table), screen.estimates.shape[1]), np.float32)
    for some in blocks_of(len(table)):
        others[some] = first.vectors[some].astype(np.float32) @ screen.estimates[:-1] + screen.estimates[-1]
    others[texts] = np.c_[columns["neighbours"], columns["distances"]]
    scores = Scores(subject, others[:, 0], np.full(len(table), np.nan, np.float32), others[:, 1:])
    return Ranked(first.vectors, measures, scores, reading)


def rank(
    model: Model, encoder: Encoder, table: TextTable, sample: EncodedSample | None, listener: Listener
) -> Ranked:
    """Encode the texts, find their neighbours and rank them."""
    if model.screen:
        ranked = _rank_by_student(model, model.screen, encoder, table, sample, listener)
    else:
        ranked = _rank_by_model(model, encoder, table, sample, listener)
    return replace(ranked, scores=replace(ranked.scores, auto=model.ranker.final(table, ranked.scores.auto)))


def _themes(model: Model, ranked: Ranked) -> np.ndarray:
    if model.membership:
        return model.membership.assign(ranked.measures.links, ranked.measures.link_distance)
    return assign(ranked.scores.distances, model.themes).astype(np.int16)


def _by_row(model: Model, table: TextTable, ranked: Ranked, raised: raising.Raised, found: Found) -> Scored:
    reading, scores, to_rows = ranked.reading, ranked.scores, table.to_rows
    lengths, cut = np.zeros(len(table), np.int64), np.ones(len(table), bool)
    lengths[reading.vectors.texts], cut[reading.vectors.texts] = (
        reading.columns["lengths"],
        reading.columns["cut"],
    )
    words = positions_of(starts_of(lengths), table.text_of_row[table.text_of_row >= 0])
    word_counts, leaders = to_rows(lengths, 0), table.duplicates
    return Scored(
        scores=Scores(
            *(to_rows(values, np.nan) for values in vars(replace(scores, auto=raised.scores)).values())
        ),
        contexts=to_rows(_themes(model, ranked), NO_THEME),
        subject=to_rows(scores.auto, np.nan),
        cause=to_rows(raised.cause, raising.NO_CAUSE),
        leaders=leaders,
        copies=np.bincount(leaders)[leaders],
        cut=to_rows(cut, False),
        nearest=to_rows(ranked.measures.nearest, -1),
        vectors=to_rows(ranked.vectors, 0),
        word_starts=starts_of(word_counts),
        word_spans=table.trimmed.in_rows(reading.words["spans"][words], word_counts),
        attention=reading.words["attention"][words],
        odd_ranks=reading.words["odd"][words],
        causes=raised.causes,
        found=found,
    )


def score(
    model: Model,
    encoder: Encoder,
    table: TextTable,
    listener: Listener = Listener(),
    sample: EncodedSample | None = None,
    columns: OtherColumns | None = None,
) -> Scored:
    """Score a table that `model.prepare` made. `sample` is given if the model was fitted on this very table.

    With the table's other `columns`, of which there may be none, it also has findings. They change no score.
    """
    ranked = rank(model, encoder, table, sample, listener)
    finders, texts = (
        finders_for(model.ranker),
        Texts(table.texts, ranked.vectors, table.counts, model.word_filter.language),
    )
    evidence = raising.judge(finders, model.learnt, texts)
    raised, found = raising.raise_scores(ranked.scores.auto, evidence), Found()
    if columns is not None:
        listener.progress("Looking for findings", 0, 1)
        reference = None if sample else model.reference
        batch = Batch(
            table,
            texts,
            raised.scores,
            model.word_filter,
            model.settings.seed,
            reference,
            columns,
            encoder.embed,
        )
        found = find_all(finders, batch, model.learnt, evidence)
    return _by_row(model, table, ranked, raised, found)
