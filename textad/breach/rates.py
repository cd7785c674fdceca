"""How far to trust a verdict, in the same words on the page and in the report."""

from collections.abc import Sequence
from math import prod
from statistics import fmean

import numpy as np

from textad.breach.analysis import Analysis
from textad.breach.lenses.base import Lens, Marks
from textad.breach.verdict import Verdict


def _in_100(rate: float) -> str:
    if rate < 0.01:
        return "fewer than 1 in 100"
    return "nearly all" if rate > 0.99 else f"about {rate * 100:.0f} in 100"


def _passages(by_person: float, by_chatbot: float | None) -> str:
    chatbot = "" if by_chatbot is None else f", and {_in_100(by_chatbot)} by a chatbot"
    return f"{_in_100(by_person)} passages by another person{chatbot}"


def rate_lines(verdict: Verdict) -> list[str]:
    """Both rates at the verdict's threshold."""
    marked, found = verdict.false_alarm_rate, verdict.found_rate
    return [
        "The false-alarm rate has not been measured for a document or encoder like this one."
        if marked is None
        else f"Wrongly marked at this threshold: {_in_100(marked)} test documents by a single writer.",
        "How many inserted passages it finds has not been measured for an analysis like this one."
        if found is None
        else f"Found in test documents of this length: {_passages(found, verdict.chatbot_found_rate)}.",
    ]


def negative_lines(analysis: Analysis, verdict: Verdict) -> list[str]:
    """What it means that nothing was marked. Empty if something was, or if nothing was compared."""
    if verdict.borders or verdict.flagged.any() or analysis.scores.too_short:
        return []
    if verdict.found_rate is None:
        return ["This is not an all-clear: a passage by another writer is often missed."]
    chatbot = None if verdict.chatbot_found_rate is None else 1 - verdict.chatbot_found_rate
    missed = _passages(1 - verdict.found_rate, chatbot)
    return [f"This is not an all-clear. In test documents of this length, the check missed {missed}."]


def _by_chance(lens: Lens, rates: Sequence[float]) -> list[str]:
    if lens.marks is not Marks.PASSAGES:
        share = f"{_in_100(fmean(rates))} documents" if rates else "many documents"
        return [f"This lens marks {share} by a single writer too, so a mark is no ground for suspicion."]
    if not rates:
        return []
    if (expected := sum(rates)) >= 1:
        return [f"If each had a single writer, about {expected:,.0f} would be marked by chance alone."]
    some = 1 - prod(1 - rate for rate in rates)
    return [
        f"If each had a single writer, one would still be marked in {_in_100(some)} classes of this size."
    ]


def class_lines(lens: Lens, verdicts: Sequence[Verdict]) -> list[str]:
    """What a class's marked and unmarked documents mean."""
    marked = [verdict.false_alarm_rate for verdict in verdicts if verdict.false_alarm_rate is not None]
    missed = [1 - verdict.found_rate for verdict in verdicts if verdict.found_rate is not None]
    chatbot = [
        1 - verdict.chatbot_found_rate for verdict in verdicts if verdict.chatbot_found_rate is not None
    ]
    how_often = "a passage by another writer is often missed"
    if missed:
        how_often = f"at these lengths the check missed {_passages(fmean(missed), fmean(chatbot) if chatbot else None)}"
    return [*_by_chance(lens, marked), f"“No change” is not an all-clear: {how_often}."]


def candidate_text(analysis: Analysis, verdict: Verdict) -> str:
    """Every document has a strongest candidate, so it comes with how ordinary its score is."""
    score = float(np.nanmax(verdict.statistic))
    text = "Every document has a part that differs most. This one is under the threshold, and is no finding"
    if (rate := analysis.scores.false_alarm_rate(score)) is None or rate < 0.01:
        return f"{text}."
    share = f"at least {rate * 100:.0f} in 100" if score < analysis.threshold_range.low else _in_100(rate)
    return f"{text}: {share} test documents by a single writer have one as strong."
