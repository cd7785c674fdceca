"""Words in any script, with character offsets."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

import regex

Span = tuple[int, int]

# These scripts put no spaces between words, so pairs of letters stand in for them.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
_RUN = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\u200c\u200d\u00ad])*"
_WORD = regex.compile(
    rf"{_RUN}(?:['’]{_RUN})*|(?:[{_UNSPACED}]\p{{M}}*){{1,2}}|(?=\p{{Extended_Pictographic}}|\p{{RI}})\X",
    regex.VERSION1,
)
_ASCII_WORD = re.compile(r"[A-Za-z0-9]++(?:'[A-Za-z0-9]++)*+")  # twice as fast as with `regex`


def word_spans(text: str) -> list[Span]:
    """Start and end of every word, number and emoji."""
    matches = _ASCII_WORD.finditer(text) if text.isascii() else _WORD.finditer(text)
    return [match.span() for match in matches]


def fold(word: str) -> str:
    """The form under which a word is counted and looked up."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word).lower().replace("’", "'").replace("\u00ad", "")


def words(text: str) -> list[str]:
    """Every word, folded, in the order of `word_spans`."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [fold(word) for word in _WORD.findall(text)]


@dataclass(frozen=True)
class Splitting:
    """A way to split words. Saved detectors name theirs, so what a released version does never changes."""

    name: str
    version: int
    words: Callable[[str], list[str]] = field(repr=False)
    spans: Callable[[str], list[Span]] = field(repr=False)


SPLITTING = Splitting("words", 1, words, word_spans)  # what new detectors use
SPLITTINGS = (SPLITTING,)  # all that a saved one may name
