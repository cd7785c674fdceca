"""The default ranking of prose: a text scores as a whole, or as its oddest passage if that is higher."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from textad.anomaly.neighbours.pooling import TextVectors
from textad.anomaly.preparing.table import TextTable
from textad.anomaly.ranking import cutoff
from textad.anomaly.ranking.blend import Blend
from textad.anomaly.ranking.odd_passages import PassageScale


@dataclass(frozen=True)
class Ranker:
    blend: Blend
    passages: PassageScale | None

    ranks: ClassVar[str] = "text"

    def passage_scores(self, table: TextTable, vectors: TextVectors) -> np.ndarray:
        """For each of `vectors.passages`; -inf where there is no telling."""
        if self.passages is None:
            return np.full(len(vectors.passages), -np.inf, np.float32)
        scores = self.passages(vectors.distances, np.diff(table.starts)[table.owners[vectors.passages]])
        return np.where(np.isnan(scores), -np.inf, scores)

    def scores(self, table: TextTable, vectors: TextVectors, signals: Mapping[str, np.ndarray]) -> np.ndarray:
        """For each of `vectors.texts`."""
        whole = self.blend(signals, table.word_counts[vectors.texts])
        firsts = np.searchsorted(table.owners[vectors.passages], vectors.texts)
        return np.maximum(whole, np.maximum.reduceat(self.passage_scores(table, vectors), firsts))

    def final(self, table: TextTable, scores: np.ndarray) -> np.ndarray:
        """The score of each of the table's texts, given that of its subject."""
        return scores

    def threshold(self, calibration: np.ndarray) -> float:
        return cutoff.threshold_from_scores(calibration)

    def calibration_texts(self, table: TextTable) -> np.ndarray:
        """Those whose scores a threshold is read from."""
        return table.leading
