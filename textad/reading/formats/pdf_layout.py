"""Join a PDF's lines into paragraphs, across columns and pages, and rejoin hyphenated words."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from textad.reading.document import DocumentBuilder, Role
from textad.reading.tables.cell_kinds import UNSPACED_SCRIPTS

SENTENCE_END = re.compile(r"""[.!?:。！？…]["'”’»)\]]*\d{0,3}$""")
LIST_MARK = re.compile(r"[•◦▪●‣\uf0b7]")
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
LAST_WORD = re.compile(r"([^\W\d_]+(?:-[^\W\d_]+)*)-$")
KEEP_HYPHEN_AFTER = frozenset({"self", "well", "half", "twenty", "thirty", "forty", "fifty", "sixty"})
NEARBY_LINES = 12


@dataclass(frozen=True)
class Line:
    """Positions are in points, from the bottom left of the page."""

    text: str
    left: float
    right: float
    bottom: float
    height: float


def write_pages(pages: list[list[Line]], builder: DocumentBuilder) -> None:
    lines = [line for page in pages for line in page]
    layout = _Layout(lines)
    index = 0
    for page in pages:
        builder.start_page()
        for place, line in enumerate(page):
            index += 1
            if index == len(lines) or layout.ends_paragraph(index - 1, ends_page=place == len(page) - 1):
                builder.write(line.text.replace("\xad", ""))
                builder.end_paragraph(layout.role(line))
            else:
                builder.write(layout.continued(line.text, lines[index].text).replace("\xad", ""))


class _Layout:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.words = Counter(word.lower() for line in lines for word in WORD.findall(line.text))
        heights: Counter[float] = Counter()
        for line in lines:
            heights[round(line.height, 1)] += len(line.text)
        self.height = max(heights, key=heights.__getitem__)
        # Measured inside sentences, since in a list of one-line paragraphs every step is a paragraph's.
        steps = Counter(
            round((line.bottom - below.bottom) / line.height, 1)
            for line, below in pairwise(lines)
            if 0.5 < (line.bottom - below.bottom) / line.height < 3 and not SENTENCE_END.search(line.text)
        )
        self.spacing = max(steps, key=steps.__getitem__, default=1.2)

    def role(self, line: Line) -> Role:
        return "heading" if line.height > 1.12 * self.height and len(line.text) < 120 else "body"

    def ends_paragraph(self, index: int, ends_page: bool) -> bool:
        line, after = self.lines[index], self.lines[index + 1]
        if LIST_MARK.match(after.text):
            return True
        ended = bool(SENTENCE_END.search(line.text))
        resized = abs(line.height - after.height) > 0.1 * max(line.height, after.height)
        if not ended and after.text[0].islower():
            return False
        step = (line.bottom - after.bottom) / line.height
        if abs(step) < 0.5 and not ends_page:
            return False
        same_column = not ends_page and step > 0
        if resized or (same_column and step > self.spacing * 1.2 + 0.05):
            return True
        nearby = self.lines[max(0, index - NEARBY_LINES) : index + NEARBY_LINES]
        margin = max(other.right for other in nearby if other.left <= line.right)
        first_word = (after.right - after.left) * (len(after.text.split()[0]) + 1) / len(after.text)
        # The next word would have fitted, with room to spare for ragged text.
        short = line.right + min(first_word, 10 * line.height) + 3 * line.height < margin
        if not ended:
            # A heading or list item. At the foot of a page, a short line may just have been cut there.
            return short and same_column and line.right - line.left < 0.6 * (margin - line.left)
        below = self.lines[min(index + 2, len(self.lines) - 1)]
        indented = (
            0.7 * line.height < after.left - (line.left if same_column else below.left) < 6 * line.height
        )
        return short or indented

    def continued(self, line: str, after: str) -> str:
        """The line, ending as it must for the next one to follow it."""
        if line.endswith(("\xad", "—", "/")) and not line[-2:-1].isspace():
            return line
        if line.endswith("-") and line[-2:-1].isalnum():
            start, end = LAST_WORD.search(line[-60:]), WORD.match(after)
            if end and end[0] in ("and", "or", "und", "oder"):
                return f"{line} "
            return line[:-1] if start and end and self._is_split_word(start[1], end[0]) else line
        unspaced = UNSPACED_SCRIPTS.search(line[-2:]) and UNSPACED_SCRIPTS.match(after)
        return line if unspaced else f"{line} "

    def _is_split_word(self, start: str, end: str) -> bool:
        """Go by how the document spells the word elsewhere."""
        whole, hyphenated = self.words[(start + end).lower()], self.words[f"{start}-{end}".lower()]
        if whole or hyphenated:
            return whole >= hyphenated
        if end[0].isupper() != start[-1].isupper() or "-" in start + end:
            return False
        return start.lower() not in KEEP_HYPHEN_AFTER
