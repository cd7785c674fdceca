"""The CVDD paper's protocol: train on one class's training texts, then rank the test texts of all classes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from textad.anomaly.cvdd.contexts import describe
from textad.anomaly.fitting import Fitting
from textad.anomaly.pipeline import Listener, analyse
from textad.anomaly.preparing import terms
from textad.anomaly.ranking import ocsvm
from textad.anomaly.sampling import sample
from textad.anomaly.settings import MOST_CONTEXTS, CorpusSettings, preset
from textad.anomaly.training import FEWEST_TEXTS
from textad.encoders.base import CORPUS_ENCODER, DEFAULT_ENCODER, TEXTS_PER_STEP, Encoder
from textad.encoders.cache import EncodingCache
from textad.encoders.loading import encode_all, load_encoder
from textad.encoders.vectors.corpus_vectors import train_word_vectors
from textad.encoders.vectors.encoder import StaticEncoder
from textad.errors import InputError
from textad.evaluation.labelled_corpus import LabelledCorpus
from textad.progress import Progress, silent
from textad.text.content_words import WordFilter
from textad.text.languages import main_language

OWN_METHODS = ("auto", "neighbours")
PAPER_METHODS = ("svm-mean", "svm-tfidf", "svm-max", "cvdd-3", "cvdd-5", "cvdd-10")
METHODS = (*PAPER_METHODS, *OWN_METHODS)
MOST_TRAINING_TEXTS = 5_000
CURVE_POINTS = 101


@dataclass(frozen=True)
class OneClassSettings:
    classes: Sequence[str] = ()  # empty: each in turn
    methods: Sequence[str] = METHODS
    encoder: str = DEFAULT_ENCODER  # for CVDD and the SVMs
    auto_encoder: str = DEFAULT_ENCODER  # for "auto" and "neighbours"
    preset: str = "default"
    seed: int = 0

    def __post_init__(self) -> None:
        preset(self.preset, seed=self.seed)
        if not self.methods:
            raise InputError(f"No method is chosen. Choose from: {', '.join(METHODS)}.")
        for method in self.methods:
            contexts = re.fullmatch(r"cvdd-(\d{1,2})", method)
            if method not in METHODS and not (contexts and 1 <= int(contexts[1]) <= MOST_CONTEXTS):
                raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")


@dataclass(frozen=True)
class Outcome:
    normal: str
    method: str
    auroc: float
    average_precision: float
    curve: list[float]  # true positive rates at evenly spaced false positive rates
    context_aurocs: list[float] = field(default_factory=list)
    top_words: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True)
class OneClassResult:
    name: str
    paper: str | None
    outcomes: list[Outcome]
    notes: list[str]


def _outcome(normal: str, method: str, anomalous: np.ndarray, scores: np.ndarray) -> Outcome:
    from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

    false_rates, true_rates, _ = roc_curve(anomalous, scores)
    curve = np.interp(np.linspace(0, 1, CURVE_POINTS), false_rates, true_rates).round(4).tolist()
    auroc, precision = roc_auc_score(anomalous, scores), average_precision_score(anomalous, scores)
    return Outcome(normal, method, float(auroc), float(precision), curve)


@dataclass
class _Trial:
    """One normal class."""

    normal: str
    training: list[str]
    test: list[str]
    anomalous: np.ndarray
    settings: OneClassSettings
    progress: Progress

    def own_method(self, method: str, cache: EncodingCache, notes: list[str]) -> Outcome:
        # CVDD has no part in either ranking, so it is hardly trained.
        settings = CorpusSettings(self.settings.auto_encoder, method, epochs=1, seed=self.settings.seed)
        listener = Listener(self.progress, warned=lambda note: notes.append(str(note)))
        fitting = Fitting(settings, self.training)
        scores = analyse(self.test, fitting, cache, listener, findings=False).scored.scores
        return _outcome(self.normal, method, self.anomalous, scores.by(method))

    def paper_methods(self, encoder: Encoder) -> list[Outcome]:
        from textad.anomaly.cvdd.training import train_cvdd

        chosen = sample(np.arange(len(self.training)), MOST_TRAINING_TEXTS, self.settings.seed)
        texts = [self.training[text] for text in chosen]
        encoded = encode_all(encoder, texts, self.progress)
        worded = np.flatnonzero(encoded.lengths)
        if len(worded) < FEWEST_TEXTS:
            raise InputError(
                f"The encoder knows too few words of the class {self.normal!r}. Choose another encoder."
            )
        texts, encoded = [texts[text] for text in worded], encoded.take(worded)
        weights = terms.inverse_frequency(terms.term_counts(texts))

        networks, boundaries = {}, {}
        for method in self.settings.methods:
            family, _, variant = method.partition("-")
            if family == "cvdd":
                settings = preset(
                    self.settings.preset, method="cvdd", contexts=int(variant), seed=self.settings.seed
                )
                networks[method], _ = train_cvdd(encoded, settings, self.progress)
            elif family == "svm":
                pooled = ocsvm.pool(texts, encoded, variant, weights)
                boundaries[method] = [ocsvm.fit_boundary(pooled, nu) for nu in ocsvm.PAPER_NUS]

        parts: dict[str, list[np.ndarray]] = {method: [] for method in [*boundaries, *networks]}
        for start in range(0, len(self.test), TEXTS_PER_STEP):
            self.progress("Scoring the test texts", start, len(self.test))
            batch = self.test[start : start + TEXTS_PER_STEP]
            read = encoder.encode(batch)
            for method, network in networks.items():
                distances, _ = network.read(read)
                parts[method].append(distances)
            for method, planes in boundaries.items():
                pooled = ocsvm.pool(batch, read, method.removeprefix("svm-"), weights)
                parts[method].append(
                    np.stack([ocsvm.boundary_scores(pooled, plane) for plane in planes], axis=1)
                )

        outcomes = []
        for method, blocks in parts.items():
            columns = np.concatenate(blocks)
            each = [_outcome(self.normal, method, self.anomalous, column) for column in columns.T]
            if method in boundaries:
                outcomes.append(max(each, key=lambda outcome: outcome.auroc))
                continue
            distances, attention = networks[method].read(encoded)
            themes = describe(
                encoded.words(texts), encoded.starts, attention, distances, self.settings.preset == "paper"
            )
            outcomes.append(
                replace(
                    _outcome(self.normal, method, self.anomalous, columns.mean(axis=1)),
                    context_aurocs=[outcome.auroc for outcome in each],
                    top_words=[list(theme.words) for theme in themes],
                )
            )
        return outcomes


def _headed(progress: Progress, heading: str) -> Progress:
    def report(stage: str, done: float, total: float, loss: float | None = None) -> None:
        progress(f"{heading}: {stage.lower()}", done, total, loss)

    return report


def evaluate_one_class(
    corpus: LabelledCorpus, settings: OneClassSettings, cache: EncodingCache, progress: Progress = silent
) -> OneClassResult:
    """Texts that the cleaning leaves empty are left out for every method, so that all rank the same texts."""
    known = sorted(set(corpus.labels))
    if unknown := [name for name in settings.classes if name not in known]:
        raise InputError(f"There is no class {unknown[0]!r}. Choose from: {', '.join(known)}.")
    progress("Preparing the texts", 0, 1)
    word_filter = WordFilter(main_language(corpus.texts), settings.preset == "paper")
    worded = np.array([bool(word_filter(text[:500]) or word_filter(text)) for text in corpus.texts])
    labels, tested = np.array(corpus.labels), np.flatnonzero(corpus.is_test & worded)
    test = [corpus.texts[text] for text in tested]
    notes = []
    if not worded.all():
        notes.append(
            f"Texts with no words after cleaning ({(~worded).sum():,} of {len(worded):,}) are left out of "
            "training and testing, for every method."
        )

    uses_paper_methods = any(method not in OWN_METHODS for method in settings.methods)
    encoder: Encoder | None = None
    if uses_paper_methods and settings.encoder != CORPUS_ENCODER:
        encoder = load_encoder(settings.encoder, word_filter, cache=cache, progress=progress)
        if isinstance(encoder, StaticEncoder):
            notes.append(f"The word vectors cover {encoder.coverage(test):.1%} of the test texts' words.")

    outcomes, classes = [], list(settings.classes or known)
    for number, normal in enumerate(classes, 1):
        training = [
            corpus.texts[text] for text in np.flatnonzero(~corpus.is_test & worded & (labels == normal))
        ]
        anomalous = labels[tested] != normal
        if len(set(training)) < FEWEST_TEXTS or anomalous.all() or not anomalous.any():
            notes.append(f"The class “{normal}” is passed over: it has too few training or test texts.")
            continue
        trial = _Trial(
            normal,
            training,
            test,
            anomalous,
            settings,
            _headed(progress, f"Class {number} of {len(classes)}"),
        )
        if uses_paper_methods:
            outcomes += trial.paper_methods(
                encoder
                or StaticEncoder(train_word_vectors(training, word_filter, settings.seed), word_filter)
            )
        outcomes += [
            trial.own_method(method, cache, notes) for method in OWN_METHODS if method in settings.methods
        ]
    if not outcomes:
        raise InputError(
            f"No chosen class has {FEWEST_TEXTS} different training texts and test texts both in and out of it. "
            "Add labelled texts, or choose another class."
        )
    return OneClassResult(corpus.name, corpus.paper, outcomes, list(dict.fromkeys(notes)))
