"""Raising the scores of texts against which a finder has strong evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from textad.anomaly.findings.evidence import Cause, Evidence, Learnt
from textad.anomaly.findings.finding import Finder
from textad.anomaly.findings.inputs import Texts, judged_in_blocks
from textad.anomaly.ranking.cutoff import SPREADS_ABOVE_TYPICAL

NO_CAUSE = -1
SUBJECT_WEIGHT = 0.05  # among texts that are raised alike, the subject still decides the order


@dataclass(frozen=True)
class Raised:
    scores: np.ndarray
    cause: np.ndarray  # each text's, as a position in `causes`
    causes: tuple[Cause, ...]


def judge(finders: Sequence[Finder], learnt: Mapping[str, Learnt], texts: Texts) -> dict[str, list[Evidence]]:
    """The evidence of each finder that has learnt from the fitted texts, by its name."""
    judges = {one.name: partial(one.judge, learnt[one.name]) for one in finders if one.name in learnt}
    return dict(zip(judges, judged_in_blocks(list(judges.values()), texts), strict=True))


def raise_scores(scores: np.ndarray, evidence: Mapping[str, Sequence[Evidence]]) -> Raised:
    pieces = [piece for own in evidence.values() for piece in own]
    highest, cause = scores, np.full(len(scores), NO_CAUSE, np.int16)
    for at, piece in enumerate(pieces):
        if piece.least_score is not None:
            least = (piece.least_score + piece.own_share * scores + SUBJECT_WEIGHT * scores.clip(0)).astype(
                np.float32
            )
            cause[least > highest] = at
            highest = np.maximum(highest, least)
    # What raised a text is told only if it is flagged, so below the threshold it must hide no defect.
    unexplained = (cause == NO_CAUSE) | (highest <= SPREADS_ABOVE_TYPICAL)
    for at, piece in enumerate(pieces):
        if piece.cause.always_told:
            # A defect that can raise a score says more than the odd form that it often brings with it.
            cause[(piece.degree > 0) & ((piece.least_score is not None) | unexplained)] = at
    return Raised(highest, cause, tuple(piece.cause for piece in pieces))
