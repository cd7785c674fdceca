"""A PDF page's lines and words, with their places as if the page were upright and read from the left."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from statistics import mode
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import pypdfium2 as pdfium

# PDFium puts one of these in place of a hyphen at the end of a line, and leaves out the line break.
HYPHEN_MARKS = "\x02\ufffe"
LINE = re.compile(f"[^\\s{HYPHEN_MARKS}][^\r\n{HYPHEN_MARKS}]*[{HYPHEN_MARKS}]?")
PLAIN_FORMS = str.maketrans(
    dict.fromkeys(HYPHEN_MARKS, "-")
    | {
        chr(code): unicodedata.normalize("NFKC", chr(code))
        for code in (*range(0xFB00, 0xFDFC), *range(0xFE70, 0xFEFD))
    }
)
ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303",
        strict=True,
    )
)
ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
FROM_RIGHT = re.compile(f"[{RIGHT_TO_LEFT}]")
LATIN = f"[^\\W\\d_{RIGHT_TO_LEFT}]"
# The stretches of a line that run against it: other words and numbers among Hebrew or Arabic, and the reverse.
AMONG_RIGHT = re.compile(rf"\d*+{LATIN}(?:[^{RIGHT_TO_LEFT}]*{LATIN})?\d*|\d+(?:[.,:/]\d+)*")
AMONG_LEFT = re.compile(rf"[{RIGHT_TO_LEFT}](?:[\W{RIGHT_TO_LEFT}]*[{RIGHT_TO_LEFT}])?")
SPACE_PER_HEIGHT = 0.1
Box = tuple[float, float, float, float]  # left, bottom, right, top


class Word(NamedTuple):
    text: str  # with the space after it
    left: float
    right: float


@dataclass(frozen=True)
class Line:
    """Positions are in points, from the bottom left of the page."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    words: tuple[Word, ...]

    def with_words(self, words: Sequence[Word]) -> Line:
        text = "".join(word.text for word in words).rstrip()
        left, right = min(word.left for word in words), max(word.right for word in words)
        return replace(self, text=text, left=left, right=right, words=tuple(words))


def page_lines(page: pdfium.PdfPage, count_characters: Callable[[int], None]) -> list[Line]:
    with closing(page.get_textpage()) as glyphs:
        count_characters(glyphs.count_chars())
        quarters = _quarter_turns(glyphs)
        if page.get_rotation() == (upright := -quarters % 4 * 90):
            return _lines(glyphs, quarters)
    # PDFium finds the lines of a page as it is shown.
    page.set_rotation(upright)
    with closing(page.get_textpage()) as glyphs:
        return _lines(glyphs, quarters)


def _quarter_turns(page: pdfium.PdfTextPage) -> int:
    """Clockwise, of most of the text."""
    from pypdfium2.raw import FPDFText_GetCharAngle, FPDFText_IsGenerated

    drawn = (at for at in range(0, page.count_chars(), 5) if not FPDFText_IsGenerated(page.raw, at))
    return mode([round(FPDFText_GetCharAngle(page.raw, at) * 2 / math.pi) % 4 for at in drawn] or [0])


def _lines(page: pdfium.PdfTextPage, quarters: int) -> list[Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    # One call for each character, because the text that PDFium gives whole is not indexed like its boxes.
    codes = (FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    spans = [(match.start(), match.start() + len(match[0].rstrip())) for match in LINE.finditer(text)]
    mirrored = _reads_from_right(text)

    def box(index: int) -> Box:
        left, bottom, right, top = page.get_charbox(index, loose=True)
        for _ in range(quarters):
            left, bottom, right, top = -top, left, -bottom, right
        return (-right, bottom, -left, top) if mirrored else (left, bottom, right, top)

    return [_line(text[start:end], range(start, end), box, mirrored) for start, end in spans]


def _reads_from_right(text: str) -> bool:
    return 2 * len(FROM_RIGHT.findall(text)) > sum(map(str.isalpha, text))


def _line(text: str, places: Sequence[int], box: Callable[[int], Box], mirrored: bool) -> Line:
    sampled = (box(places[at]) for at in range(0, len(text), len(text) // 7 + 1) if text[at] != " ")
    heights = sorted((top - bottom, bottom) for _, bottom, _, top in sampled)
    height, bottom = heights[len(heights) // 2]
    if FROM_RIGHT.search(text):
        # The boxes of joined letters may be only as high as their ink.
        height, bottom = max((top - bottom, bottom) for _, bottom, _, top in map(box, places))
        text, places = _in_logical_order(text, places, box, mirrored)
    if ACCENT.search(text):
        text, places = _with_accents(text, places, box)
    words = []
    for match in re.finditer(r"(\S+)\s*", text):
        first, last = box(places[match.start()]), box(places[match.end(1) - 1])
        word = match[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(PLAIN_FORMS)
        words.append(Word(word, min(first[0], last[0]), max(first[2], last[2])))
    return Line("", 0, 0, bottom, max(height, 1), ()).with_words(words)


def _with_accents(text: str, places: Sequence[int], box: Callable[[int], Box]) -> tuple[str, list[int]]:
    """TeX draws an accent as a glyph of its own, over the letter that it stores before or after it."""
    letters = list(text)
    for match in ACCENT.finditer(text):
        at = match.start()
        middle = sum(box(places[at])[::2]) / 2
        for near in (at + 1, at - 1, at + 2, at - 2):
            if (
                0 <= near < len(text)
                and text[near].isalpha()
                and box(places[near])[0] < middle < box(places[near])[2]
            ):
                letters[near] = unicodedata.normalize(
                    "NFC", letters[near].replace("ı", "i") + ACCENTS[match[0]]
                )
                letters[at] = ""
                break
    return "".join(letters), [place for place, letter in zip(places, letters, strict=True) for _ in letter]


def _in_logical_order(
    text: str, places: Sequence[int], box: Callable[[int], Box], mirrored: bool
) -> tuple[str, list[int]]:
    """PDFium turns some Hebrew and Arabic words round and not others, so the glyphs' places decide."""
    from_right = _reads_from_right(text)
    letters = [
        (box(place), letter, place) for letter, place in zip(text, places, strict=True) if letter != " "
    ]
    # Letters that share a glyph share a box. In Arabic that is nearly always lam and alef.
    letters.sort(
        key=lambda one: ((one[0][0] + one[0][2]) * (1 if from_right == mirrored else -1), one[1] != "ل")
    )
    glyphs: list[list[tuple[str, int]]] = []
    last: Box | None = None
    # PDFium's spaces are between the right words, but their own boxes may be anywhere.
    outer = {places[at] for word in re.finditer(r"\S+", text) for at in (word.start(), word.end() - 1)}
    outer_boxes = {own for own, _, place in letters if place in outer}
    for own, letter, place in letters:
        if last and (own == last or unicodedata.combining(letter)):
            glyphs[-1].append((letter, place))
            continue
        gap = max(own[0] - last[2], last[0] - own[2]) / max(own[3] - own[1], 1) if last else 0
        if gap > SPACE_PER_HEIGHT * (1 if {own, last} <= outer_boxes else 2):
            glyphs.append([(" ", place)])
        glyphs.append([(letter, place)])
        last = own
    for match in (AMONG_RIGHT if from_right else AMONG_LEFT).finditer(
        "".join(glyph[0][0] for glyph in glyphs)
    ):
        glyphs[slice(*match.span())] = reversed(glyphs[slice(*match.span())])
    line = "".join(letter for glyph in glyphs for letter, _ in glyph)
    # Brackets may have been mirrored or not.
    line = re.sub(r"(?<!\S)\)(?=\w)", "(", re.sub(r"(?<=\S)\((?!\w)", ")", line))
    return line, [place for glyph in glyphs for _, place in glyph]
