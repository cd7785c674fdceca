"""What differs between two stretches, in sentences that a reader can say aloud and check against the text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textad.breach.analysis import Analysis
from textad.breach.evidence.comparisons import StretchPair
from textad.breach.evidence.little_words import telling_words
from textad.breach.evidence.subject import subject_changed
from textad.breach.features.habits import HABITS, MARKS, Habit
from textad.breach.notes import NotEnglishProse
from textad.breach.typography import level
from textad.text.words import words

# In standard errors. A smaller difference stays in the table but is not put into words.
_NOTABLE, _FEWEST_USES = 2.0, 3
_MOST_SAID, _EXAMPLES, _LONGEST_EXAMPLE = 5, 3, 30
_SUBJECT = {
    True: "The subject seems to change too, and that alone can change a writer's style.",
    False: "The subject stays much the same.",
    None: "There is too little text to say whether the subject changes.",
}


class EvidenceRow(NamedTuple):
    measure: str
    here: float
    there: float


@dataclass(frozen=True)
class HabitEvidence:
    statements: tuple[str, ...]  # the last says whether the subject changes
    columns: tuple[str, str, str]
    rows: tuple[EvidenceRow, ...]


class _Side:
    def __init__(self, analysis: Analysis, sentences: Sequence[int], name: str) -> None:
        self.name, self.texts = name, [level(analysis.sentence(index)) for index in sentences]
        sentence_words = [words(text) for text in self.texts]
        self.sentence_lengths = np.array([len(sentence) for sentence in sentence_words] or [0])
        self.word_lengths = np.array([len(word) for sentence in sentence_words for word in sentence] or [0])
        self.size = len(self.word_lengths)


class _Finding(NamedTuple):
    row: EvidenceRow
    errors: float  # the size of the difference, in standard errors
    statement: str
    has_examples: bool = False


def _length(whole: str, part: str, here: np.ndarray, there: np.ndarray, there_name: str) -> _Finding:
    row = EvidenceRow(
        f"{part.capitalize()}s per {whole}", round(float(here.mean()), 1), round(float(there.mean()), 1)
    )
    error = np.concatenate([here, there]).std() * np.sqrt(1 / len(here) + 1 / len(there))
    shown, other = (round(value) if part == "word" else value for value in row[1:])
    statement = (
        f"{whole.capitalize()}s are {'longer' if shown > other else 'shorter'} here: "
        f"{shown:g} {part}{'s' * (shown != 1)} on average, against {other:g} {there_name}."
    )
    return _Finding(row, abs(row.here - row.there) / max(error, 1e-9) * (shown != other), statement)


def _how_often(uses: list[str], side: _Side, quoted: bool) -> str:
    if not uses:
        return f"none {side.name}"
    every, few = side.size / len(uses), len(uses) <= 2
    # With a count alone, two in a paragraph would sound like one in a whole essay.
    count = {1: "one", 2: "two"}.get(len(uses), f"{len(uses):,}")
    rate = f"{count} in the {side.size:,} words" if few or every < 2 else f"one in every {every:,.0f} words"
    examples = [f"“{use[:_LONGEST_EXAMPLE]}”" for use, _ in Counter(uses).most_common(_EXAMPLES * quoted)]
    return f"{rate} {side.name}" + (f" ({', '.join(examples)})" if examples else "")


def _rate(habit: Habit, here: _Side, there: _Side) -> Iterator[_Finding]:
    uses = [[use for text in side.texts for use in habit.find(text)] for side in (here, there)]
    counts, sizes = np.array([len(it) for it in uses]), np.array([here.size, there.size])
    if not counts.any():
        return
    rates, name = 100 * counts / sizes, habit.name[0].upper() + habit.name[1:]
    # A likelihood-ratio test, since the counts are too small for a normal one.
    expected = sizes * counts.sum() / sizes.sum()
    errors = np.sqrt(max(2 * counts @ np.log(np.maximum(counts, 1) / expected), 0)) * (
        counts.sum() >= _FEWEST_USES
    )
    more = rates[0] > rates[1]
    mine = _how_often(uses[0], here, habit.quoted and more)
    others = _how_often(uses[1], there, habit.quoted and not more)
    statement = f"{name}: {mine}, but {others}." if uses[0] else f"No {habit.name} here, but {others}."
    yield _Finding(
        EvidenceRow(f"{name} per 100 words", *rates.round(1).tolist()), errors, statement, habit.quoted
    )


def evidence_for(analysis: Analysis, comparison: StretchPair) -> HabitEvidence:
    name = comparison.there_name
    here, there = _Side(analysis, comparison.here, "here"), _Side(analysis, comparison.there, name)
    habits = MARKS if NotEnglishProse() in analysis.notes else HABITS
    letters = _length("word", "letter", here.word_lengths, there.word_lengths, name)
    findings = [
        _length("sentence", "word", here.sentence_lengths, there.sentence_lengths, name),
        # In English, the long words say the same, with examples.
        letters._replace(errors=0) if habits is HABITS else letters,
        *(finding for habit in habits for finding in _rate(habit, here, there)),
    ]
    # What comes with examples from the text goes first, since a reader can check it at a glance.
    notable = sorted(
        (it for it in findings if it.errors >= _NOTABLE), key=lambda it: (not it.has_examples, -it.errors)
    )
    little = telling_words(here.texts, there.texts, english=habits is HABITS)
    by_word = [finding for habit in little for finding in _rate(habit, here, there)]
    said = [found.statement for found in (*by_word, *notable)][:_MOST_SAID] or [
        "No single habit differs clearly."
    ]
    # The subject is compared with the text that leads up to the passage, or else with what follows it.
    before = [index for index in comparison.there if index < comparison.first]
    sides = (
        (before, comparison.here)
        if 2 * len(before) >= min(len(comparison.there), 12)
        else (comparison.here, comparison.there[len(before) :])
    )
    changed = subject_changed(*(analysis.subject_vectors[side] for side in sides))
    return HabitEvidence(
        (*said, _SUBJECT[changed]),
        ("Measure", "Here", name.capitalize()),
        tuple(finding.row for finding in (*findings, *by_word)),
    )
