"""Answers that reach a length by repeating themselves, or that give the question back."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from textad.anomaly.findings.defects import LONGEST_CHECKED, is_looping
from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.text.words import words

RUN = 8  # words in a row, more than a stock phrase has
PADDING = 0.15  # of a text's words
FEWEST_REPEATED, QUESTION_RUN, QUESTION_KEPT = 4, 4, 0.85
PROBES, PROBE = 24, 16  # and its length in characters
HABIT = 0.1  # where more of the texts do it, it may be their form, as a song's chorus is
_SENTENCE_END = re.compile(r"[.!?]+(?:\s+|$)|[\n。！？]+")


def _runs(some: Sequence[str], length: int) -> list[tuple[str, ...]]:
    return list(zip(*(some[at:] for at in range(length)), strict=False))


def _covered(starts: Sequence[int], length: int) -> set[int]:
    return {at + step for at in starts for step in range(length)}


def repeated_share(text: str) -> float:
    """Of its words, those in a sentence or a long run that came before."""
    if len(text := text[: 4 * LONGEST_CHECKED].lower()) > PROBES * PROBE:
        # Most long texts are spared the rest: no piece of theirs comes again.
        places = range(0, len(text) - PROBE, len(text) // PROBES)
        if all(text.find(text[at : at + PROBE], at + PROBE) < 0 for at in places):
            return 0.0
    pieces = text.split()
    if text.isascii() and len(pieces) - len(set(pieces)) < FEWEST_REPEATED - 1:
        return 0.0
    sentences = [one for one in map(str.strip, _SENTENCE_END.split(text)) if one]
    seen, again = set[str](), list[str]()
    for sentence in sentences if len(set(sentences)) < len(sentences) else ():
        again += words(sentence) if sentence in seen else ()
        seen.add(sentence)
    runs, first = _runs(pieces, RUN), dict[tuple[str, ...], int]()
    if len(set(runs)) < len(runs):
        starts = [at for at, run in enumerate(runs) if first.setdefault(run, at) + RUN <= at]
        starts *= len(starts) > RUN  # one run alone is a figure of speech
        again = max(again, [pieces[at] for at in _covered(starts, RUN)], key=len)
    # A table's rows and rules repeat too, but they have few words.
    lettered = [word for word in again if word[0].isalpha()]
    is_prose = len(lettered) >= max(FEWEST_REPEATED, 0.8 * len(again))
    return len(again) / len(words(text)) if is_prose else 0.0


def question_share(answer: str, question: str) -> float:
    """Of the answer's words, those that are the question's; 0 unless it has nearly all of it."""
    if len(answer) < len(question) / 2 or len(asked := words(question[:LONGEST_CHECKED])) < QUESTION_RUN:
        return 0.0
    said = words(answer[:LONGEST_CHECKED])
    theirs, own = _runs(asked, QUESTION_RUN), _runs(said, QUESTION_RUN)
    common = set(theirs).intersection(own)
    kept, given = ([at for at, run in enumerate(runs) if run in common] for runs in (theirs, own))
    if len(_covered(kept, QUESTION_RUN)) < QUESTION_KEPT * len(asked):
        return 0.0
    return len(_covered(given, QUESTION_RUN)) / len(said)


def _finding(key: str, about: str, why: str, shares: np.ndarray, least: float) -> Finding:
    rows = np.argsort(-shares, kind="stable")[: (shares >= least).sum()]
    band, chance = (LIKELY, 0.8) if len(rows) <= max(HABIT * len(shares), 2) else (WORTH_A_LOOK, 0.6)
    return Finding("broken", key, about, why, band, rows, chance)


def _shares(measure: Callable[..., float], *columns: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(measure, *columns), np.float32, len(columns[0]))


def _padding(text: str) -> float:
    return share if (share := repeated_share(text)) and not is_looping(text) else 0.0


def _find(batch: Batch) -> list[Finding]:
    table, columns = batch.table, batch.columns
    answers = columns.fields[columns.answer] if columns.answer else table.rows
    shares = (
        _shares(_padding, answers) if columns.answer else table.to_rows(_shares(_padding, table.texts), 0)
    )
    why = "Each says some of its sentences again, word for word."
    findings = [_finding("padded", "padded with repeats", why, shares, PADDING)]
    if columns.questions:
        # A pupil may copy a task above an essay. Half of an answer is more than that.
        why, shares = (
            "Half or more of each is the question itself.",
            _shares(question_share, answers, columns.questions),
        )
        findings.append(_finding("question", "giving the question back", why, shares, 0.5))
    return [one.in_field(columns.answer) for one in findings] if columns.answer else findings


PADDED = Finder(
    "padded",
    "Padded",
    "Texts that repeat their own sentences, or that give back the question in a field or in their column's name.",
    "Padding in other words; a question that the table doesn't have.",
    _find,
)
