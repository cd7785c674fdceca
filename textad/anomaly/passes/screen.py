"""Choosing the texts for the second pass, by ranking what the first pass read."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.passes.skimming import are_long
from textad.anomaly.ranking.blend import Blend, sample, unsuspected
from textad.anomaly.ranking.measures import measure
from textad.anomaly.ranking.neighbours import Reference
from textad.anomaly.ranking.signals import current_signals

MOST_TOKENS = 256  # of a text that is read itself
# The tenth is what the cut-off takes to be the most that can be foreign. So few texts cost only seconds.
SHARE_READ_AGAIN, FEWEST_READ_AGAIN = 0.1, 500
SCREEN_SIZE = 2_000


def _read_again(texts: int) -> int:
    return max(int(SHARE_READ_AGAIN * texts), FEWEST_READ_AGAIN)


def needs_screen(counts: csr_array) -> bool:
    """Not if every long text would be read again anyway."""
    return bool(are_long(counts).sum() > _read_again(counts.shape[0]))


@dataclass(frozen=True)
class Screen:
    """It is stored with the model, so how far a text is read doesn't depend on its batch."""

    reference: Reference  # with the first pass's vectors
    blend: Blend
    line: float  # a long text that scores above it is read again

    @classmethod
    def fit(cls, skimmed: Reference, known_normal: bool, seed: int) -> tuple["Screen", np.ndarray]:
        """With the scores of the `skimmed` texts."""
        reference = skimmed.take(sample(np.arange(len(skimmed)), SCREEN_SIZE, seed))
        if not known_normal:
            reference = reference.take(unsuspected(reference))
        signals = current_signals(words_only=False)
        measured = measure(signals, reference, skimmed.vectors, skimmed.counts, skimmed.groups).signals
        blend = Blend.fit(measured, skimmed.counts, words_only=False)
        scores = blend(measured, skimmed.counts)
        highest, count = np.sort(scores[are_long(skimmed.counts)])[::-1], _read_again(len(skimmed))
        # Midway between two texts, so that rounding moves neither across it.
        return cls(reference, blend, float(highest[count - 1 : count + 1].mean())), scores

    def scores(self, vectors: np.ndarray, counts: csr_array, groups: np.ndarray) -> np.ndarray:
        return self.blend(
            measure(self.blend.signals, self.reference, vectors, counts, groups).signals, counts
        )
