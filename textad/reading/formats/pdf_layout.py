"""Join a PDF's lines into paragraphs, across columns and pages, and rejoin hyphenated words."""

import re
from collections import Counter
from itertools import groupby, pairwise, zip_longest

from textad.reading.block_quotations import Role
from textad.reading.document import DocumentBuilder
from textad.reading.formats.pdf_hyphens import WORD, Hyphens
from textad.reading.formats.pdf_lines import Line
from textad.reading.tables.cell_kinds import UNSPACED_SCRIPTS

SENTENCE_END = re.compile(r"""[.!?:。！？…؟]["'”’»)\]]*\d{0,3}$""")
LIST_MARK = re.compile(r"[•◦▪●‣\uf0b7]")
LIST_ITEM = re.compile(rf"{LIST_MARK.pattern}|([-–*o]|\(?\w{{1,2}}[.)]) ")
NOTE_MARK = re.compile(r"\d{1,3}(?![\d,])|[*†‡§¹²³⁴-⁹]")
NEARBY_LINES = 12
LONGEST_PAGE = 200  # lines
DEEPEST_INDENT = 110  # points


def write_pages(pages: list[list[Line]], builder: DocumentBuilder) -> None:
    layout = _Layout([line for page in pages for line in page])
    pages, footnotes = _without_footnotes(pages, layout.height)
    layout = _Layout([line for page in pages for line in page]) if footnotes else layout
    index, indents, waiting = 0, list[float](), list[Line]()
    for page in pages:
        builder.start_page()
        for line in page:
            index += 1
            indents.append(_indent(line, page))
            waiting += footnotes.get(id(line), ())
            if index < len(layout.lines) and not layout.ends_paragraph(index - 1, line is page[-1]):
                builder.write(layout.continued(line.text, layout.lines[index].text).replace("\xad", ""))
                continue
            builder.write(line.text.replace("\xad", ""))
            is_block = not LIST_ITEM.match(layout.lines[index - len(indents)].text)
            builder.end_paragraph(layout.role(line), _block_indent(indents) if is_block else None)
            for note, after in zip_longest(waiting, waiting[1:]):
                if after and not NOTE_MARK.match(after.text):
                    builder.write(layout.continued(note.text, after.text))
                else:
                    builder.write(note.text)
                    builder.end_paragraph()
            indents, waiting = [], []


def _without_footnotes(
    pages: list[list[Line]], height: float
) -> tuple[list[list[Line]], dict[int, list[Line]]]:
    """Takes out the footnotes that interrupt a sentence. They are listed by the id of the line before them."""
    kept, footnotes = [], {}
    for page in pages:
        body: list[Line] = []
        for small, group in groupby(page, lambda line: line.height < 0.93 * height):
            run = list(group)
            if small and body and NOTE_MARK.match(run[0].text) and not SENTENCE_END.search(body[-1].text):
                below = (line for line in page if line.bottom < run[-1].bottom and _overlap(line, run[-1]))
                if body[-1].height < 1.07 * height and all(line.height < 0.93 * height for line in below):
                    footnotes[id(body[-1])] = run
                    continue
            body += run
        kept.append(body)
    return kept, footnotes


def _overlap(line: Line, other: Line) -> bool:
    return other.left < line.right and line.left < other.right


def _indent(line: Line, page: list[Line]) -> float:
    """From the margin of its column, which two lines must share."""
    lefts = sorted(other.left for other in page[:LONGEST_PAGE] if _overlap(line, other))
    return line.left - next((left for left, second in pairwise(lefts) if second - left < 1), line.left)


def _block_indent(indents: list[float]) -> float | None:
    """None for a single line, and for lines that hang, are centred or are in another column."""
    first, *others = indents
    if not others or max(others) - min(others) > 4 or first < others[0] - 4 or others[0] > DEEPEST_INDENT:
        return None
    return others[0]


class _Layout:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.hyphens = Hyphens([line.text for line in lines])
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
        # After a block quotation, the next line goes back to the margin, or the one after it does.
        in_block = same_column and index > 0 and abs(self.lines[index - 1].left - line.left) < 1
        back = after if after.left < line.left - 1 or SENTENCE_END.search(after.text) else below
        return short or indented or (in_block and 0.7 * line.height < line.left - back.left < 6 * line.height)

    def continued(self, line: str, after: str) -> str:
        """The line, ending as it must for the next one to follow it."""
        if line.endswith(("\xad", "—", "/")) and not line[-2:-1].isspace():
            return line
        if line.endswith("-") and line[-2:-1].isalnum():
            end = WORD.match(after)
            if end and end[0] in ("and", "or", "und", "oder"):
                return f"{line} "
            return line[:-1] if self.hyphens.splits_word(line, after) else line
        unspaced = UNSPACED_SCRIPTS.search(line[-2:]) and UNSPACED_SCRIPTS.match(after)
        return line if unspaced else f"{line} "
