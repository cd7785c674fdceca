"""Fitting a model to a corpus. The work is bounded: past a fixed size it is done on a sample."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module

import numpy as np
from threadpoolctl import threadpool_limits

from textad.anomaly.cvdd.themes import Theme, describe
from textad.anomaly.encoder_choice import choose_encoder
from textad.anomaly.findings.evidence import Learnt
from textad.anomaly.findings.finding import Finder
from textad.anomaly.findings.inputs import Sample, Texts
from textad.anomaly.findings.judging import Judging, learn
from textad.anomaly.mixture import share_apart
from textad.anomaly.model import Model, Scores
from textad.anomaly.notes import (
    CollapsedTheme,
    FewTexts,
    Mixture,
    NotEnglish,
    Templated,
)
from textad.anomaly.passes.reading import Skims, first_pass_at_fitting, unheard
from textad.anomaly.passes.screen import MOST_TOKENS, Screen
from textad.anomaly.passes.skimming import Skimmed
from textad.anomaly.preparing.passages import Passages
from textad.anomaly.ranking import blend as ranking
from textad.anomaly.ranking import cutoff, ocsvm
from textad.anomaly.ranking.measures import Measures, measure
from textad.anomaly.ranking.neighbours import Reference
from textad.anomaly.ranking.rare_lines import LineCounts
from textad.anomaly.ranking.signals import current_signals
from textad.anomaly.remembering import READING, RememberingEncoder, is_transformer
from textad.anomaly.same_encoder import is_object, probe_vectors
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import (
    DEFAULT_ENCODER,
    EncodedTexts,
    Encoder,
    EncoderChoice,
)
from textad.encoders.cache import EncodingCache
from textad.encoders.identity import digest_of
from textad.errors import InputError
from textad.notes import Note
from textad.progress import Progress, silent
from textad.text.content_words import WordFilter
from textad.text.languages import main_language

FEWEST_TEXTS, ENOUGH_TEXTS = 5, 30
TRAINING_SIZE = 3_000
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


def check_size(passages: Passages) -> None:
    different = len(np.unique(passages.group_of_text))
    worded = int((passages.text_of_row >= 0).sum())
    remedy = f"It takes at least {FEWEST_TEXTS} different texts to tell what is normal; hundreds are better."
    if not worded:
        raise InputError(
            f"None of the texts has a word in it. Check that the right column is chosen. {remedy}"
        )
    if passages.templated and different > 1:
        return
    if different < FEWEST_TEXTS <= worded:
        raise InputError(
            f"The {worded:,} texts are duplicates of only {different}. {remedy} Add other texts."
        )
    if different < FEWEST_TEXTS:
        count = "There is only 1 text" if worded == 1 else f"There are only {worded} texts"
        raise InputError(f"{count}. {remedy} Add more, or compare these with a larger set of normal texts.")


def _normal_ones(
    everything: Reference, probes: Reference, known_normal: bool
) -> tuple[np.ndarray, Reference, Measures]:
    """The passages that count as normal, as positions and as a reference, and the probes compared with them."""
    kept = np.arange(len(everything)) if known_normal else ranking.unsuspected(everything)
    reference = everything.take(kept)
    signals = current_signals(words_only=reference.vectors is None)
    return kept, reference, measure(signals, reference, probes.vectors, probes.counts, probes.groups)


def _notes(
    settings: CorpusSettings,
    everything: Reference,
    known_normal: bool,
    templated: bool,
    themes: Sequence[Theme],
) -> list[Note]:
    notes: list[Note] = []
    groups, openings = np.unique(everything.groups, return_index=True)
    if templated:
        return [Templated(len(groups))]
    if (
        not known_normal
        and everything.vectors is not None
        and (share := share_apart(everything.vectors[openings]))
    ):
        notes.append(Mixture(share))
    if len(groups) < ENOUGH_TEXTS:
        notes.append(FewTexts(len(groups)))
    if (language := everything.word_filter.language) != "en" and settings.encoder == DEFAULT_ENCODER:
        notes.append(NotEnglish(language))
    return notes + [CollapsedTheme(theme.collapsed_onto) for theme in themes if theme.collapsed_onto]


def _read(
    texts: Sequence[str],
    words: Reference,
    training: np.ndarray,
    encoder: RememberingEncoder,
    fitting: Fitting,
    progress: Progress,
    told: Callable[[np.ndarray], None],
) -> tuple[Screen | None, Skimmed]:
    """Has the encoder remember the texts. Only a transformer is slow enough for long ones to be skimmed first."""
    settings, known_normal = fitting.settings, fitting.reference is not None
    screen, read = None, Skimmed(texts, {})
    with ThreadPoolExecutor(1) as beside_encoding:
        if is_transformer(encoder):
            # torch takes over a second. Other encoders may import SciPy, which fails beside a half-imported torch.
            beside_encoding.submit(import_module, "textad.anomaly.cvdd.training")
            if not settings.read_everything:
                screen, read = first_pass_at_fitting(
                    texts, words, encoder, known_normal, settings.seed, progress, told
                )
        # The training texts first: static vectors that are encoded together are held once for each word.
        given = read.texts
        stage = "Second pass: reading the unusual texts" if screen else READING
        encoder.remember([*(given[text] for text in training), *given], progress, stage)
    return screen, read


def _with_words(training: np.ndarray, encoded: EncodedTexts) -> tuple[np.ndarray, EncodedTexts]:
    """CVDD can't train on a text without a word vector."""
    worded = np.flatnonzero(encoded.lengths)
    if len(worded) < min(FEWEST_TEXTS, len(encoded)):
        raise InputError(
            f"The encoder knows a word that the cleaning keeps in only {len(worded)} of the texts. "
            "Choose another encoder, or the standard cleaning."
        )
    return (training, encoded) if len(worded) == len(encoded) else (training[worded], encoded.take(worded))


def _calibrated(
    sample: Sample,
    learnt: dict[Finder, Learnt],
    passages: Passages,
    probes: np.ndarray,
    vectors: np.ndarray,
    scores: np.ndarray,
) -> tuple[LineCounts | None, Judging, np.ndarray]:
    """Last, the scores that the threshold is read from. `probes` are the texts with `vectors` and `scores`."""
    line_counts = LineCounts.of(passages) if passages.templated else None
    if line_counts:
        scores = line_counts.scores(passages.fingerprints[probes], scores)
    judging = Judging(learnt, *((0.0, 1.0) if line_counts else cutoff.centre_and_spread(scores)))
    # A false-alarm rate counts every finder's alarms. A corpus's cut-off must not rise with its odd texts.
    if sample.known_normal:
        texts, counts = [passages.distinct[text] for text in probes], passages.counts[passages.starts[probes]]
        scores, _ = judging.raised(
            scores, judging.evidence(Texts(texts, vectors, counts, sample.language, sample.templated))
        )
    if line_counts:
        scores = ranking.sample(
            np.repeat(scores, passages.copies[probes]), ranking.REFERENCE_SIZE, sample.seed
        )
    return line_counts, judging, scores


def fit(
    passages: Passages,
    fitting: Fitting,
    cache: EncodingCache | None = None,
    progress: Progress = silent,
    warn: Callable[[Note], None] = lambda note: None,
    skims: Skims = unheard,
) -> tuple[Model, Encoder]:
    """The model of these passages, and its encoder, which remembers those that it has read."""
    check_size(passages)
    settings, known_normal = fitting.settings, fitting.reference is not None
    chosen = passages.leading
    chosen = chosen[ranking.sample_texts(passages.owners[chosen], ranking.REFERENCE_SIZE, settings.seed)]
    texts = [passages.texts[passage] for passage in chosen]
    word_filter = WordFilter(main_language(texts), settings.cleaning == "paper", passages.splitting)

    name, loaded, notes, word_table = choose_encoder(
        settings, fitting.encoder_object, texts, word_filter, cache, progress, warn
    )
    settings, encoder = replace(settings, encoder=name), RememberingEncoder(loaded)

    everything = Reference(None, passages.counts[chosen], passages.owners[chosen], word_filter)
    training = ranking.sample_texts(passages.owners[chosen], TRAINING_SIZE, settings.seed)
    screen, read = _read(texts, everything, training, encoder, fitting, progress, partial(skims, chosen))
    training, encoded = _with_words(training, read.take(training).encoded(encoder))
    training_texts = [texts[text] for text in training]

    from textad.anomaly.cvdd.training import train_cvdd

    vectors = encoder.vectors(read.texts)
    everything = replace(everything, vectors=None if word_table else vectors)
    probes = everything.take(training)
    # A false-alarm rate must be measured on texts that CVDD has not seen.
    held_out = np.full(len(training), known_normal and len(training) >= ENOUGH_TEXTS)
    held_out &= np.arange(len(training)) % HELD_OUT_EVERY == 0
    sample = Sample.of(passages, chosen, vectors, word_filter, known_normal, settings.seed)
    # Called from several threads at once, OpenBLAS's own threads spin while they wait for each other.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(2) as beside_training:
        learning = beside_training.submit(learn, sample)
        compared = beside_training.submit(_normal_ones, everything, probes, known_normal)
        network, losses = train_cvdd(
            encoded.take(np.flatnonzero(~held_out)) if held_out.any() else encoded, settings, progress
        )
        progress("Comparing the texts", 0, 1)
        kept, reference, measures = compared.result()
        progress("Looking for groups", 0, 1)
        learnt = learning.result()
    blend = ranking.Blend.fit(measures.signals, probes.counts, words_only=word_table is not None)
    distances, attention = network.read(encoded)
    themes = describe(encoded.words(training_texts), encoded.starts, attention, distances, word_filter.strict)

    boundary, svm_scores = None, np.full(len(training), np.nan, np.float32)
    if settings.method == "ocsvm":
        pooled = ocsvm.pool(training_texts, encoded, settings.pooling, reference.weights)
        boundary = ocsvm.fit_boundary(pooled)
        svm_scores = (
            ocsvm.held_out_scores(pooled) if known_normal else ocsvm.boundary_scores(pooled, boundary)
        )

    probe_texts, firsts = np.unique(probes.groups, return_index=True)

    def per_text(scores: np.ndarray) -> np.ndarray:
        """A text scores as its most unusual passage."""
        return np.maximum.reduceat(scores, firsts)

    line_counts, judging, auto = _calibrated(
        sample,
        learnt,
        passages,
        probe_texts,
        encoded.vectors[firsts],
        per_text(blend(measures.signals, probes.counts)),
    )

    notes += [*encoder.notes, *_notes(settings, everything, known_normal, passages.templated, themes)]
    prints = passages.fingerprints[:0] if known_normal else passages.fingerprints
    order = np.argsort(prints)
    model = Model(
        settings=settings,
        encoder_digest=None if word_table or is_object(settings.encoder) else digest_of(settings.encoder),
        probes=probe_vectors(loaded) if is_object(settings.encoder) else {},
        bare_encoder=False,
        tokens=MOST_TOKENS,
        screen=screen,
        word_table=word_table,
        network=network.arrays(),
        losses=tuple(losses),
        themes=themes,
        reference=reference,
        excerpts=tuple(texts[text].strip()[:EXCERPT_CHARACTERS] for text in kept),
        trimming=passages.trimming,
        blend=blend,
        line_counts=line_counts,
        judging=judging,
        boundary=boundary,
        known_normal=known_normal,
        false_alarm_rate=None if fitting.false_alarm_rate is None else float(fitting.false_alarm_rate),
        fitted_fingerprints=prints[order],
        fitted_groups=passages.group_of_text[order],
        calibration=Scores(
            auto,
            per_text(measures.neighbours),
            per_text(svm_scores),
            distances[held_out] if held_out.any() else distances,
        ),
        notes=tuple(dict.fromkeys(notes)),
    )
    return model, encoder
