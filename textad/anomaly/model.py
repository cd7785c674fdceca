"""What fitting learns. It is immutable, and scoring needs nothing else but the encoder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from textad.anomaly.findings.evidence import Learnt
from textad.anomaly.neighbours.nearest import NO_GROUP, NormalVectors
from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.notes import TextsCut
from textad.anomaly.preparing.table import TextTable, prepare
from textad.anomaly.preparing.trimming import Trimming
from textad.anomaly.ranking import cutoff
from textad.anomaly.ranking.ranker import Ranker
from textad.anomaly.search.tags import LearntTags
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.themes.communities import Membership
from textad.anomaly.themes.theme import Theme
from textad.encoders import same_encoder
from textad.encoders.base import Encoder, EncoderChoice
from textad.encoders.cache import EncodingCache
from textad.encoders.student import Student
from textad.encoders.vectors.word_vectors import WordTable
from textad.errors import InputError
from textad.hashing import find_sorted
from textad.notes import Note
from textad.progress import Progress, silent
from textad.text.content_words import WordFilter


@dataclass(frozen=True)
class Scores:
    """Every ranking of some texts. Higher is more anomalous; NaN where a text has no words."""

    auto: np.ndarray
    neighbours: np.ndarray
    ocsvm: np.ndarray  # NaN unless the model has an SVM
    distances: np.ndarray  # (texts, contexts)

    def by(self, method: str, context_weights: Sequence[float] | None = None) -> np.ndarray:
        """`context_weights` turn CVDD's mean distance into a weighted one; 0 switches a context off."""
        if method != "cvdd":
            return {"auto": self.auto, "neighbours": self.neighbours, "ocsvm": self.ocsvm}[method]
        weights = (
            np.ones(self.distances.shape[1]) if context_weights is None else np.array(context_weights, float)
        )
        if not weights.sum() > 0:
            raise InputError("Every theme is switched off. Give at least one a weight above 0.")
        return self.distances @ (weights / weights.sum()).astype(np.float32)


@dataclass(frozen=True)
class Screen:
    """How the texts that the model reads are chosen. It is fixed at fitting, so no score depends on its batch."""

    student: Student
    ranker: Ranker  # for the student's vectors
    threshold: float | None  # a text that scores above it is read by the model; None for every text
    normal: NormalVectors  # the model's own vectors of the normal texts that it read
    estimates: np.ndarray  # (width + 1, 1 + contexts): from a student's vector to the other rankings' values


@dataclass(frozen=True)
class Model:
    settings: CorpusSettings  # its encoder is the one that was used, also after a fallback
    encoder_digest: str | None  # None where it is not known
    probes: dict[str, np.ndarray]  # texts with their vectors, to know an encoder that has no digest
    passage_length: int
    tokens: int  # the most word pieces that the encoder reads of a passage
    opening: int | None  # how many of a text's first passages make the model's vector of it; None for all
    screen: Screen | None  # None if the model reads every text
    word_table: WordTable | None  # the vectors of the "corpus" encoder
    network: dict[str, np.ndarray]  # CVDD's weights
    losses: tuple[float, ...]
    themes: tuple[Theme, ...]
    membership: Membership | None  # None where a text belongs to its nearest context
    reference: Reference  # with the student's vectors, if there is one
    excerpts: tuple[str, ...]  # how each reference text begins; none where those texts aren't at hand
    trimming: Trimming
    ranker: Ranker
    learnt: dict[str, Learnt]  # by the finder's name
    boundary: np.ndarray | None  # the one-class SVM
    known_normal: bool  # fitted on a clean reference, rather than on a corpus to be searched
    false_alarm_rate: float | None  # with `known_normal`; None is the default rate
    fitted_fingerprints: np.ndarray  # sorted
    fitted_groups: np.ndarray
    calibration: Scores  # of fitted texts, each scored without itself
    notes: tuple[Note, ...]
    tags: tuple[LearntTags, ...] = ()  # one for each corpus that was searched
    skimmed: bool = False  # an old one whose vectors `migrations` has yet to replace

    @property
    def word_filter(self) -> WordFilter:
        return self.reference.word_filter

    @property
    def width(self) -> int:
        """Of the encoder's vectors."""
        return len(self.network["w1"])

    @property
    def normal(self) -> NormalVectors | None:
        """What the model's own vectors are compared with; None where texts are compared by their words."""
        return self.screen.normal if self.screen else self.reference.normal_vectors

    def prepare(self, texts: Sequence[str]) -> TextTable:
        return prepare(texts, self.trimming, self.settings.seed, self.passage_length)

    def cut_notes(self, cut: int, rows: int) -> list[Note]:
        """A note, if `cut` of the `rows` that were scored were not read whole by the model."""
        return [TextsCut(cut, rows, self.screen is not None)] if cut and self.opening else []

    def load_encoder(
        self,
        cache: EncodingCache | None = None,
        progress: Progress = silent,
        given: EncoderChoice | None = None,
    ) -> Encoder:
        """The encoder it was fitted with, and no other. `given` is that encoder's new place, or the object."""
        from textad.encoders.identity import digest_of
        from textad.encoders.loading import load_encoder
        from textad.encoders.vectors.encoder import StaticEncoder

        if self.word_table is not None:
            if given not in (None, self.settings.encoder):
                raise InputError("This detector holds its own word vectors, so it takes no other encoder.")
            return StaticEncoder(self.word_table, self.word_filter)
        choice = self.settings.encoder if given is None else given
        name = choice if isinstance(choice, str) else same_encoder.name_of(choice)
        if given is None and same_encoder.is_object(name):
            raise InputError(
                f"This detector was fitted in Python with the encoder {name}, which a file can't hold. "
                "Give that object again: CorpusDetector.load(path, encoder=...)."
            )
        encoder = load_encoder(choice, self.word_filter, self.tokens, cache, progress)
        if self.encoder_digest and isinstance(choice, str):
            same = digest_of(choice) == self.encoder_digest
        else:
            same = same_encoder.reproduces(encoder, {} if given is None else self.probes, self.width)
        if not same:
            cause = (
                "it has changed since"
                if name == self.settings.encoder
                else f"that was {self.settings.encoder}"
            )
            raise InputError(
                f"{name} is not the encoder that this detector was fitted with: {cause}. "
                "Give the same model, or fit again with this one."
            )
        return encoder

    def groups_of(self, fingerprints: np.ndarray) -> np.ndarray:
        """The reference group that each text must not be compared with: its own, if it was in the corpus.

        A copy of a known-normal text, on the other hand, is normal.
        """
        return np.append(self.fitted_groups, NO_GROUP)[find_sorted(self.fitted_fingerprints, fingerprints)]

    def at_rate(self, false_alarm_rate: float | None) -> "Model":
        """The model with another false-alarm rate as its own; None keeps the one it has."""
        if false_alarm_rate is None:
            return self
        self.threshold(false_alarm_rate=false_alarm_rate)  # refuses a rate that can't be used
        return replace(self, false_alarm_rate=float(false_alarm_rate))

    def threshold(
        self,
        method: str | None = None,
        context_weights: Sequence[float] | None = None,
        false_alarm_rate: float | None = None,
    ) -> float:
        """The default cut-off, or the one at a false-alarm rate, which takes a known-normal reference."""
        scores = self.calibration.by(method or self.settings.method, context_weights)
        if not self.known_normal:
            if false_alarm_rate is not None:
                raise InputError(cutoff.RATE_NEEDS_REFERENCE)
            usual = self.ranker.threshold(self.calibration.auto)
            if scores is self.calibration.auto:
                return usual
            if method in (None, self.settings.method) and context_weights is None:
                return cutoff.threshold_from_scores(scores)
            # A bounded distance may have no tail to cut off, so it flags at least the share that the default does.
            as_many = float(np.quantile(scores, (self.calibration.auto <= usual).mean()))
            return min(cutoff.threshold_from_scores(scores), as_many)
        own_rate = self.false_alarm_rate or cutoff.DEFAULT_FALSE_ALARM_RATE
        rate = own_rate if false_alarm_rate is None else false_alarm_rate
        return cutoff.threshold_at_rate(scores, rate)
