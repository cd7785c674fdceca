"""The ranking as findings. They follow the threshold, so they are made whenever they are listed."""

import numpy as np

from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.wording import counted

LOWER_BAND = 0.6  # of the way from the typical score to the threshold
WIDEST_LOWER_BAND, FEWEST_IN_FULL_BAND = 0.05, 3


def bands(scores: np.ndarray, threshold: float, templated: bool) -> list[Finding]:
    finite = scores[np.isfinite(scores)]
    typical = min(float(np.median(finite)), threshold) if len(finite) else threshold
    rows = np.flatnonzero(scores > typical + LOWER_BAND * (threshold - typical))
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    likely, lower = np.split(rows, [np.count_nonzero(scores > threshold)])
    if len(lower) > (most := max(int(WIDEST_LOWER_BAND * len(finite)), FEWEST_IN_FULL_BAND)):
        lower = lower[scores[lower] > scores[lower[most]]]  # by score, so that duplicates stay together
    if templated:
        noun, far, near = "line", "of a rare kind", "of an uncommon kind"
        why = (
            "Lines were compared by their wording, without numbers and names. Hardly any have these wordings."
        )
    else:
        noun, far, near = "text", "off the subject", "somewhat off the subject"
        why = "Each is far in meaning and wording from the usual texts."
    weaker = "These score just below the threshold. Expect a mix of odd and ordinary ones."
    findings = [
        Finding("off_subject", "off", f"{counted(len(likely), noun)} {far}", why, LIKELY, likely, 0.6),
        Finding(
            "off_subject", "near", f"{counted(len(lower), noun)} {near}", weaker, WORTH_A_LOOK, lower, 0.3
        ),
    ]
    return [finding for finding in findings if len(finding.rows)]


def _find(batch: Batch) -> list[Finding]:
    return []  # see `bands`


OFF_SUBJECT = Finder(
    "off_subject",
    1,
    "Off the subject",
    "Texts far in meaning and wording from the others; in a log, lines of a rare kind.",
    "A text that is on the subject but false, rude or otherwise wrong; an odd number in a log line.",
    _find,
)
