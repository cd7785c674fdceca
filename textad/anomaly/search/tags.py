"""What searches learnt, as a detector carries it to a new batch."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textad.anomaly.search.features import Direction, Scaling, SearchFeatures

YES, NO, GUESSED_YES, GUESSED_NO = "yes", "no", "guessed yes", "guessed no"


def tag_column(name: str) -> str:
    return f"tag_{name}"


@dataclass(frozen=True)
class LearntTags:
    scaling: Scaling
    directions: Mapping[str, Direction]  # by the tag's name; a text that scores above 0 has it

    def without(self, names: Collection[str]) -> "LearntTags":
        return LearntTags(
            self.scaling, {name: one for name, one in self.directions.items() if name not in names}
        )

    def guesses(self, texts: Sequence[str], vectors: np.ndarray, scores: np.ndarray) -> dict[str, np.ndarray]:
        """For each tag, which rows have it. No row's depends on the others."""
        features = SearchFeatures.of(texts, vectors, np.nan_to_num(scores), self.scaling)
        return {
            name: (direction(features) > 0) & ~np.isnan(scores) for name, direction in self.directions.items()
        }


def guessed_values(
    tags: Sequence[LearntTags], texts: Sequence[str], vectors: np.ndarray, scores: np.ndarray
) -> dict[str, np.ndarray]:
    """For each tag that a detector carries, its guess of each row in words."""
    guesses = {
        name: rows
        for some in tags
        if some.directions
        for name, rows in some.guesses(texts, vectors, scores).items()
    }
    words = np.array([GUESSED_NO, GUESSED_YES, ""], object)
    return {name: words[np.where(np.isnan(scores), 2, rows)] for name, rows in guesses.items()}
