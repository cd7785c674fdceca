"""Quotations, by their marks or their indent. In doubt the text is the writer's."""

from collections.abc import Iterator, Sequence

import regex

from textad.reading.attribution import is_attributed
from textad.reading.block_quotations import QUOTATION_INDENT, Paragraph, block_quotations
from textad.text.paragraphs import LIST_ITEM
from textad.text.words import UNSPACED, Span, word_spans

# A keyboard may curl one mark of a pair and not the other, so any two of a family can pair.
_FAMILIES = [regex.compile(marks) for marks in ("[\"“”„‟]|''|``", "[«»]", "[「」]", "[『』]")]
_SINGLE = regex.compile(r"(?<![\p{L}\p{N}'])['‘’‚](?!')|(?<!')['‘’](?![\p{L}\p{N}'])")
_BEFORE_OPENING = regex.compile(r"[\s\p{Ps}\p{Pd}\p{Pi}\"'*_：]|\Z")
_AFTER_CLOSING = regex.compile(r"[\s\p{Pe}\p{Pf}\p{Pd}.,;:?!\"'*_⁰¹²³⁴-⁹]|\Z")
_UNSPACED = regex.compile(rf"[{UNSPACED}。，、！？]")
_SENTENCE_BREAK = regex.compile(r"\p{Ll}{2}[.?!]\s+\S")
_STOP = regex.compile(r"[\p{Sentence_Terminal},;:…—\]][\s'’\"”]*\Z")
_STOP_FOLLOWS = regex.compile(r"\s*[\p{Sentence_Terminal},;:(\[⁰¹²³⁴-⁹]|\s*\Z")
_LEADS_IN = regex.compile(r"[:,]\s*\Z")
_LONGEST_INLINE = 1200  # characters; a longer quotation has paragraphs of its own, or says whose it is
_LONGEST_TERM = 3  # words; a term or a name in marks is part of the writer's own sentence
_LINE_START = regex.compile(r"(?<=^|[\r\n])[^\S\r\n]*(?=\S)")
_SPACE_POINTS = QUOTATION_INDENT / 2  # two spaces are an indent
_SHORTEST_PROSE = 60  # characters


def _sides(paragraph: str, start: int, end: int) -> tuple[bool, bool]:
    """Whether a mark can open, and whether it can close.

    The spaces around it tell that better than its shape, which differs between languages.
    """
    before, mark, after = paragraph[max(start - 1, 0) : start], paragraph[start], paragraph[end : end + 1]
    opens = bool(_BEFORE_OPENING.match(before) and after.strip())
    closes = bool(_AFTER_CLOSING.match(after) and before.strip())
    if opens != closes and not _UNSPACED.search(before + after):
        return opens, closes
    if mark in "\"'":
        return True, not _LEADS_IN.search(paragraph[max(start - 3, 0) : start])
    return mark not in "”’»」』", mark not in "„‚«「『`" and (
        mark != "“" or paragraph.rfind("„", 0, start) >= 0
    )


def _is_plausible(paragraph: str, start: int, end: int) -> bool:
    """Two stray marks can enclose anything. A quotation of several sentences ends as they do."""
    inside = paragraph[start + 1 : end - 1].strip()
    if not _SENTENCE_BREAK.search(inside):
        return len(word_spans(inside)) > _LONGEST_TERM or bool(_STOP.search(inside))
    if len(inside) > _LONGEST_INLINE and start and not is_attributed(paragraph, start, end):
        return False
    return bool(_STOP.search(inside[-5:]) or _STOP_FOLLOWS.match(paragraph, end))


def _is_apostrophe(paragraph: str, start: int, at: int) -> bool:
    """Whether one of two single marks may as well be the apostrophe of "'cause", "students'" or "goin'"."""
    several = bool(_SENTENCE_BREAK.search(paragraph, start, at))
    if several and paragraph[start + 1].islower() and not _LEADS_IN.search(paragraph[:start][-5:]):
        return True
    return paragraph.endswith(("s", "in"), 0, at) and (several or not _STOP_FOLLOWS.match(paragraph, at + 1))


def _paired(paragraph: str, family: regex.Pattern[str]) -> tuple[list[Span], int | None]:
    """The quotations in one family of marks, and the mark that is still open at the end."""
    spans, opened = list[Span](), list[int]()
    for mark in family.finditer(paragraph):
        opens, closes = _sides(paragraph, *mark.span())
        if not (opened and closes):
            opened = [*opened[-1:], mark.start()] if opens else opened  # a quotation may hold one other
        elif not (family is _SINGLE and _is_apostrophe(paragraph, opened[-1], mark.start())):
            start = opened.pop()
            # Around another, marks are more often stray, so only a full stop or the like inside them will do.
            doubtful = (
                bool(spans) and spans[-1][0] > start and not _STOP.search(paragraph[: mark.start()][-5:])
            )
            if not doubtful and _is_plausible(paragraph, start, mark.end()):
                spans.append((start, mark.end()))
    return sorted(spans), opened[-1] if opened else None


def _in_marks(text: str, paragraphs: Sequence[Span], family: regex.Pattern[str]) -> Iterator[Span]:
    """A quotation of several paragraphs opens each and closes only the last."""
    unclosed: list[Span] = []
    for start, end in paragraphs:
        paragraph = text[start:end]
        spans, opened = _paired(paragraph, family)
        # Left open in one paragraph by a slip, a mark is seldom followed by a whole paragraph in marks.
        if spans and spans[0][0] == 0 and 2 * spans[0][1] > len(paragraph):
            yield from unclosed
        yield from ((start + first, start + last) for first, last in spans)
        unclosed = [] if opened is None else [*unclosed * (opened == 0), (start + opened, end)]


def marked_quotations(text: str, paragraphs: Sequence[Span]) -> list[Span]:
    """What stands between quotation marks that plausibly pair, or after a ">"."""
    quoted = [span for family in (*_FAMILIES, _SINGLE) for span in _in_marks(text, paragraphs, family)]
    return quoted + [(start, end) for start, end in paragraphs if text[start] == ">"]


def indented_quotations(text: str, paragraphs: Sequence[Span]) -> list[Span]:
    """Block quotations that are set off with spaces or tabs, as in plain text."""
    margins, single_lines, previous_end = [], [], 0
    for start, end in paragraphs:
        indents = [len(indent.expandtabs(4)) for indent in _LINE_START.findall(text, previous_end, end)] or [
            0
        ]
        margins.append(None if LIST_ITEM.match(text, start) else _SPACE_POINTS * min(indents))
        single_lines.append(len(indents) == 1)
        previous_end = end
    # In a paragraph of one line, an indent may be that of its first line only. It is, where that is the habit.
    prose = [at for at, (start, end) in enumerate(paragraphs) if end - start >= _SHORTEST_PROSE]
    if 3 * sum(bool(margins[at]) and single_lines[at] for at in prose) > len(prose):
        usual = [
            at for at, span in enumerate(paragraphs) if single_lines[at] and not is_attributed(text, *span)
        ]
        habit = min((margin for at in usual if (margin := margins[at])), default=0)
        for at in usual:
            margins[at] = 0 if margins[at] == habit else margins[at]
    return block_quotations(
        text, [Paragraph(*span, "body", margin) for span, margin in zip(paragraphs, margins, strict=True)]
    )
