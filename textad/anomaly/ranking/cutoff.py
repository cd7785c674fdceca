"""Where to draw the line. A text is flagged when its score is above the threshold."""

import math
from numbers import Real

import numpy as np

from textad.errors import InputError

SPREADS_ABOVE_TYPICAL = 3.0
DEFAULT_FALSE_ALARM_RATE = 0.01
RATE_NEEDS_REFERENCE = "A false-alarm rate needs known-normal texts to measure it on. Give a reference."
_NORMAL_90TH_PERCENTILE = 1.2816


def centre_and_spread(scores: np.ndarray) -> tuple[float, float]:
    """The median, and a standard deviation read off the upper side.

    Scores are often skewed, and a spread from both sides would flag the whole long tail of a clean corpus.
    The 90th percentile stays put until about a tenth of the corpus is foreign.
    """
    centre = float(np.median(scores))
    upper = (float(np.quantile(scores, 0.9, method="lower")) - centre) / _NORMAL_90TH_PERCENTILE
    both_sides = 1.4826 * float(np.median(np.abs(scores - centre)))
    # In a small corpus a percentile is too unsteady to trust alone.
    return centre, max(upper, both_sides if len(scores) < 200 else 0.0, 1e-3)


def robust_spread(values: np.ndarray) -> float:
    return float(max(1.4826 * np.median(np.abs(values - np.median(values))), 0.4 * values.std()))


def threshold_from_scores(scores: np.ndarray) -> float:
    centre, spread = centre_and_spread(scores)
    return centre + SPREADS_ABOVE_TYPICAL * spread


def check_rate(rate: float) -> None:
    if not isinstance(rate, Real) or not 0 < rate < 1:
        raise InputError(f"The false-alarm rate can't be {rate}. Give a share between 0 and 1, such as 0.01.")


def threshold_at_rate(held_out: np.ndarray, rate: float) -> float:
    """The score that a new normal text exceeds with probability at most `rate` (split conformal).

    With fewer than 1 / rate held-out texts it is their highest score.
    """
    check_rate(rate)
    rank = min(math.ceil((len(held_out) + 1) * (1 - rate)), len(held_out))
    return float(np.sort(held_out)[rank - 1])
