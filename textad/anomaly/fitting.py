"""Fitting a model to a corpus. The work is bounded: past a fixed size it is done on a sample."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib import import_module
from typing import cast

import numpy as np
from threadpoolctl import threadpool_limits

from textad.anomaly.encoding import budget
from textad.anomaly.encoding.encoder_choice import choose_encoder
from textad.anomaly.encoding.estimating import estimate
from textad.anomaly.encoding.reading import EncodedSample
from textad.anomaly.findings.finders import finders_for
from textad.anomaly.findings.inputs import Sample
from textad.anomaly.model import Model, Scores, Screen
from textad.anomaly.neighbours.nearest import Neighbours
from textad.anomaly.neighbours.pooling import pool
from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.notes import CollapsedTheme, FewTexts, Mixture, NotEnglish, Templated
from textad.anomaly.preparing.other_columns import OtherColumns
from textad.anomaly.preparing.passages import MOST_TOKENS, PASSAGE_LENGTH
from textad.anomaly.preparing.table import TextTable
from textad.anomaly.ranking import cutoff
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
from textad.anomaly.themes.communities import Membership, find_communities
from textad.anomaly.themes.naming import READ_TEXTS, name_sets
from textad.anomaly.training import ENOUGH_TEXTS, FEWEST_TEXTS, Communities, train
from textad.encoders.base import DEFAULT_ENCODER, Encoder, EncoderChoice
from textad.encoders.cache import EncodingCache
from textad.encoders.identity import digest_of
from textad.encoders.loading import encode_all
from textad.encoders.same_encoder import is_object, probe_vectors
from textad.encoders.student import Student, Teacher
from textad.errors import InputError
from textad.notes import Note
from textad.text.content_words import WordFilter
from textad.text.languages import main_language

REFERENCE_SIZE, REFERENCE_PASSAGES = 10_000, 25_000  # the second bounds the word vectors in memory
SCALING_SIZE = 1_500
ESTIMATE_PENALTY = 1.0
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
) -> tuple[Reference, Neighbours]:
    """With the graph of the `texts`, in their given order."""
    every = Reference(
        None if vectors is None else vectors.astype(np.float32), table.counts[texts], texts, word_filter
    )
    graph = every.graph()
    return every if known_normal else every.take(*suspects_last(every, graph)), graph


def _communities(
    table: TextTable,
    vectors: np.ndarray,
    graph: Neighbours,
    reference: Reference,
    encoder: Encoder,
    seed: int,
) -> tuple[Membership, Communities]:
    """`vectors` and `graph` are those of the table's leading texts."""
    found = find_communities(graph, table.copies[table.leading], seed)
    places = [np.flatnonzero(found.themes == number) for number in range(len(found.reach))]
    members = [table.leading[own] for own in places]
    centres = np.array([vectors[own].mean(axis=0, dtype=np.float32) for own in places])
    texts = [[table.texts[text] for text in own[:READ_TEXTS]] for own in members]
    names = name_sets(texts, list(map(len, members)), reference.word_filter, encoder.embed, centres)
    in_reference = found.themes[np.searchsorted(table.leading, reference.groups)]
    return replace(found, themes=in_reference), Communities(members, centres, names)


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

    normal = _reference(table, true.texts, true.vectors, reference.word_filter, not reference.suspects)[
        0
    ].normal_vectors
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
    """Keep the scores that thresholds are read from, and the themes' shares."""
    shares = np.bincount(scored.contexts + 1, minlength=len(model.themes) + 1)[1:] / scored.has_score.sum()
    themes = tuple(
        replace(theme, share=share) for theme, share in zip(model.themes, shares.tolist(), strict=True)
    )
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
        themes=themes,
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
    passages, opening = (
        budget.sample_to_read(corpus, REFERENCE_SIZE, known_normal) if may_teach else (np.zeros(0), None)
    )
    table = _reference_table(corpus, opening is not None)
    passages = passages if opening else table.passages_of(table.leading)
    with ThreadPoolExecutor(1) as beside_encoding:
        if isinstance(encoder, Teacher):
            # torch takes over a second. Other encoders may import SciPy, which fails beside a half-imported torch.
            beside_encoding.submit(import_module, "textad.anomaly.cvdd.training")
            beside_encoding.submit(import_module, "sknetwork.clustering")
        sample = EncodedSample(passages, encode_all(encoder, table.wording(passages), progress))

    true, student, teacher = pool(table, passages, sample.encoded.vectors), None, cast(Teacher, encoder)
    vectors = true.vectors
    if opening:
        progress("Teaching the student", 0, 1)
        student = Student.fit(teacher, table.wording(passages), sample.encoded.vectors)
        vectors = estimate(student, teacher, table, table.passages_of(table.leading)).vectors
    progress("Finding what is normal", 0, 1)
    reference, graph = _reference(
        table, table.leading, None if word_table else vectors, word_filter, known_normal
    )
    membership, communities = None, None
    if not settings.by_cvdd_alone:
        progress("Finding the themes", 0, 1)
        membership, communities = _communities(table, vectors, graph, reference, encoder, settings.seed)

    def fit_ranking() -> tuple[Screen | None, Ranker, np.ndarray]:
        if student and opening:
            return _screen(table, sample, student, teacher, reference, opening, len(corpus.leading))
        return None, _ranker(table, sample, reference), np.zeros(0)

    # Called from several threads at once, OpenBLAS's own threads spin while they wait for each other.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(1) as beside_training:
        training = beside_training.submit(
            train, table, sample, reference, communities, settings, known_normal, progress
        )
        screen, ranker, neighbours = fit_ranking()
        ranker = LogRanker.of(ranker, corpus) if table.trimming.templates.patterns else ranker
        to_learn_from = Sample.of(table, vectors, word_filter, known_normal, settings.seed, true.vectors)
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
        membership=membership,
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
