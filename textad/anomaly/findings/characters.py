"""Measures of how texts are typed, taken on all their characters at once."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from textad.text.words import LINK

OPENING_CHARACTERS = 1000
PRIOR_CHARACTERS = 10  # added to each share's denominator: "OK" is not all capitals
LAST_LATIN, VIETNAMESE = 0x2FF, 0x1E
SPELLING_COLUMNS, TYPING_COLUMNS = 2**13, 2**11
# What each class of character is written as in a text's shape. Punctuation and line breaks stay themselves.
SMALL, CAPITAL, UNCASED, DIGIT, SYMBOL, SPACE = map(ord, "aAx0$ ")


def _shape_of(point: int) -> int:
    category = unicodedata.category(chr(point))
    if category[0] in "LM":
        return {"Ll": SMALL, "Lu": CAPITAL}.get(category, UNCASED)
    if category[0] == "N":
        return DIGIT
    return SPACE if category[0] == "Z" else SYMBOL if category in ("So", "Sc") else point


def _runs(points: np.ndarray, owners: np.ndarray, length: int, shape: tuple[int, int]) -> csr_array:
    """How often each text has each run of `length` points, hashed."""
    texts, width = shape
    count = max(len(points) - length + 1, 0)
    hashed = np.zeros(count, np.uint32)
    for step in range(length):
        hashed = (hashed + points[step : step + count]) * np.uint32(2654435761)
        hashed ^= hashed >> 15
    whole = owners[:count] == owners[length - 1 :]
    keys, counts = np.unique((owners[:count] * width + hashed % width)[whole], return_counts=True)
    starts = np.searchsorted(keys, np.arange(texts + 1) * width).astype(np.int32)
    return csr_array((counts.astype(np.float32), (keys % width).astype(np.int32), starts), shape=shape)


@dataclass(frozen=True)
class Measure:
    """Of a text's form. It is compared on a scale on which its noise is about even."""

    name: str
    logarithmic: bool  # or else by its square root
    least_spread: float  # on that scale, so that a rare mark isn't far out merely for being rare
    more: str
    shown: str  # a format for its value; none for a measure that would tell a reader nothing

    def worded(self, value: float) -> str:
        words = self.shown.format(value)
        return {"1 links": "1 link", "1 characters": "1 character", "1 digits in a row": "1 digit"}.get(
            words, words
        )


MEASURES = (
    Measure("length", True, 0.2, "", "{:,.0f} characters"),
    Measure("digits", False, 0.07, "many digits", "{:.0%} digits"),
    Measure("number", True, 0.35, "long numbers", "{:.0f} digits in a row"),
    Measure("capitals", False, 0.06, "many capitals", "{:.0%} capitals"),
    Measure("symbols", False, 0.04, "symbols or emoji", "{:.1%} symbols"),
    Measure("marks", False, 0.03, "much punctuation", "{:.0%} punctuation"),
    Measure("words", True, 0.04, "long words", ""),
    Measure("links", True, 0.2, "links", "{:.0f} links"),
    Measure("script", False, 0.1, "non-Latin letters", "{:.0%} non-Latin letters"),
)
LEAST_SPREADS = np.array([measure.least_spread for measure in MEASURES])


def scaled(form: np.ndarray) -> np.ndarray:
    return np.where([measure.logarithmic for measure in MEASURES], np.log1p(form), np.sqrt(form))


@dataclass(frozen=True)
class Traits:
    form: np.ndarray  # (texts, MEASURES)
    spelling: csr_array
    typing: csr_array

    @classmethod
    def joined(cls, parts: Sequence["Traits"]) -> "Traits":
        return cls(
            np.concatenate([part.form for part in parts]),
            vstack([part.spelling for part in parts], format="csr"),
            vstack([part.typing for part in parts], format="csr"),
        )

    @cached_property
    def scaled_form(self) -> np.ndarray:
        return scaled(self.form)


@dataclass(frozen=True)
class Characters:
    """The openings of some hundred texts, end to end, each between two spaces."""

    points: np.ndarray
    owners: np.ndarray
    whole: Sequence[str]

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Characters":
        padded = [f" {text.strip()[:OPENING_CHARACTERS]} " for text in texts]
        points = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), "<u4")
        owners = np.repeat(np.arange(len(padded), dtype=np.uint32), [len(text) for text in padded])
        return cls(points, owners, texts)

    @property
    def texts(self) -> int:
        return len(self.whole)

    @cached_property
    def shapes(self) -> np.ndarray:
        used = np.flatnonzero(np.bincount(self.points))
        table = np.zeros(used[-1] + 1, np.uint32)
        table[used] = [_shape_of(point) for point in used.tolist()]
        return table[self.points]

    def count(self, chosen: np.ndarray) -> np.ndarray:
        return np.bincount(self.owners[chosen], minlength=self.texts)

    def longest_run(self, chosen: np.ndarray) -> np.ndarray:
        """No run crosses from one text to the next, as long as spaces aren't chosen."""
        edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
        longest = np.zeros(self.texts, np.int64)
        np.maximum.at(longest, self.owners[edges[::2]], edges[1::2] - edges[::2])
        return longest

    def spelling(self) -> csr_array:
        """Runs of three characters as typed, all digits alike."""
        points = np.where(self.shapes == DIGIT, np.uint32(DIGIT), self.points)
        return _runs(points, self.owners, 3, (self.texts, SPELLING_COLUMNS))

    def typing(self) -> csr_array:
        """Runs of shapes, in which no subject shows: "Call 0800!" is "Aa 0000!"."""
        shapes = self.shapes
        kept = ~(((shapes == SMALL) | (shapes == UNCASED)) & (shapes == np.roll(shapes, 1)))
        return _runs(shapes[kept], self.owners[kept], 3, (self.texts, TYPING_COLUMNS))

    def form(self) -> np.ndarray:
        shapes, points = self.shapes, self.points
        lettered = (shapes == SMALL) | (shapes == CAPITAL) | (shapes == UNCASED)
        letters, digits, symbols = (
            self.count(lettered),
            self.count(shapes == DIGIT),
            self.count(shapes == SYMBOL),
        )
        visible = self.count((shapes != SPACE) & (points > SPACE))
        spaced = lettered & (shapes != UNCASED)
        measured = {
            "length": [len(text) for text in self.whole],
            "digits": digits / (visible + PRIOR_CHARACTERS),
            "number": self.longest_run(shapes == DIGIT),
            "capitals": self.count(shapes == CAPITAL) / (letters + PRIOR_CHARACTERS),
            "symbols": symbols / (visible + PRIOR_CHARACTERS),
            "marks": (visible - letters - digits - symbols) / (visible + PRIOR_CHARACTERS),
            # Three words of four letters are added, for the same reason.
            "words": (self.count(spaced) + 12) / (self.count(spaced & ~np.roll(spaced, 1)) + 3),
            "links": [len(LINK.findall(text[: 5 * OPENING_CHARACTERS])) for text in self.whole],
            "script": self.count(lettered & (points > LAST_LATIN) & (points >> 8 != VIETNAMESE))
            / (letters + 1e-9),
        }
        return np.column_stack([np.asarray(measured[measure.name], float) for measure in MEASURES])

    def traits(self) -> Traits:
        return Traits(self.form(), self.spelling(), self.typing())
