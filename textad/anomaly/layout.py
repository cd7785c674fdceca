"""Places for a map of the corpus: t-SNE on a sample, and every other text beside its likes in that sample."""

import numpy as np

from textad.anomaly.sampling import sample
from textad.anomaly.scored import Scored
from textad.encoders.base import unit

LANDMARKS, UNUSUAL_LANDMARKS = 600, 100
ANCHORS = 4


def _beside(vectors: np.ndarray, landmarks: np.ndarray, places: np.ndarray) -> np.ndarray:
    likeness = vectors @ landmarks.T
    anchors = np.argpartition(-likeness, ANCHORS, axis=1)[:, :ANCHORS]
    near = np.take_along_axis(likeness, anchors, axis=1)
    apart = np.linalg.norm(places[anchors] - places[likeness.argmax(axis=1)][:, None], axis=2)
    # An anchor far across the map is ignored, or the text would land in the empty space between.
    weights = np.exp(10 * (near - near.max(axis=1, keepdims=True)) - (apart / 0.3) ** 2)
    return (weights[:, :, None] * places[anchors]).sum(axis=1) / weights.sum(axis=1, keepdims=True)


def map_places(scored: Scored, seed: int) -> np.ndarray:
    """(rows, 2); NaN for a row with no words."""
    from sklearn.manifold import TSNE

    random = np.random.default_rng(seed)
    worded = scored.has_score
    leading = np.flatnonzero(worded & (scored.leaders == np.arange(len(scored))))
    unusual = leading[np.argsort(-scored.scores.auto[leading])[:UNUSUAL_LANDMARKS]]
    chosen = np.union1d(sample(leading, LANDMARKS, seed), unusual)
    landmarks = unit(scored.vectors[chosen].astype(np.float32))
    result = random.normal(0, 0.025, (len(scored), 2)).astype(np.float32)
    if len(chosen) <= ANCHORS + 1 or not np.ptp(landmarks, axis=0).any():
        return np.where(worded[:, None], 40 * result, np.nan)

    perplexity = min(25, (len(chosen) - 1) / 3)
    places = TSNE(perplexity=perplexity, max_iter=400, angle=0.7, random_state=seed).fit_transform(landmarks)
    places = (places - places.mean(axis=0)) / max(places.std(), 1e-9)
    for start in range(0, len(scored), 5000):
        result[start : start + 5000] += _beside(
            scored.vectors[start : start + 5000].astype(np.float32), landmarks, places
        )
    result[chosen] = places
    return np.where(worded[:, None], result, np.nan)
