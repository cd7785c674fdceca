"""What a finder learns from the fitted texts, and what it then says of each text."""

from dataclasses import dataclass
from typing import Any

import numpy as np

Learnt = dict[str, Any]  # arrays and JSON values, which a saved detector holds


@dataclass(frozen=True)
class Cause:
    """Why a text is odd, other than by its subject."""

    label: str  # a word or two
    detail: str = ""
    always_told: bool = False  # also of a text that isn't flagged


@dataclass(frozen=True)
class Evidence:
    """For one cause, text by text. No text's values depend on the others in its batch."""

    cause: Cause
    degree: np.ndarray  # above 0 where the cause applies; higher is clearer
    least_score: np.ndarray | None = None  # in spreads above the typical score; -inf leaves a score alone
    own_share: float = 0.0  # so much of the text's own score is added to that
