"""Habits that a reader can point at: slips, contractions, pronouns, punctuation. The evidence quotes them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import regex

from textad.breach.features.base import FeatureRows, StyleFeature
from textad.breach.spelling import AMERICAN, BRITISH, commonness, is_slip
from textad.progress import Progress
from textad.text.words import words

_PLAIN_WORD = regex.compile(r"(?<![\w'@/-])[a-z]+(?![\w'@/-])")


class Habit(NamedTuple):
    name: str  # a plural, as in "no commas here"
    find: Callable[[str], list[str]]  # its uses in a levelled sentence, as written
    quoted: bool = True  # a use says more than the name does


def _matches(pattern: str) -> Callable[[str], list[str]]:
    return regex.compile(pattern).findall


def _any_of(alternatives: str) -> Callable[[str], list[str]]:
    return _matches(rf"(?i)\b(?:{alternatives})\b(?!')")


def spelling_slips(sentence: str) -> list[str]:
    return [word for word in _PLAIN_WORD.findall(sentence) if is_slip(word)]


MARKS = tuple(
    Habit(name, _matches(regex.escape(mark)), quoted=False)
    for name, mark in {
        "commas": ", ",
        "semicolons": ";",
        "colons": ": ",
        "dashes": " - ",
        "brackets": "(",
        "question marks": "?",
        "exclamation marks": "!",
    }.items()
)
# All but the marks hold for English only.
HABITS = (
    Habit("spelling slips", spelling_slips),
    Habit(
        "missing apostrophes",
        _any_of(
            "(?:do|does|did|is|are|was|were|ca|wo|would|could|should|have|has)nt|thats|theres|im|ive|youre|theyre"
        ),
    ),
    Habit(
        "missing capitals",
        _matches(r"^[a-z]+\b(?: \w+)?|(?<=[a-z]{4}[.?!] )[a-z]+(?: \w+)?|(?<= )i(?:'\w+)? \w+"),
    ),
    Habit(
        "slips of spacing",
        _matches(r"\b\p{L}+ [,.?!;](?![.\d])|\b\p{L}{2,}(?:,\p{L}+|[.?!]\p{Lu}\p{Ll}*)"),
    ),
    Habit(
        "slips of grammar",
        _matches(
            r"\b(?:a (?!one|eu)[aeio][a-z]{2,}|an [bcdfgj-np-tvwyz][a-z]{2,}|(?:[Hh]e|[Ss]he) (?:don't|dont)"
            r"|(?:[Tt]hey|[Ww]e|[Yy]ou) (?:was|has|doesn't)|(?:could|should|would) of|[Tt]heir (?:is|are)"
            r"|there own|your (?:a|not|going)|(?:more|less|better|rather) then|more (?:better|easier|safer)"
            r"|[Ii]ts (?:a|an|not|the)|to (?:much|many)|it's own|the the|alot)\b"
        ),
    ),
    Habit("contractions", _any_of(r"\w+(?:n't|'re|'ve|'ll|'d|'m)|(?:it|that|there|here|what|let|he|she)'s")),
    Habit("uses of “I”, “me” or “my”", _matches(r"\b(?:I|[Mm]e|[Mm]y)\b"), quoted=False),
    Habit("uses of “you” or “your”", _matches(r"\b[Yy]our?\b"), quoted=False),
    Habit("uses of “we”, “us” or “our”", _matches(r"\b(?:[Ww]e|us|[Oo]ur)\b"), quoted=False),
    Habit(
        "formal linking words",
        _any_of(
            "additionally|furthermore|moreover|consequently|ultimately|overall|therefore|thus|hence|however"
            "|nevertheless|nonetheless|in addition|as a result|such as"
        ),
    ),
    Habit("sentences that open with “And”, “But” or “So”", _matches(r"^(?:And|But|So)\b"), quoted=False),
    Habit("long words", _matches(r"\b[a-z]{10,}\b")),
    Habit("hyphenated words", _matches(r"\b\p{L}+(?:-\p{L}+)+")),
    Habit("British spellings", _any_of(BRITISH)),
    Habit("American spellings", _any_of(AMERICAN)),
    *MARKS,
)


def _row(sentence: str) -> list[float]:
    folded = words(sentence) or [""]
    rarities = [-np.log(count) for count in map(commonness, folded) if count] or [-12.0]
    # The root keeps one word misspelt five times from counting as five slips.
    rates = [len(habit.find(sentence)) ** 0.5 / len(folded) for habit in HABITS]
    return [*rates, np.log(len(folded)), min(sum(map(len, folded)) / len(folded), 10), np.mean(rarities)]


def _measure(sentences: Sequence[str], progress: Progress) -> FeatureRows:
    return FeatureRows(np.array([_row(sentence) for sentence in sentences], np.float32))


HABIT_RATES = StyleFeature("habits", 1, _measure, whitening=None)
