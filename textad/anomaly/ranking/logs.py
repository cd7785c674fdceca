"""The ranking of a log. A line is as unusual as its template is rare."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from textad.anomaly.preparing.table import TextTable
from textad.anomaly.ranking.cutoff import SPREADS_ABOVE_TYPICAL
from textad.anomaly.ranking.ranker import Ranker
from textad.hashing import find_sorted

RAREST_SHARE = 0.015  # of the lines; they reach the default threshold
SUBJECT_WEIGHT, SUBJECT_RANGE = 0.08, (-2, 4)
CALIBRATION_LINES = 10_000


@dataclass(frozen=True)
class LogRanker(Ranker):
    fingerprints: np.ndarray  # of the fitted templates, sorted
    lines: np.ndarray  # how many each had

    ranks: ClassVar[str] = "line"

    @classmethod
    def of(cls, by_subject: Ranker, table: TextTable) -> "LogRanker":
        lines = table.fingerprints[table.text_of_row[table.text_of_row >= 0]]
        return cls(by_subject.blend, by_subject.passages, *np.unique(lines, return_counts=True))

    def threshold(self, calibration: np.ndarray) -> float:
        return SPREADS_ABOVE_TYPICAL

    def calibration_texts(self, table: TextTable) -> np.ndarray:
        """A false-alarm rate counts lines, not templates."""
        lines = np.sort(table.text_of_row[table.text_of_row >= 0])
        return lines[:: -(-len(lines) // CALIBRATION_LINES)]

    def final(self, table: TextTable, scores: np.ndarray) -> np.ndarray:
        """From the share of the fitted lines whose template is as rare or rarer; the subject adjusts that."""
        lines = np.append(self.lines, 0)[find_sorted(self.fingerprints, table.fingerprints)]
        ordered = np.sort(self.lines)
        as_rare = np.r_[0, ordered.cumsum()][np.searchsorted(ordered, lines, "right")]
        # A new template is about as likely as all those seen once (Good-Turing). Halved, it ranks above them.
        as_rare = np.where(lines, as_rare, max((ordered == 1).sum(), 1) / 2)
        rarity = SPREADS_ABOVE_TYPICAL * np.log(as_rare / ordered.sum()) / np.log(RAREST_SHARE)
        return (rarity * (1 + SUBJECT_WEIGHT * scores.clip(*SUBJECT_RANGE))).astype(np.float32)
