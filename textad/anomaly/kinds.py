"""Rows that are odd in form rather than in subject."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import regex

from textad.text.languages import is_other_language
from textad.text.words import words

ORDINARY, EMPTY, VERY_SHORT = "ordinary", "empty", "very short"
GIBBERISH, BOILERPLATE, OTHER_LANGUAGE = "gibberish", "boilerplate", "other language"
# Runs store a kind as its position here: only append.
KINDS = (ORDINARY, EMPTY, VERY_SHORT, GIBBERISH, BOILERPLATE, OTHER_LANGUAGE)

FEWEST_WORDS = 3
BOILERPLATE_COPIES, BOILERPLATE_SHARE = 5, 0.003
_JUNK_WORD = regex.compile(
    r"^(?=[a-z\d]+$).*?(?:[bcdfgjklmnpqrstvwxz]{6}|^[bcdfghjklmnpqrstvwxz]{4,}$|([a-z])\1{3}|([a-z]{2,3})\2{3}"
    r"|(?:[a-z]+\d+){2}[a-z]|.{35}|asdf|sdfg|qwer|zxcv|hjkl|uiop|lkj|q[jwxz]|[jxz]q)"
)
_MISDECODED = regex.compile(r"\ufffd|[ÃÂÐÑ][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹Œ]")


@lru_cache(maxsize=100_000)
def _is_junk(word: str) -> bool:
    return len(word) > 3 and bool(_JUNK_WORD.match(word))


def is_gibberish(text: str) -> bool:
    opening = text[:400]
    lettered = [word for word in words(opening) if not word.isdecimal()]
    junk = sum(len(word) for word in lettered if _is_junk(word))
    return 2 * junk > sum(map(len, lettered)) or 5 * len(_MISDECODED.findall(opening)) > len(opening)


def _kind(text: str, word_count: int, repeated: bool, language: str) -> str:
    if not word_count:
        return GIBBERISH if text.strip() else EMPTY
    if is_gibberish(text):
        return GIBBERISH
    if word_count < FEWEST_WORDS:
        return VERY_SHORT
    if repeated:
        return BOILERPLATE
    return OTHER_LANGUAGE if is_other_language(text, language) else ORDINARY


def kinds_of(
    texts: Sequence[str], word_counts: np.ndarray, repeated: np.ndarray, language: str
) -> np.ndarray:
    """Each text's position in KINDS."""
    rows = zip(texts, word_counts.tolist(), repeated.tolist(), strict=True)
    return np.array([KINDS.index(_kind(*row, language)) for row in rows], np.int8)


def is_boilerplate(copies: np.ndarray, rows: int) -> np.ndarray:
    return copies >= max(BOILERPLATE_COPIES, BOILERPLATE_SHARE * rows)
