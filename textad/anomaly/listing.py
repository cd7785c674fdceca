"""The one ordered list of findings. It is cheap, and needs only what a run stores."""

import numpy as np

from textad.anomaly.findings import off_subject
from textad.anomaly.findings.finding import LIKELY, Finding
from textad.anomaly.model import Model
from textad.anomaly.scored import Scored


def listed(model: Model, scored: Scored, scores: np.ndarray, threshold: float) -> list[Finding]:
    """`scores` are by any of the rankings."""
    # A text that another finder raised is listed there; here it counts by its subject alone.
    own = np.where(scores == scored.scores.auto, scored.subject, scores)
    findings = [*off_subject.bands(own, threshold, model.line_counts is not None), *scored.found.findings]
    return sorted(findings, key=lambda finding: (finding.band != LIKELY, -finding.priority))
