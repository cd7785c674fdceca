"""Running the finders: learning at fitting, raising scores where their evidence is strong, and finding."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from textad.anomaly.findings.evidence import Cause, Evidence, Learnt
from textad.anomaly.findings.finders import CURRENT
from textad.anomaly.findings.finding import Finder, Finding, Found
from textad.anomaly.findings.inputs import Batch, Sample, Texts, judged_in_blocks
from textad.anomaly.notes import CouldNotCheck
from textad.anomaly.ranking.cutoff import SPREADS_ABOVE_TYPICAL
from textad.notes import Note

NO_CAUSE = -1
SUBJECT_WEIGHT = 0.05  # among texts that are raised alike, the subject still decides the order

AllEvidence = dict[Finder, list[Evidence]]


def learn(sample: Sample) -> dict[Finder, Learnt]:
    return {finder: finder.learn(sample) for finder in CURRENT}


@dataclass(frozen=True)
class Judging:
    """What the finders learnt from the fitted texts."""

    learnt: dict[Finder, Learnt]
    centre: float  # the typical score of a fitted text
    spread: float

    def evidence(self, texts: Texts) -> AllEvidence:
        judges = [partial(finder.judge, learnt) for finder, learnt in self.learnt.items()]
        return dict(zip(self.learnt, judged_in_blocks(judges, texts), strict=True))

    def standardised(self, scores: np.ndarray) -> np.ndarray:
        return (scores - self.centre) / self.spread

    def raised(self, scores: np.ndarray, evidence: AllEvidence) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and each text's cause as a position in `causes(evidence)`."""
        pieces = _pieces(evidence)
        highest, own, cause = scores, self.standardised(scores), np.full(len(scores), NO_CAUSE, np.int16)
        for at, piece in enumerate(pieces):
            if piece.least_score is not None:
                least = piece.least_score + piece.own_share * own + SUBJECT_WEIGHT * own.clip(0)
                least = (self.centre + self.spread * least).astype(np.float32)
                cause[least > highest] = at
                highest = np.maximum(highest, least)
        # What raised a text is told only if it is flagged, so below the threshold it must hide no defect.
        unexplained = (cause == NO_CAUSE) | (self.standardised(highest) <= SPREADS_ABOVE_TYPICAL)
        for at, piece in enumerate(pieces):
            if piece.cause.always_told:
                # A defect that can raise a score says more than the odd form that it often brings with it.
                cause[(piece.degree > 0) & ((piece.least_score is not None) | unexplained)] = at
        return highest, cause

    def found(self, batch: Batch, evidence: AllEvidence) -> Found:
        """A finder that the model has learnt nothing for still sees the batch."""
        own = {finder.name: finder for finder in (*CURRENT, *self.learnt)}.values()
        results = {
            finder: finder.find(
                replace(batch, learnt=self.learnt.get(finder), evidence=evidence.get(finder, ()))
            )
            for finder in own
        }
        given = [one for result in results.values() for one in result or ()]
        return Found(
            tuple(one for one in given if isinstance(one, Finding) and len(one.rows)),
            tuple(finder for finder, result in results.items() if _checked(result)),
            tuple(one for one in given if isinstance(one, Note)),
        )


def _checked(result: Sequence[Finding | Note] | None) -> bool:
    return result is not None and not any(isinstance(one, CouldNotCheck) for one in result)


def _pieces(evidence: AllEvidence) -> Sequence[Evidence]:
    return [piece for pieces in evidence.values() for piece in pieces]


def causes(evidence: AllEvidence) -> tuple[Cause, ...]:
    return tuple(piece.cause for piece in _pieces(evidence))
