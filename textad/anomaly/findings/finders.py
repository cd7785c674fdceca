"""Every finder. An outdated version stays listed, for the runs and detectors saved with it."""

from textad.anomaly.findings.broken import BROKEN
from textad.anomaly.findings.form import FORM
from textad.anomaly.findings.group import GROUP
from textad.anomaly.findings.off_subject import OFF_SUBJECT
from textad.anomaly.findings.repeated import REPEATED

FINDERS = (OFF_SUBJECT, GROUP, FORM, BROKEN, REPEATED)
CURRENT = tuple({one.name: one for one in sorted(FINDERS, key=lambda one: one.version)}.values())
