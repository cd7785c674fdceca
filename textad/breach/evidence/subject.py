"""Whether two neighbouring stretches of text are about different things."""

import numpy as np

_NEARBY_SENTENCES = 12
_FEWEST_SENTENCES = 3
_CHANGED = 0.5


def _shift(before: np.ndarray, after: np.ndarray) -> float:
    """How much more alike sentences are within the looser side than across, in standard deviations,
    which keeps the figure comparable between encoders."""
    before, after = before[-_NEARBY_SENTENCES:].astype(float), after[:_NEARBY_SENTENCES].astype(float)
    within = [(side @ side.T)[np.triu_indices(len(side), 1)] for side in (before, after)]
    across = (before @ after.T).ravel()
    spread = np.concatenate([pairs - pairs.mean() for pairs in (*within, across)]).std()
    return float((min(within[0].mean(), within[1].mean()) - across.mean()) / max(spread, 1e-3))


def subject_changed(before: np.ndarray, after: np.ndarray) -> bool | None:
    if min(len(before), len(after)) < _FEWEST_SENTENCES:
        return None
    return _shift(before, after) > _CHANGED
