"""What differs across a border, in words and numbers that a reader can check against the text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textad.breach.analysis import Analysis
from textad.breach.evidence.spelling import spelling_counts
from textad.breach.evidence.subject import subject_changed
from textad.breach.typography import level
from textad.breach.verdict import Verdict
from textad.errors import InputError
from textad.text.stop_words import ENGLISH
from textad.text.words import words

_SIDE_SENTENCES = 40
# In standard errors. A smaller difference stays in the table but out of the summary.
_NOTABLE = 2.0
_MARKS = {
    "commas": ",",
    "semicolons": ";",
    "colons": ":",
    "dashes": " - ",
    "brackets": "(",
    "question marks": "?",
    "exclamation marks": "!",
}


class EvidenceRow(NamedTuple):
    measure: str
    before: float
    after: float


@dataclass(frozen=True)
class BorderEvidence:
    summary: str
    rows: tuple[EvidenceRow, ...]
    subject_changed: bool | None  # None where a side is too short to say


class _Side:
    def __init__(self, analysis: Analysis, sentences: Sequence[int]) -> None:
        texts = [level(analysis.sentence(index)) for index in sentences]
        sentence_words = [words(text) for text in texts]
        self.text = " ".join(texts)
        self.words = [word for sentence in sentence_words for word in sentence]
        self.counts = Counter(self.words)
        self.size = max(len(self.words), 1)
        self.sentence_lengths = np.array([len(sentence) for sentence in sentence_words] or [0])
        self.word_lengths = np.array([len(word) for word in self.words] or [0])


class _Finding(NamedTuple):
    row: EvidenceRow
    errors: float  # the size of the difference, in standard errors
    phrase: str


def _average(measure: str, noun: str, unit: str, before: np.ndarray, after: np.ndarray) -> _Finding:
    row = EvidenceRow(measure, round(float(before.mean()), 1), round(float(after.mean()), 1))
    error = np.concatenate([before, after]).std() * np.sqrt(1 / len(before) + 1 / len(after))
    direction = "longer" if row.after > row.before else "shorter"
    phrase = f"{noun} are {direction} ({row.after:g} {unit}{'s' * (row.after != 1)} against {row.before:g})"
    return _Finding(row, abs(row.after - row.before) / max(error, 1e-9), phrase)


def _rate(name: str, counts: Sequence[int], sides: Sequence[_Side]) -> _Finding:
    before, after = (100 * count / side.size for count, side in zip(counts, sides, strict=True))
    row = EvidenceRow(f"{name[0].upper()}{name[1:]} per 100 words", round(before, 1), round(after, 1))
    error = 100 * np.sqrt(sum(counts) / (sides[0].size * sides[1].size))
    direction = "more" if after > before else "fewer"
    phrase = f"there are {direction} {name} ({row.after:g} per 100 words against {row.before:g})"
    return _Finding(row, abs(after - before) / max(error, 1e-9), phrase)


def _written(word: str) -> str:
    return word.capitalize() if word.partition("'")[0] == "i" else word


def _findings(before: _Side, after: _Side) -> list[_Finding]:
    sides = (before, after)
    used = sorted(ENGLISH & (before.counts.keys() | after.counts.keys()))
    by_word = [
        _rate(f"uses of “{_written(word)}”", [side.counts[word] for side in sides], sides) for word in used
    ]
    marks = [(name, [side.text.count(mark) for side in sides]) for name, mark in _MARKS.items()]
    spellings = [spelling_counts(side.words) for side in sides]
    return [
        _average("Words per sentence", "sentences", "word", before.sentence_lengths, after.sentence_lengths),
        _average("Letters per word", "words", "letter", before.word_lengths, after.word_lengths),
        _rate("function words", [sum(side.counts[word] for word in used) for side in sides], sides),
        *sorted(by_word, key=lambda finding: -finding.errors)[:3],
        *(_rate(name, counts, sides) for name, counts in marks if any(counts) or name == "commas"),
        *(_rate(name, [spelling[name] for spelling in spellings], sides) for name in spellings[0]),
    ]


def _summary(findings: list[_Finding], changed: bool | None) -> str:
    notable = sorted((found for found in findings if found.errors >= _NOTABLE), key=lambda it: -it.errors)
    if notable:
        style = f"After this border, {'; '.join(finding.phrase for finding in notable[:3])}."
    else:
        style = "No single habit differs clearly across this border."
    subject = {
        True: "The subject seems to change too, and that alone can change a writer's style.",
        False: "The subject stays much the same.",
        None: "There is too little text on one side to say whether the subject changes.",
    }
    return f"{style} {subject[changed]}"


def border_evidence(analysis: Analysis, verdict: Verdict, index: int) -> BorderEvidence:
    """Compare the passages on either side of `verdict.borders[index]`."""
    if not 0 <= index < len(verdict.borders):
        raise InputError(f"There is no border {index + 1}: this threshold gives {len(verdict.borders)}.")
    before, after = (
        [sentence for sentence in passage.sentences if not analysis.skipped[sentence]]
        for passage in verdict.passages[index : index + 2]
    )
    before, after = before[-_SIDE_SENTENCES:], after[:_SIDE_SENTENCES]
    findings = _findings(_Side(analysis, before), _Side(analysis, after))
    changed = subject_changed(analysis.subject_vectors[before], analysis.subject_vectors[after])
    return BorderEvidence(_summary(findings, changed), tuple(finding.row for finding in findings), changed)
