"""A document as numbered words, in which look-alike letters and invisible characters make no difference."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
import regex

from textad.text.words import UNSPACED, Span, word_spans

RUN = 4  # words in a row that start a match; rewording every fifth word still leaves some
_FILLERS = str.maketrans(dict.fromkeys("\u115f\u1160\u3164\uffa0", " "))  # letters that show as a space
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_ALIKE = str.maketrans("i10", "llo", "'’")
_UNSPACED_LETTER = regex.compile(rf"[{UNSPACED}]\p{{M}}*")
_UNSPACED_RUN = regex.compile(rf"(?:{_UNSPACED_LETTER.pattern})+")
_EAST_ASIAN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]")


@cache
def _plain(character: str) -> str:
    from confusable_homoglyphs.confusables import confusables_data

    twins = (twin["c"] for twin in confusables_data.get(character, ()))
    plain = next((twin for twin in twins if twin.isascii() and twin.isalnum()), character)
    return "" if unicodedata.combining(character) else plain


@lru_cache(maxsize=200_000)
def _number(word: str) -> int:
    letters = (one if one.isascii() else _plain(one) for one in unicodedata.normalize("NFKD", word))
    return crc32("".join(letters).casefold().translate(_ALIKE).encode(errors="replace"))


def _pieces(run: regex.Match[str]) -> Iterator[Span]:
    """Cuts a run of a script without spaces into pieces about as long as its words.

    Two neighbouring letters decide whether there is a cut between them, so an edit moves no cut further on.
    """
    letters = list(_UNSPACED_LETTER.finditer(run.string, *run.span()))
    length = 2 if _EAST_ASIAN.match(run[0]) else 3
    cuts = [
        after.start() for one, after in pairwise(letters) if _number(one[0] + after[0]) % 1009 % length == 0
    ]
    return pairwise([run.start(), *cuts, run.end()])


def _word_spans(text: str) -> list[Span]:
    runs = [] if text.isascii() else list(_UNSPACED_RUN.finditer(text))
    if not runs:
        return word_spans(text)
    spaced = word_spans(_UNSPACED_RUN.sub(lambda run: " " * len(run[0]), text))
    return sorted(spaced + [piece for run in runs for piece in _pieces(run)])


@dataclass(frozen=True)
class Tokens:
    words: np.ndarray
    spans: np.ndarray  # (words, 2), in the document's text

    @classmethod
    def of(cls, text: str) -> "Tokens":
        text = text.translate(_FILLERS)
        hidden = [] if text.isascii() else [match.start() for match in _INVISIBLE.finditer(text)]
        visible = _INVISIBLE.sub("", text) if hidden else text
        found = _word_spans(visible)
        spans = np.array(found, np.int64).reshape(-1, 2)
        # Each hidden character before a place moves it on by one.
        spans += np.searchsorted(np.array(hidden) - np.arange(len(hidden)), spans - (0, 1), "right")
        return cls(np.array([_number(visible[start:end]) for start, end in found], np.uint64), spans)

    def __len__(self) -> int:
        return len(self.words)

    def without(self, unwanted: np.ndarray) -> "Tokens":
        return Tokens(self.words[~unwanted], self.spans[~unwanted])

    def within(self, spans: Sequence[Span]) -> np.ndarray:
        inside = np.zeros(len(self), bool)
        for first, stop in np.searchsorted(self.spans[:, 0], np.array(spans).reshape(-1, 2)):
            inside[first:stop] = True
        return inside

    def span(self, first: int, stop: int) -> Span:
        return int(self.spans[first, 0]), int(self.spans[stop - 1, 1])

    def runs(self) -> np.ndarray:
        """A hash of the RUN words that start at each word."""
        hashes = np.zeros(max(len(self) - RUN + 1, 0), np.uint64)
        for step in range(RUN):
            hashes = (hashes + self.words[step : step + len(hashes)]) * np.uint64(0x9E3779B97F4A7C15)
            hashes ^= hashes >> np.uint64(29)
        return hashes
