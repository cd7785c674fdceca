"""The ranking as findings. They follow the threshold, so they are made whenever they are listed."""

from functools import partial

import numpy as np

from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding

LOWER_BAND = 0.6  # of the way from the typical score to the threshold
WIDEST_LOWER_BAND, FEWEST_IN_FULL_BAND = 0.05, 3


def _bands(scores: np.ndarray, threshold: float, noun: str, far: str, near: str, why: str) -> list[Finding]:
    finite = scores[np.isfinite(scores)]
    typical = min(float(np.median(finite)), threshold) if len(finite) else threshold
    rows = np.flatnonzero(scores > typical + LOWER_BAND * (threshold - typical))
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    likely, lower = np.split(rows, [np.count_nonzero(scores > threshold)])
    if len(lower) > (most := max(int(WIDEST_LOWER_BAND * len(finite)), FEWEST_IN_FULL_BAND)):
        lower = lower[scores[lower] > scores[lower[most]]]  # by score, so that duplicates stay together
    weaker = "These score close to the threshold. Expect a mix of odd and ordinary ones."
    findings = [
        Finding("off_subject", "off", far, why, LIKELY, likely, 0.75, noun),
        Finding("off_subject", "near", near, weaker, WORTH_A_LOOK, lower, 0.3, noun),
    ]
    return [finding for finding in findings if len(finding.rows)]


OFF_SUBJECT = Finder(
    "off_subject",
    "Off the subject",
    "Texts, or passages of long ones, far in meaning and wording from the others.",
    "A text that is on the subject but false, rude or otherwise wrong.",
    above=partial(
        _bands,
        noun="text",
        far="off the subject",
        near="somewhat off the subject",
        why="Each is far in meaning and wording from the usual texts, or has a passage that is.",
    ),
)
RARE_LINES = Finder(
    "rare lines",
    "Rare lines",
    "Lines of a rare kind.",
    "An odd number in a line; a fault that is frequent.",
    above=partial(
        _bands,
        noun="line",
        far="of a rare kind",
        near="of an uncommon kind",
        why="Lines were compared by their wording, without numbers and names. Hardly any have these wordings.",
    ),
)
