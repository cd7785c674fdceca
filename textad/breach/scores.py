"""What every lens hands back: all that a threshold needs, calibration included."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np


class ThresholdRange(NamedTuple):
    low: float
    high: float
    step: float


@dataclass(frozen=True, eq=False)
class LensScores:
    statistic: np.ndarray  # (sentences,): flagged above the threshold; NaN where left out
    border_strength: np.ndarray  # (sentences,): above the threshold, a passage starts here; NaN for never
    default_threshold: float
    threshold_range: ThresholdRange
    # (2, points): rising thresholds, and the share of one-writer documents marked at each. Empty if unknown.
    false_alarms: np.ndarray
    too_short: bool = False
    # (3, points): rising thresholds, and the shares of other people's and of chatbots' passages found at
    # each, in documents of this length. Empty, or NaN in one row, if unknown.
    found: np.ndarray = field(default_factory=lambda: np.zeros((3, 0)))

    def false_alarm_rate(self, threshold: float) -> float | None:
        if self.too_short or not self.false_alarms.size:
            return None
        return float(np.interp(threshold, *self.false_alarms))

    def found_rates(self, threshold: float) -> list[float | None]:
        """Of passages by another person, and by a chatbot."""
        thresholds, *shares = self.found
        return [
            float(np.interp(threshold, thresholds, it)) if np.isfinite(it).any() else None for it in shares
        ]

    def uncalibrated(self) -> "LensScores":
        return replace(self, false_alarms=unmeasured(), found=self.found[:, :0])


def unmeasured() -> np.ndarray:
    return np.zeros((2, 0))
