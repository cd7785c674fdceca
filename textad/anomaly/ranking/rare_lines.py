"""The ranking of templated lines. A line is as unusual as its template is rare."""

from dataclasses import dataclass

import numpy as np

from textad.anomaly.preparing.passages import Passages
from textad.anomaly.ranking.cutoff import SPREADS_ABOVE_TYPICAL

RAREST_SHARE = 0.015  # of the lines; they reach the default threshold
SUBJECT_WEIGHT, SUBJECT_RANGE = 0.08, (-2, 4)


@dataclass(frozen=True)
class LineCounts:
    fingerprints: np.ndarray  # of the fitted templates, sorted
    lines: np.ndarray  # how many each had

    @classmethod
    def of(cls, passages: Passages) -> "LineCounts":
        rows = passages.text_of_row[passages.text_of_row >= 0]
        return cls(*np.unique(passages.fingerprints[rows], return_counts=True))

    def scores(self, fingerprints: np.ndarray, subject: np.ndarray) -> np.ndarray:
        """From the share of the fitted lines whose template is as rare or rarer; the subject adjusts that."""
        at = np.searchsorted(self.fingerprints, fingerprints).clip(max=len(self.lines) - 1)
        lines = np.where(self.fingerprints[at] == fingerprints, self.lines[at], 0)
        ordered = np.sort(self.lines)
        as_rare = np.r_[0, ordered.cumsum()][np.searchsorted(ordered, lines, "right")]
        # A new template is about as likely as all those seen once (Good-Turing). Halved, it ranks above them.
        as_rare = np.where(lines, as_rare, max((ordered == 1).sum(), 1) / 2)
        rarity = SPREADS_ABOVE_TYPICAL * np.log(as_rare / ordered.sum()) / np.log(RAREST_SHARE)
        return (rarity * (1 + SUBJECT_WEIGHT * subject.clip(*SUBJECT_RANGE))).astype(np.float32)
