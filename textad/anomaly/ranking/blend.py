"""The default ranking: a weighted sum of the signals, less an allowance for brevity."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.preparing.passages import Passages
from textad.anomaly.ranking.cutoff import centre_and_spread
from textad.anomaly.ranking.measures import measure
from textad.anomaly.ranking.neighbours import Reference
from textad.anomaly.ranking.signal import Signal
from textad.anomaly.ranking.signals import current_signals
from textad.text.content_words import WordFilter

REFERENCE_SIZE = 10_000
PROVISIONAL_REFERENCE_SIZE = 2_000
PASSAGES_PER_TURN = 50
SUSPECT_SHARE = 0.1
OFF_CENTRE_WEIGHT, LONG_TEXT_WORDS = 0.4, 100
BREVITY_ALLOWANCE = 3.0


def sample(positions: np.ndarray, size: int, seed: int) -> np.ndarray:
    if len(positions) <= size:
        return positions
    return np.sort(np.random.default_rng(seed).choice(positions, size, replace=False))


def sample_texts(owners: np.ndarray, size: int, seed: int) -> np.ndarray:
    """Positions of at most `size` passages, given their texts in order. Texts are drawn whole where they can
    be, since a text scores as its oddest passage; a very long one can't crowd out the rest."""
    _, first, texts = np.unique(owners, return_index=True, return_inverse=True)
    turn = (np.arange(len(owners)) - first[texts]) // PASSAGES_PER_TURN
    return np.sort(np.lexsort((np.random.default_rng(seed).permutation(len(first))[texts], turn))[:size])


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-9)


def unsuspected(reference: Reference) -> np.ndarray:
    """All but the most isolated tenth, so that anomalies which resemble each other can't hide each other."""
    suspicion = _standardised(reference.isolation())
    if reference.vectors is not None:
        # A tight cluster far from the centre is mostly foreign among long texts, but a small theme among short ones.
        length = min(float(np.median(reference.counts.sum(axis=1))) / LONG_TEXT_WORDS, 1.0)
        suspicion += (
            OFF_CENTRE_WEIGHT * length * _standardised(-reference.vectors @ reference.vectors.mean(axis=0))
        )
    order = np.argsort(suspicion, kind="stable")
    return np.sort(order[: len(order) - int(SUSPECT_SHARE * len(order))])


def _spread(values: np.ndarray) -> float:
    return float(max(1.4826 * np.median(np.abs(values - np.median(values))), 0.4 * values.std()))


@dataclass(frozen=True)
class Blend:
    """score = the sum of weight x signal - brevity / sqrt(words + 1) - offset"""

    signals: tuple[Signal, ...]
    weights: dict[str, float]  # by the signal's name
    brevity: float
    offset: float

    def __call__(self, measured: Mapping[str, np.ndarray], counts: csr_array) -> np.ndarray:
        total = np.sum(
            [weight * measured[name].astype(float) for name, weight in self.weights.items()], axis=0
        )
        shortness = 1 / np.sqrt(counts.sum(axis=1) + 1.0)
        return (total - self.brevity * shortness - self.offset).astype(np.float32)

    @classmethod
    def fit(cls, measured: Mapping[str, np.ndarray], counts: csr_array, words_only: bool) -> "Blend":
        """Scaled so that the typical text scores 0 and the usual spread is 1."""
        signals = current_signals(words_only)
        weights = {
            signal.name: signal.weight_for(words_only)
            / max(_spread(measured[signal.name]), signal.smallest_spread)
            for signal in signals
        }
        centre, spread = centre_and_spread(cls(signals, weights, BREVITY_ALLOWANCE, 0.0)(measured, counts))
        spread = max(spread, 0.5)
        scaled = {name: weight / spread for name, weight in weights.items()}
        return cls(signals, scaled, BREVITY_ALLOWANCE / spread, centre / spread)


def provisional_scores(passages: Passages, language: str) -> np.ndarray:
    """A rough score for each passage from its words alone, to show while the encoder works."""
    groups = passages.group_of_text[passages.owners]
    chosen = sample(passages.leading, PROVISIONAL_REFERENCE_SIZE, 0)
    reference = Reference(None, passages.counts[chosen], groups[chosen], WordFilter(language))
    measured = measure(current_signals(words_only=True), reference, None, passages.counts, groups).signals
    return Blend.fit(measured, passages.counts, words_only=True)(measured, passages.counts)
