"""The one ordered list, in which each text is told once. It is cheap, and needs only what a run stores."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.findings.finding import LIKELY, UNNAMED, WORTH_A_LOOK, Finding, Found
from textad.encoders.base import starts_of
from textad.wording import counted, joined

# How much each kind asks of a reader. Of two findings with the same rows, the earlier kind says more.
WEIGHTS = {
    "leak": 1.0,
    "new": 1.2,
    "mismatch": 0.8,
    "personal": 0.35,
    "broken": 0.6,
    "repeated": 0.5,
    "group": 0.8,
    "form": 0.3,
    "off_subject": 0.6,
}
TO_ACT_ON = ("leak", "new", "mismatch", "personal")  # row by row, so no other finding may stand in for them
ESTIMATED = ("group", "form", "off_subject")  # their boundaries are guesses
SAME_ROWS = 0.75  # of the larger of two findings
WEAK = 0.35  # a finding with less of a chance comes last, however many rows it has
FEWEST_ODD_IN_FORM = 3
LEADING = ("fatal", "error", "new")  # by key or kind: what a log says itself, and a rise that was tested
AMONG = "Among them:"
WIDESPREAD = 1 / 3  # anything lies mostly within a finding that has more of the rows


def _rows(findings: list[Finding]) -> np.ndarray:
    return np.concatenate([np.zeros(0, int), *(one.rows for one in findings)])


def _common(findings: list[Finding], total: int) -> np.ndarray:
    """How many rows each two share."""
    rows = _rows(findings)
    starts = starts_of([len(one.rows) for one in findings])
    has = csr_array((np.ones(len(rows), np.int32), rows, starts), (len(findings), total))
    return (has @ has.T).toarray() * (1 - np.eye(len(findings), dtype=int))


def _claim(one: Finding, other: Finding, common: int) -> tuple[int, ...]:
    """Of two findings, the one with the higher claim keeps the rows that they share."""
    size, other_size = len(one.rows), len(other.rows)
    explains = (one.kind, other.kind) == ("group", "off_subject") and size >= SAME_ROWS * other_size
    return (
        one.band == LIKELY or explains,
        one.kind in TO_ACT_ON,
        one.kind != "off_subject",
        one.kind == "broken"
        and other.kind == "group"
        and 3 * common <= other_size,  # a defect needs its own line
        -list(WEIGHTS).index(one.kind) if common >= SAME_ROWS * max(size, other_size) else size,
    )


def _settled(keeper: Finding, other: Finding) -> list[Finding]:
    """The keeper with the other's reason under it, and what is left of the other."""
    shared = np.isin(other.rows, keeper.rows)
    told, rest = (
        other.part(shared),
        replace(other.part(~shared), is_rest=other.is_rest or bool(shared.mean() > 1 / 3)),
    )
    if keeper.about == UNNAMED and other.key == "off" and 2 * len(told.rows) > len(keeper.rows):
        keeper = replace(keeper, about=other.about, why=f"{other.why} {keeper.why}")
    else:
        start = f"{keeper.why[:-1]};" if AMONG in keeper.why else f"{keeper.why} {AMONG}"
        keeper = replace(keeper, why=f"{start} {replace(told, is_rest=False).title}.")
    if other.band == LIKELY and 2 * len(told.rows) > len(keeper.rows):
        keeper = replace(keeper, band=LIKELY, chance=max(keeper.chance, other.chance))
    if len(rest.rows) < len(told.rows) and other.kind in ESTIMATED:  # the fringe of the same thing
        if other.band != LIKELY:
            return [keeper]
        rest = replace(rest, band=WORTH_A_LOOK, chance=rest.chance / 2)
    return [keeper, rest] if len(rest.rows) else [keeper]


def _told_once(findings: list[Finding], total: int) -> list[Finding]:
    while len(findings) > 1:
        common, sizes = _common(findings, total), np.array([len(one.rows) for one in findings])
        larger, smaller = np.maximum.outer(sizes, sizes), np.minimum.outer(sizes, sizes)
        # A telephone number is something that a text has, and no other account of what it is.
        is_personal = np.array([one.kind == "personal" for one in findings])
        may_nest = (larger > WIDESPREAD * total) | is_personal | is_personal[:, None]
        alike = common / larger * (2 * common > np.where(may_nest, larger, smaller))
        if not alike.any():
            break
        one, other = (findings[at] for at in np.unravel_index(alike.argmax(), alike.shape))
        shared = int(common.flat[alike.argmax()])
        if _claim(other, one, shared) > _claim(one, other, shared):
            one, other = other, one
        findings = [kept for kept in findings if kept not in (one, other)] + _settled(one, other)
    return findings


def _with_one_lower_band(findings: list[Finding], near: list[Finding]) -> list[Finding]:
    """The texts that only just stand out, and that no other finding lists."""
    weak = [one for one in findings if one.kind == "off_subject" and one.band != LIKELY]
    if not (last := [*weak, *near]):
        return findings
    others = [one for one in findings if one not in weak]
    both = replace(last[-1], rows=_rows(last))
    return [*others, *(one for one in [both.part(~np.isin(both.rows, _rows(others)))] if len(one.rows))]


def _with_one_line_on_form(findings: list[Finding]) -> list[Finding]:
    weak = [one for one in findings if one.kind == "form" and one.band != LIKELY]
    others = [one for one in findings if one not in weak]
    listed, parts = _rows(others), list[Finding]()
    for one in sorted(weak, key=lambda one: -one.chance):
        if len((part := one.part(~np.isin(one.rows, listed))).rows):
            listed, parts = np.r_[listed, part.rows], [*parts, replace(part, is_rest=False)]
    if len(_rows(parts)) < FEWEST_ODD_IN_FORM:
        return others
    if len(parts) < 2:
        return others + parts
    rows, why = _rows(parts), joined([one.title for one in parts])
    about = "odd in length, characters or links"
    return [*others, Finding("form", "form", about, f"{why}.", WORTH_A_LOOK, rows, parts[0].chance)]


def _place(one: Finding) -> tuple[int, bool, float, str]:
    lead = next((at for at, name in enumerate(LEADING) if name in (one.key, one.kind)), len(LEADING))
    return lead, one.band != LIKELY and one.chance < WEAK, -one.priority, one.key


def merge(found: Found, scores: np.ndarray, threshold: float) -> list[Finding]:
    """`scores` are by any of the rankings, before a finder raised them: such a text is listed by that finder."""
    total = len(scores)
    findings = [*found.findings, *(one for finder in found.checks for one in finder.above(scores, threshold))]
    near = [one for one in findings if one.key == "near"]
    findings = _told_once([one for one in findings if one not in near], total)
    findings = [
        replace(one, priority=WEIGHTS[one.kind] * one.chance * (len(one.rows) / total) ** (1 / 3))
        for one in _with_one_line_on_form(_with_one_lower_band(findings, near))
    ]
    findings.sort(key=_place)
    for at, shared in enumerate(_common(findings, total)):
        overlaps = [
            f"{counted(int(shared[other]), 'text')} with the finding “{findings[other].title}”"
            for other in np.argsort(-shared, kind="stable")[: min(np.count_nonzero(shared), 3)]
        ]
        if overlaps:
            findings[at] = replace(findings[at], why=f"{findings[at].why} It shares {joined(overlaps)}.")
    return findings
