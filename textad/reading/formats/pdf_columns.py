"""What a PDF stores on one line though it doesn't belong together: line numbers, and columns of text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from textad.reading.formats.pdf_lines import Line, Word
from textad.reading.tables.cell_kinds import word_count

FEWEST_ROWS = 4
GUTTERS_TRIED = 4
GUTTER_PER_HEIGHT = 0.6


def _is_prose(lines: Sequence[Line]) -> bool:
    """In a table or a list, lines are short or begin with a capital."""
    running_on = sum(not line.text[0].isupper() for line in lines)
    return 4 * running_on >= len(lines) > 0 and median(word_count(line.text) for line in lines) >= 3


def without_line_numbers(pages: list[list[Line]]) -> list[list[Line]]:
    """Line numbers stand beside all the text, and count up evenly through most of its lines."""
    for end in (0, -1):
        found = [_beside_the_text(page, end) for page in pages]
        numbers = [int(word.text) for page in found for word in page.values()]
        steps = Counter(after - number for number, after in pairwise(numbers))
        step = max((1, 2, 5, 10), key=steps.__getitem__)
        if steps[step] < max(2 if step == 1 else 1, 0.6 * steps.total()):
            continue
        kept = [list(_without(page, words)) for page, words in zip(pages, found, strict=True)]
        lines = [line for page in kept for line in page]
        if 2 * step * len(numbers) >= len(lines) > 0 and (step > 1 or _is_prose(lines)):
            pages = kept
    return pages


def _beside_the_text(page: list[Line], end: int) -> dict[int, Word]:
    """By their line's index, the numbers at that end of a line that lie beyond the page's other words."""

    def reach(word: Word, outer: bool) -> float:
        return (-1, 1)[end] * (word.left if outer == (end == 0) else word.right)

    outermost = {at: line.words[end] for at, line in enumerate(page)}
    numbers = {
        at: word for at, word in outermost.items() if word.text.strip().isdecimal() and len(word.text) < 7
    }
    reaches = sorted(reach(line.words[end], True) for line in _without(page, numbers))
    # A running header may stick out.
    margin = reaches[-1 - len(reaches) // 10] if reaches else float("-inf")
    return {at: word for at, word in numbers.items() if reach(word, False) > margin + page[at].height / 3}


def _without(page: list[Line], numbers: dict[int, Word]) -> Iterator[Line]:
    for at, line in enumerate(page):
        if at not in numbers:
            yield line
        elif words := [word for word in line.words if word is not numbers[at]]:
            yield line.with_words(words)


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Columns of prose that are stored row by row come one after the other. All else stays as stored."""
    starts: Counter[int] = Counter()
    for line in lines:
        gaps = pairwise(line.words)
        starts.update(
            round(word.left)
            for before, word in gaps
            if word.left - before.right > GUTTER_PER_HEIGHT * line.height
        )
        starts[round(line.left)] += 1
    for edge, count in starts.most_common(GUTTERS_TRIED):
        if count >= FEWEST_ROWS:
            lines = list(_parted(lines, edge - 1))
    return lines


def _parted(lines: list[Line], edge: float) -> Iterator[Line]:
    def crosses(line: Line) -> bool:
        return any(word.left < edge < word.right + GUTTER_PER_HEIGHT * line.height - 1 for word in line.words)

    for crossing, group in groupby(lines, crosses):
        run = list(group)
        pieces = [
            line.with_words(list(words))
            for line in (() if crossing else run)
            for _, words in groupby(line.words, lambda word: word.left < edge)
        ]
        left, right = ([piece for piece in pieces if (piece.left < edge) == side] for side in (True, False))
        # A table is stored cell by cell, which changes sides less often than every row.
        changes = sum((one.left < edge) != (after.left < edge) for one, after in pairwise(pieces))
        rows = min(len(left), len(right))
        by_row = rows >= FEWEST_ROWS and changes > 1.3 * rows
        yield from left + right if by_row and _is_prose(left) and _is_prose(right) else run
