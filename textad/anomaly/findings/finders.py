"""Every finder, and running them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from textad.anomaly.findings.broken import BROKEN, BROKEN_LINES
from textad.anomaly.findings.evidence import Evidence, Learnt
from textad.anomaly.findings.finding import Finder, Finding, Found
from textad.anomaly.findings.form import FORM
from textad.anomaly.findings.group import GROUP
from textad.anomaly.findings.inputs import Batch
from textad.anomaly.findings.leaks import LEAKS
from textad.anomaly.findings.log_groups import LOG_GROUPS
from textad.anomaly.findings.new import NEW_IN_BATCH, NEW_OVER_TIME
from textad.anomaly.findings.off_subject import OFF_SUBJECT, RARE_LINES
from textad.anomaly.findings.padded import PADDED
from textad.anomaly.findings.personal import PERSONAL
from textad.anomaly.findings.repeated import REPEATED, REPEATED_LINES
from textad.anomaly.findings.severity import SEVERITY
from textad.anomaly.findings.stray_answers import STRAY_ANSWERS
from textad.anomaly.findings.wrong_labels import WRONG_LABELS
from textad.anomaly.notes import CouldNotCheck
from textad.anomaly.ranking.ranker import Ranker
from textad.notes import Note

_FOR_ALL = (PERSONAL, NEW_OVER_TIME, NEW_IN_BATCH, WRONG_LABELS, STRAY_ANSWERS, LEAKS)
_FOR = {
    "text": (OFF_SUBJECT, GROUP, FORM, BROKEN, PADDED, REPEATED, *_FOR_ALL),
    "line": (RARE_LINES, SEVERITY, LOG_GROUPS, BROKEN_LINES, REPEATED_LINES, *_FOR_ALL),
}
FINDERS = {finder.name: finder for finders in _FOR.values() for finder in finders}


def finders_for(ranker: Ranker) -> Sequence[Finder]:
    return _FOR[ranker.ranks]


def find_all(
    finders: Sequence[Finder],
    batch: Batch,
    learnt: Mapping[str, Learnt],
    evidence: Mapping[str, Sequence[Evidence]],
) -> Found:
    """A finder that the model has learnt nothing for still sees the batch."""
    results = {
        one: one.find(replace(batch, learnt=learnt.get(one.name), evidence=evidence.get(one.name, ())))
        for one in finders
    }
    given = [one for result in results.values() for one in result or ()]
    return Found(
        tuple(one for one in given if isinstance(one, Finding) and len(one.rows)),
        tuple(
            finder
            for finder, result in results.items()
            if result is not None and not any(isinstance(one, CouldNotCheck) for one in result)
        ),
        tuple(one for one in given if isinstance(one, Note)),
    )
