"""Fitting a model to a corpus. The work is bounded: past a fixed size it is done on a sample."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib import import_module
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits

from textad.anomaly.cvdd.themes import Theme, describe
from textad.anomaly.encoding import budget
from textad.anomaly.encoding.encoder_choice import choose_encoder
from textad.anomaly.encoding.estimating import estimate
from textad.anomaly.encoding.reading import EncodedSample
from textad.anomaly.findings.finders import finders_for
from textad.anomaly.findings.inputs import Sample
from textad.anomaly.model import Model, Scores, Screen
from textad.anomaly.neighbours.pooling import as_texts, pool
from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.notes import CollapsedTheme, FewTexts, Mixture, NotEnglish, Templated
from textad.anomaly.preparing.other_columns import OtherColumns
from textad.anomaly.preparing.passages import MOST_TOKENS, PASSAGE_LENGTH
from textad.anomaly.preparing.table import TextTable
from textad.anomaly.ranking import cutoff, ocsvm
from textad.anomaly.ranking.blend import Blend
from textad.anomaly.ranking.logs import LogRanker
from textad.anomaly.ranking.measures import PLAIN_NEIGHBOURS, measure, suspects_last
from textad.anomaly.ranking.mixture import share_apart
from textad.anomaly.ranking.odd_passages import PassageScale
from textad.anomaly.ranking.ranker import Ranker
from textad.anomaly.ranking.signals.meaning import by_meaning
from textad.anomaly.scored import Scored
from textad.anomaly.scoring import Listener, score
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import DEFAULT_ENCODER, EncodedTexts, Encoder, EncoderChoice
from textad.encoders.cache import EncodingCache
from textad.encoders.identity import digest_of
from textad.encoders.loading import encode_all
from textad.encoders.same_encoder import is_object, probe_vectors
from textad.encoders.student import Student, Teacher
from textad.errors import InputError
from textad.notes import Note
from textad.progress import Progress
from textad.text.content_words import WordFilter
from textad.text.languages import main_language

FEWEST_TEXTS, ENOUGH_TEXTS = 5, 30
REFERENCE_SIZE, REFERENCE_PASSAGES = 10_000, 25_000  # the second bounds the word vectors in memory
TRAINING_SIZE, SCALING_SIZE = 3_000, 1_500
ESTIMATE_PENALTY = 1.0
HELD_OUT_EVERY = 5
EXCERPT_CHARACTERS = 300


@dataclass(frozen=True)
class Fitting:
    """How to fit a model."""

    settings: CorpusSettings
    reference: Sequence[str] | None = None  # known-normal texts to fit on, in place of the corpus
    false_alarm_rate: float | None = None
    encoder_object: EncoderChoice | None = None  # the one that `settings.encoder` stands for

    def __post_init__(self) -> None:
        if self.false_alarm_rate is not None:
            if self.reference is None:
                raise InputError(cutoff.RATE_NEEDS_REFERENCE)
            cutoff.check_rate(self.false_alarm_rate)


def check_size(table: TextTable) -> None:
    different, worded = len(table.leading), int((table.text_of_row >= 0).sum())
    remedy = f"It takes at least {FEWEST_TEXTS} different texts to tell what is normal; hundreds are better."
    if not worded:
        raise InputError(
            f"None of the texts has a word in it. Check that the right column is chosen. {remedy}"
        )
    if table.trimming.templates.patterns and different > 1:
        return
    if different < FEWEST_TEXTS <= worded:
        raise InputError(
            f"The {worded:,} texts are duplicates of only {different}. {remedy} Add other texts."
        )
    if different < FEWEST_TEXTS:
        count = "There is only 1 text" if worded == 1 else f"There are only {worded} texts"
        raise InputError(f"{count}. {remedy} Add more, or compare these with a larger set of normal texts.")


def _reference_table(table: TextTable, by_student: bool) -> TextTable:
    """The first texts, which are a sample of all."""
    leading = table.leading[:REFERENCE_SIZE]
    if not by_student:
        affordable = np.diff(table.starts)[leading].cumsum() <= REFERENCE_PASSAGES
        leading = leading[: max(affordable.sum(), ENOUGH_TEXTS)]
    return table if len(leading) == len(table.leading) else table.head(leading[-1] + 1)


def _reference(
    table: TextTable,
    texts: np.ndarray,
    vectors: np.ndarray | None,
    word_filter: WordFilter,
    known_normal: bool,
) -> Reference:
    every = Reference(
        None if vectors is None else vectors.astype(np.float32), table.counts[texts], texts, word_filter
    )
    return every if known_normal else every.take(*suspects_last(every))


def _ranker(table: TextTable, sample: EncodedSample, reference: Reference) -> Ranker:
    """Scaled to the first texts that the model has read."""
    passages = table.passages_of(table.leading[:SCALING_SIZE])
    vectors = pool(
        table, passages, sample.encoded.vectors[: len(passages)], table.groups, reference.normal_vectors
    )
    signals = measure(reference, vectors.vectors, table.counts[vectors.texts], vectors.texts).signals
    blend = Blend.fit(
        signals, table.word_counts[vectors.texts], "words" if reference.vectors is None else "model"
    )
    return Ranker(blend, PassageScale.fit(vectors.distances))


def _screen(
    table: TextTable,
    sample: EncodedSample,
    student: Student,
    teacher: Teacher,
    reference: Reference,
    opening: int,
    corpus_size: int,
) -> tuple[Screen, Ranker, np.ndarray]:
    """The screen, as yet without estimates; a ranker for the model's vectors; the sample's neighbour distances."""
    true = pool(table, sample.passages, sample.encoded.vectors, opening=opening)
    scaling = table.leading[: max(SCALING_SIZE, len(true.texts))]  # which begins with the sample's texts
    first = estimate(
        student, teacher, table, table.passages_of(scaling), table.groups, reference.normal_vectors
    )
    signals = measure(reference, first.vectors, table.counts[scaling], scaling).signals
    ranker = Ranker(
        Blend.fit(signals, table.word_counts[scaling], "student"), PassageScale.fit(first.distances)
    )
    threshold = budget.rereading_threshold(ranker.scores(table, first, signals), corpus_size)

    normal = _reference(
        table, true.texts, true.vectors, reference.word_filter, not reference.suspects
    ).normal_vectors
    assert normal is not None
    near = normal.neighbours(true.vectors, true.texts, PLAIN_NEIGHBOURS)
    signals = {name: values[: len(true.texts)] for name, values in signals.items()} | by_meaning(near)
    distances = pool(table, sample.passages, sample.encoded.vectors, table.groups, normal).distances
    second = Ranker(Blend.fit(signals, table.word_counts[true.texts], "model"), PassageScale.fit(distances))
    return Screen(student, ranker, threshold, normal, np.zeros(0)), second, near.distance(PLAIN_NEIGHBOURS)


def _regression(vectors: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Ridge regression's weights, with the intercept as their last row."""
    centre = vectors.mean(axis=0, dtype=float)
    centred = vectors - centre
    weights = np.linalg.solve(
        centred.T @ centred + ESTIMATE_PENALTY * np.eye(len(centre)), centred.T @ values
    )
    return np.vstack([weights, values.mean(axis=0) - centre @ weights]).astype(np.float32)


@dataclass(frozen=True)
class _Trained:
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


def _train(
    table: TextTable, sample: EncodedSample, reference: Reference, fitting: Fitting, progress: Progress
) -> _Trained:
    from textad.anomaly.cvdd.training import train_cvdd

    settings, known_normal = fitting.settings, fitting.reference is not None
    positions, encoded = _training_texts(table, sample)
    texts = [table.texts[text] for text in positions]
    # A false-alarm rate must be measured on texts that CVDD has not seen.
    held_out = (np.arange(len(texts)) % HELD_OUT_EVERY == 0) & (known_normal and len(texts) >= ENOUGH_TEXTS)
    network, losses = train_cvdd(
        encoded.take(np.flatnonzero(~held_out)) if held_out.any() else encoded, settings, progress
    )
    distances, attention = network.read(encoded)
    themes = describe(
        encoded.words(texts), encoded.starts, attention, distances, reference.word_filter.strict
    )
    boundary, svm_scores = None, np.full(len(texts), np.nan, np.float32)
    if settings.method == "ocsvm":
        pooled = ocsvm.pool(texts, encoded, settings.pooling, reference.weights)
        boundary = ocsvm.fit_boundary(pooled)
        svm_scores = (
            ocsvm.held_out_scores(pooled) if known_normal else ocsvm.boundary_scores(pooled, boundary)
        )
    return _Trained(
        positions,
        network.arrays(),
        losses,
        themes,
        distances,
        held_out | ~held_out.any(),
        boundary,
        svm_scores,
    )


def _notes(model: Model, table: TextTable, vectors: np.ndarray) -> list[Note]:
    """`vectors` are the model's, of some of the texts."""
    if isinstance(model.ranker, LogRanker):
        return [Templated(len(table.leading))]
    notes: list[Note] = []
    if not model.known_normal and model.normal and (share := share_apart(vectors.astype(np.float32))):
        notes.append(Mixture(share))
    if len(table.leading) < ENOUGH_TEXTS:
        notes.append(FewTexts(len(table.leading)))
    if (language := model.word_filter.language) != "en" and model.settings.encoder == DEFAULT_ENCODER:
        notes.append(NotEnglish(language))
    return notes + [CollapsedTheme(theme.collapsed_onto) for theme in model.themes if theme.collapsed_onto]


def _calibrate(model: Model, table: TextTable, scored: Scored) -> Model:
    """Keep the scores that thresholds are read from."""
    rows = np.unique(table.text_of_row, return_index=True)[1][-len(table) :][
        model.ranker.calibration_texts(table)
    ]
    rows = rows[:REFERENCE_SIZE]
    # A false-alarm rate counts every finder's alarms. A corpus's cut-off must not rise with its odd texts.
    calibration = replace(
        model.calibration, auto=(scored.scores.auto if model.known_normal else scored.subject)[rows]
    )
    if not model.screen:
        calibration = replace(calibration, neighbours=scored.scores.neighbours[rows])
    kept = slice(0 if model.known_normal else None)  # a copy of a known-normal text is normal
    return replace(
        model,
        calibration=calibration,
        fitted_fingerprints=model.fitted_fingerprints[kept],
        fitted_groups=model.fitted_groups[kept],
    )


def fit(
    corpus: TextTable,
    fitting: Fitting,
    cache: EncodingCache | None,
    listener: Listener,
    columns: OtherColumns | None,
) -> tuple[Model, Encoder, Scored]:
    """Fit a model to the texts and score them; of known-normal texts, only a sample."""
    check_size(corpus)
    settings, known_normal, progress = fitting.settings, fitting.reference is not None, listener.progress
    some_texts = [corpus.texts[text] for text in corpus.leading[:REFERENCE_SIZE]]
    word_filter = WordFilter(main_language(some_texts), settings.cleaning == "paper")
    name, encoder, notes, word_table = choose_encoder(
        settings, fitting.encoder_object, some_texts, word_filter, cache, progress, listener.warned
    )

    # The other rankings have no second reading to mend what a student gets wrong.
    may_teach = isinstance(encoder, Teacher) and settings.method == "auto" and not settings.read_everything
    passages, opening = budget.sample_to_read(corpus, REFERENCE_SIZE) if may_teach else (np.zeros(0), None)
    table = _reference_table(corpus, opening is not None)
    passages = passages if opening else table.passages_of(table.leading)
    with ThreadPoolExecutor(1) as beside_encoding:
        if isinstance(encoder, Teacher):
            # torch takes over a second. Other encoders may import SciPy, which fails beside a half-imported torch.
            beside_encoding.submit(import_module, "textad.anomaly.cvdd.training")
        sample = EncodedSample(passages, encode_all(encoder, table.wording(passages), progress))

    true, student, teacher = pool(table, passages, sample.encoded.vectors), None, cast(Teacher, encoder)
    vectors = true.vectors
    if opening:
        progress("Teaching the student", 0, 1)
        student = Student.fit(teacher, table.wording(passages), sample.encoded.vectors)
        vectors = estimate(student, teacher, table, table.passages_of(table.leading)).vectors
    progress("Finding what is normal", 0, 1)
    reference = _reference(table, table.leading, None if word_table else vectors, word_filter, known_normal)

    def fit_ranking() -> tuple[Screen | None, Ranker, np.ndarray]:
        if student and opening:
            return _screen(table, sample, student, teacher, reference, opening, len(corpus.leading))
        return None, _ranker(table, sample, reference), np.zeros(0)

    # Called from several threads at once, OpenBLAS's own threads spin while they wait for each other.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(1) as beside_training:
        training = beside_training.submit(_train, table, sample, reference, fitting, progress)
        screen, ranker, neighbours = fit_ranking()
        ranker = LogRanker.of(ranker, corpus) if table.trimming.templates.patterns else ranker
        to_learn_from = Sample.of(table, vectors, word_filter, known_normal, settings.seed)
        learnt = {finder.name: finder.learn(to_learn_from) for finder in finders_for(ranker)}
        trained = training.result()
    if screen:
        at = np.searchsorted(table.leading, trained.texts)
        screen = replace(screen, estimates=_regression(vectors[at], np.c_[neighbours[at], trained.distances]))

    order = np.argsort(corpus.fingerprints)
    model = Model(
        settings=replace(settings, encoder=name),
        encoder_digest=None if word_table or is_object(name) else digest_of(name),
        probes=probe_vectors(encoder) if is_object(name) else {},
        passage_length=PASSAGE_LENGTH,
        tokens=MOST_TOKENS,
        opening=opening,
        screen=screen,
        word_table=word_table,
        network=trained.network,
        losses=tuple(trained.losses),
        themes=trained.themes,
        reference=reference,
        excerpts=tuple(table.texts[text].strip()[:EXCERPT_CHARACTERS] for text in reference.groups),
        trimming=table.trimming,
        ranker=ranker,
        learnt=learnt,
        boundary=trained.boundary,
        known_normal=known_normal,
        false_alarm_rate=None if fitting.false_alarm_rate is None else float(fitting.false_alarm_rate),
        fitted_fingerprints=corpus.fingerprints[order],
        fitted_groups=corpus.groups[order],
        calibration=Scores(np.zeros(0), neighbours, trained.svm_scores, trained.distances[trained.held_out]),
        notes=(),
    )
    model = replace(
        model, notes=tuple(dict.fromkeys([*notes, *encoder.notes, *_notes(model, corpus, true.vectors)]))
    )
    if known_normal:
        corpus, listener, columns = table, Listener(progress), None
    scored = score(model, encoder, corpus, listener, sample, columns)
    return _calibrate(model, corpus, scored), encoder, scored
