"""Paragraphs, with character offsets, whether blank lines or single line breaks divide them."""

from itertools import pairwise

import regex

from textad.text.words import Span

_BREAKS = r"\r\n\v\f\x85\u2028\u2029"
_LINE = regex.compile(rf"[^{_BREAKS}]+")
_ONE_BREAK = regex.compile(r"[^\S\r\n\u2029]*(?:\r\n|\r|\n)?[^\S\r\n\u2029]*")
LIST_ITEM = regex.compile(r"(?:[-*•‣◦]|\d{1,3}[.)]|\[\d{1,3}\])\s")
_FINISHED = regex.compile(r"[\p{Sentence_Terminal}:][\p{Pe}\p{Pf}\"']*$")
_WRAP_WIDTHS = range(30, 141)
# Proportional type fills a line with a varying number of characters.
_FULL_LINE = 0.85


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without its outer white space; empty if that is all it holds."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def _wrap_width(lines: list[Span]) -> int | None:
    lengths = sorted(end - start for start, end in lines)
    width = lengths[int(len(lengths) * 0.9)]
    return width if width in _WRAP_WIDTHS else None


def _runs_on(line: str, following: str, width: int | None) -> bool:
    finished = _FINISHED.search(line[-8:])
    if LIST_ITEM.match(following) and (finished or not following[0].isdigit() or LIST_ITEM.match(line)):
        return False
    if following[0].islower() and not finished:
        return True
    next_word = following.split(maxsplit=1)[0]
    return width is not None and len(line) + 1 + len(next_word) > width * (1 if finished else _FULL_LINE)


def paragraph_spans(text: str) -> list[Span]:
    """Start and end of every paragraph. Lines broken only to fit a margin stay together."""
    lines = [trimmed(text, *match.span()) for match in _LINE.finditer(text)]
    lines = [(start, end) for start, end in lines if start < end]
    if not lines:
        return []
    width = _wrap_width(lines)
    paragraphs = [lines[0]]
    for (start, end), (next_start, next_end) in pairwise(lines):
        adjacent = _ONE_BREAK.fullmatch(text[end:next_start])
        if adjacent and _runs_on(text[start:end], text[next_start:next_end], width):
            paragraphs[-1] = (paragraphs[-1][0], next_end)
        else:
            paragraphs.append((next_start, next_end))
    return paragraphs
