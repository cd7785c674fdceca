"""What fitting learns. It is immutable, and scoring needs nothing else but the encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textad.anomaly.cvdd.themes import Theme
from textad.anomaly.ranking import cutoff
from textad.anomaly.ranking.blend import Blend
from textad.anomaly.ranking.neighbours import NO_GROUP, Reference
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import Encoder
from textad.encoders.cache import EncodingCache
from textad.encoders.vectors.word_vectors import WordTable
from textad.errors import InputError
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
class Model:
    settings: CorpusSettings  # its encoder is the one that was used, also after a fallback
    tokens: int
    word_table: WordTable | None  # the vectors of the "corpus" encoder
    network: dict[str, np.ndarray]  # CVDD's weights
    losses: tuple[float, ...]
    themes: tuple[Theme, ...]
    reference: Reference
    excerpts: tuple[str, ...]  # how each reference passage begins
    blend: Blend
    boundary: np.ndarray | None  # the one-class SVM
    known_normal: bool  # fitted on a clean reference, rather than on a corpus to be searched
    fitted_fingerprints: np.ndarray  # sorted
    fitted_groups: np.ndarray
    calibration: Scores  # of fitted texts, each scored without itself
    notes: tuple[str, ...]

    @property
    def word_filter(self) -> WordFilter:
        return WordFilter(self.reference.language, self.settings.cleaning == "paper")

    def load_encoder(self, cache: EncodingCache | None = None, progress: Progress = silent) -> Encoder:
        from textad.encoders.loading import load_encoder
        from textad.encoders.vectors.encoder import StaticEncoder

        if self.word_table is not None:
            return StaticEncoder(self.word_table, self.word_filter)
        return load_encoder(self.settings.encoder, self.word_filter, self.tokens, cache, progress)

    def groups_of(self, fingerprints: np.ndarray) -> np.ndarray:
        """The reference group that each text must not be compared with: its own, if it was in the corpus.

        A copy of a known-normal text, on the other hand, is normal.
        """
        if not len(self.fitted_groups):
            return np.full(len(fingerprints), NO_GROUP)
        at = np.minimum(np.searchsorted(self.fitted_fingerprints, fingerprints), len(self.fitted_groups) - 1)
        return np.where(self.fitted_fingerprints[at] == fingerprints, self.fitted_groups[at], NO_GROUP)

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
                raise InputError(
                    "A false-alarm rate needs known-normal texts to measure it on. Give a reference."
                )
            return cutoff.threshold_from_scores(scores)
        rate = cutoff.DEFAULT_FALSE_ALARM_RATE if false_alarm_rate is None else false_alarm_rate
        return cutoff.threshold_at_rate(scores, rate)
