"""Every finder. An outdated version stays listed, for the runs and detectors saved with it."""

from textad.anomaly.findings.broken import BROKEN
from textad.anomaly.findings.form import FORM
from textad.anomaly.findings.group import GROUP
from textad.anomaly.findings.log_groups import LOG_GROUPS
from textad.anomaly.findings.new import NEW_IN_BATCH, NEW_OVER_TIME
from textad.anomaly.findings.off_subject import OFF_SUBJECT
from textad.anomaly.findings.repeated import REPEATED
from textad.anomaly.findings.stray_answers import STRAY_ANSWERS
from textad.anomaly.findings.wrong_labels import WRONG_LABELS

FINDERS = (
    OFF_SUBJECT,
    GROUP,
    LOG_GROUPS,
    FORM,
    BROKEN,
    REPEATED,
    NEW_OVER_TIME,
    NEW_IN_BATCH,
    WRONG_LABELS,
    STRAY_ANSWERS,
)
CURRENT = tuple({one.name: one for one in sorted(FINDERS, key=lambda one: one.version)}.values())
