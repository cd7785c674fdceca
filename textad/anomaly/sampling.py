"""Drawing a sample of positions."""

import numpy as np


def sample(positions: np.ndarray, size: int, seed: int) -> np.ndarray:
    if len(positions) <= size:
        return positions
    return np.sort(np.random.default_rng(seed).choice(positions, size, replace=False))
