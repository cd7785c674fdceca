"""The default ranking: five ways of being far from the normal texts, less an allowance for brevity."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.preparing.passages import Passages
from textad.anomaly.ranking.cutoff import centre_and_spread
from textad.anomaly.ranking.neighbours import Reference

REFERENCE_SIZE = 10_000
PROVISIONAL_REFERENCE_SIZE = 2_000
PASSAGES_PER_TURN = 50
SUSPECT_SHARE = 0.1
OFF_CENTRE_WEIGHT, LONG_TEXT_WORDS = 0.4, 100
# In the order of neighbours.MEASURES.
WEIGHTS = np.array([0.7, 0.3, 0.35, 0.15, 0.15])
WORDS_ONLY_WEIGHTS = np.array([0.0, 0.0, 0.6, 0.6, 0.15])
SMALLEST_SPREADS = np.array([0.02, 0.02, 0.01, 0.1, 0.01])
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


@dataclass(frozen=True)
class Blend:
    """score = measures . weights - brevity / sqrt(words + 1) - offset"""

    weights: tuple[float, ...]
    brevity: float
    offset: float

    def __call__(self, measures: np.ndarray, counts: csr_array) -> np.ndarray:
        shortness = 1 / np.sqrt(counts.sum(axis=1) + 1.0)
        return (measures @ np.array(self.weights) - self.brevity * shortness - self.offset).astype(np.float32)

    @classmethod
    def fit(cls, measures: np.ndarray, counts: csr_array, words_only: bool) -> "Blend":
        """Scaled so that the typical text scores 0 and the usual spread is 1."""
        deviations = 1.4826 * np.median(np.abs(measures - np.median(measures, axis=0)), axis=0)
        spreads = np.maximum(deviations, np.maximum(SMALLEST_SPREADS, 0.4 * measures.std(axis=0)))
        weights = (WORDS_ONLY_WEIGHTS if words_only else WEIGHTS) / spreads
        centre, spread = centre_and_spread(cls(tuple(weights), BREVITY_ALLOWANCE, 0.0)(measures, counts))
        spread = max(spread, 0.5)
        return cls(tuple((weights / spread).tolist()), BREVITY_ALLOWANCE / spread, centre / spread)


def provisional_scores(passages: Passages, language: str) -> np.ndarray:
    """A rough score for each passage from its words alone, to show while the encoder works."""
    groups = passages.group_of_text[passages.owners]
    chosen = sample(passages.leading, PROVISIONAL_REFERENCE_SIZE, 0)
    reference = Reference(None, passages.counts[chosen], groups[chosen], language)
    measures = reference.compare(None, passages.counts, groups).measures
    return Blend.fit(measures, passages.counts, words_only=True)(measures, passages.counts)
