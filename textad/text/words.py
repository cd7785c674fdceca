"""Words in any script, with character offsets."""

import re
import unicodedata
from itertools import accumulate, pairwise

import regex

Span = tuple[int, int]

# These scripts put no spaces between words, so pairs of letters stand in for them.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_RUN = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\u200c\u200d\u00ad])*"
_WORD = regex.compile(
    rf"{_RUN}(?:['’]{_RUN})*|(?:[{UNSPACED}]\p{{M}}*){{1,2}}|(?=\p{{Extended_Pictographic}}|\p{{RI}})\X",
    regex.VERSION1,
)
_ASCII_WORD = re.compile(r"[A-Za-z0-9]++(?:'[A-Za-z0-9]++)*+")  # twice as fast as with `regex`
_HAN, _KANA = regex.compile(r"\p{Han}+"), regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_HAN_OR_WORD = regex.compile(rf"(\p{{Han}}+)|{_WORD.pattern}", regex.VERSION1)
LINK = re.compile(r"(?:https?://|www\.)[!-~]+", re.IGNORECASE)
_LINK_OR_HANDLE = re.compile(
    rf"{LINK.pattern}|(?:(?<![\w.+-])[\w.+-]+)?@\w+(?:[.-]\w+)*", re.IGNORECASE | re.ASCII
)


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


def _is_chinese(text: str) -> bool:
    return not text.isascii() and bool(_HAN.search(text)) and not _KANA.search(text)


def term_spans(text: str) -> list[Span]:
    """As `word_spans`, but Chinese is split by a dictionary."""
    if not _is_chinese(text):
        return word_spans(text)
    import rjieba

    spans: list[Span] = []
    for match in _HAN_OR_WORD.finditer(text):
        ends = accumulate(map(len, rjieba.cut(match[1])), initial=match.start()) if match[1] else match.span()
        spans += pairwise(ends)
    return spans


def term_words(text: str) -> list[str]:
    """Every word, folded, in the order of `term_spans`."""
    return [fold(text[a:b]) for a, b in term_spans(text)] if _is_chinese(text) else words(text)


def links_and_handles(text: str) -> list[Span]:
    """Where the text has a link, an @handle or an e-mail address."""
    likely = "@" in text or "://" in text or "www." in text.lower()
    return [match.span() for match in _LINK_OR_HANDLE.finditer(text)] if likely else []
