"""What every lens hands back: all that a threshold needs, calibration included."""

from dataclasses import dataclass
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

    def false_alarm_rate(self, threshold: float) -> float | None:
        if self.too_short or not self.false_alarms.size:
            return None
        return float(np.interp(threshold, *self.false_alarms))


def unmeasured() -> np.ndarray:
    return np.zeros((2, 0))
