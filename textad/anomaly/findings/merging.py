"""The one ordered list of findings. It is cheap, and needs only what a run stores."""

import numpy as np

from textad.anomaly.findings.finding import LIKELY, Finding, Found


def merge(found: Found, scores: np.ndarray, threshold: float) -> list[Finding]:
    """`scores` are by any of the rankings, before a finder raised them: such a text is listed by that finder."""
    findings = [one for finder in found.checks for one in finder.above(scores, threshold)] + list(
        found.findings
    )
    return sorted(findings, key=lambda finding: (finding.band != LIKELY, -finding.priority))
