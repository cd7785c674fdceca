"""Log lines that say themselves that something failed."""

import re
from collections.abc import Sequence

import numpy as np

from textad.anomaly.findings.evidence import Cause, Evidence, Learnt
from textad.anomaly.findings.finding import LIKELY, Finder, Finding
from textad.anomaly.findings.inputs import Batch, Sample, Texts
from textad.wording import counted

# Each with its spellings, and its score where it is rare: above the threshold of 3, and the fatal ones first.
LEVELS = {"fatal": ("FATAL|CRITICAL|CRIT|EMERG|ALERT|PANIC", 8.0), "error": ("ERROR|ERR|SEVERE", 5.0)}
_ANY = "|".join([*(names for names, _ in LEVELS.values()), "WARNING|WARN|NOTICE|INFO|DEBUG|TRACE"])
# In small letters a level is an ordinary word, unless it is a cell, in brackets or named as the level.
_LEVEL = re.compile(
    rf"\b({_ANY})\b|(?i:(?:^|[\[<|]|\[\w+:|(?:level|severity)\W{{1,4}})({_ANY})(?:[\]>|:\"]|$))"
    rf"|(?i:(?:level|severity)=({_ANY})\b)"
)
_PLACES = {name: at for at, (names, _) in enumerate(LEVELS.values()) for name in names.split("|")}


def _levels(lines: Sequence[str]) -> np.ndarray:
    """Positions in LEVELS, or -1. The first level in a line is its own; a later one is part of its message."""
    matches = (_LEVEL.search(line[:200]) for line in lines)
    return np.array([_PLACES.get(one[one.lastindex or 0].upper(), -1) if one else -1 for one in matches])


def _learn(sample: Sample) -> Learnt:
    """A level raises scores unless it is routine: in a third of the lines, or in any known-normal one."""
    levels, most = _levels(sample.texts), 0 if sample.known_normal else sample.copies.sum() / 3
    return {"rare": [name for at, name in enumerate(LEVELS) if sample.copies[levels == at].sum() <= most]}


def _judge(learnt: Learnt, texts: Texts) -> list[Evidence]:
    levels = _levels(texts.texts)
    return [
        Evidence(
            Cause(f"{name} line"),
            levels == at,
            np.where(levels == at, score, -np.inf) if name in learnt["rare"] else None,
            own_share=0.25,
        )
        for at, (name, (_, score)) in enumerate(LEVELS.items())
    ]


def _find(batch: Batch) -> list[Finding]:
    table, findings = batch.table, []
    levels, patterns = _levels(batch.columns.levels or table.rows), table.to_rows(table.groups, -1)
    for at, name in enumerate(LEVELS):
        rows = np.flatnonzero(levels == at)
        _, pattern, lines = np.unique(patterns[rows], return_inverse=True, return_counts=True)
        why = f"The log says so itself. They follow {counted(len(lines), 'pattern')}, the commonest first."
        rows, about = rows[np.lexsort((pattern, -lines[pattern]))], f"logged as {name}"
        findings.append(Finding("group", name, about, why, LIKELY, rows, 1 - at / 2, "line"))
    return findings


SEVERITY = Finder(
    "severity",
    "Severity",
    "Lines whose own level is fatal or error, in the line or in a column named level or severity.",
    "A fault that is logged as a warning or as information.",
    _find,
    _learn,
    _judge,
)
