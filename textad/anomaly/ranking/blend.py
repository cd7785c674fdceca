"""A text's score as a whole: a weighted sum of the signals, less an allowance for brevity."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from textad.anomaly.ranking.cutoff import centre_and_spread, robust_spread
from textad.anomaly.ranking.signal import VectorKind
from textad.anomaly.ranking.signals import SIGNALS

BREVITY_ALLOWANCE = 3.0


@dataclass(frozen=True)
class Blend:
    """score = the sum of weight x signal - brevity / sqrt(words + 1) - offset"""

    weights: dict[str, float]  # by the signal's name
    brevity: float
    offset: float

    def __call__(self, measured: Mapping[str, np.ndarray], words: np.ndarray) -> np.ndarray:
        total = np.sum(
            [weight * measured[name].astype(float) for name, weight in self.weights.items()], axis=0
        )
        return (total - self.brevity / np.sqrt(words + 1.0) - self.offset).astype(np.float32)

    @classmethod
    def fit(cls, measured: Mapping[str, np.ndarray], words: np.ndarray, kind: VectorKind) -> "Blend":
        """Scale the signals so that the typical text scores 0 and the usual spread is 1."""
        weights = {
            signal.name: weight / max(robust_spread(measured[signal.name]), signal.smallest_spread)
            for signal in SIGNALS
            if (weight := getattr(signal.weights, kind))
        }
        centre, spread = centre_and_spread(cls(weights, BREVITY_ALLOWANCE, 0.0)(measured, words))
        spread = max(spread, 0.5)
        scaled = {name: weight / spread for name, weight in weights.items()}
        return cls(scaled, BREVITY_ALLOWANCE / spread, centre / spread)
