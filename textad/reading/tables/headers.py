"""Find where a table starts below its title rows, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median, median_high
from typing import NamedTuple

from textad.reading.tables.cell_kinds import (
    OTHER_NAMES,
    TEXT_NAMES,
    WORDS,
    is_usual_name,
    kind_of,
    name_words,
    word_count,
)

TITLE_ROWS = 30
FEWEST_ANSWERS = 5
FORM_FIELD = re.compile(
    r"(?-i:Q)\d+[a-z]?[.:_)]|.*\((optional|required)\)$|((full|first|last|user) ?)?name$", re.I
)
STOCK_ANSWERS = (
    "good",
    "great",
    "excellent",
    "perfect",
    "fine",
    "ok",
    "bad",
    "terrible",
    "thanks",
    "yes",
    "no",
    "none",
    "nothing",
)
Row = Sequence[str]


@dataclass(frozen=True)
class TableStart:
    index: int
    is_header: bool


class TypedCells(NamedTuple):
    """In how many typed columns a row has a value, and in how many a name."""

    values: int
    names: int


def filled_width(row: Row) -> int:
    """The number of filled cells, not counting those split off by a comma in a sentence."""
    return sum(bool(cell.strip()) and not (place and cell[0] == " ") for place, cell in enumerate(row))


def is_numbered(rows: Sequence[Row]) -> bool:
    """Whether the rows begin with 1, 2, 3... R writes such a column and leaves it out of the header."""
    return bool(rows) and all(len(row) > 1 and row[0] == str(number) for number, row in enumerate(rows, 1))


def find_start(rows: Sequence[Row]) -> TableStart:
    """`rows` are the table's first rows, blank ones included. At least one is not blank."""
    if is_numbered(rows[1:]) and any(map(is_usual_name, rows[0])):
        return TableStart(0, True)
    widths = [filled_width(row) or any(map(str.strip, row)) for row in rows]
    filled = [index for index, width in enumerate(widths) if width]
    usual = median_high(widths[index] for index in filled[len(filled) // 3 :])
    kinds = _column_kinds([rows[index] for index in filled[max(1, len(filled) // 3) :]])

    candidates = []
    passed_full_row = False
    for index in filled[:TITLE_ROWS]:
        row, below = rows[index], rows[index + 1 :]
        alike, unlike = _compare(row, kinds)
        names = _usual_names(row, below)
        # A saved index has no name, so a header may be one short.
        width = min(usual, widths[index] + (widths[index] > 1 and not row[0].strip()))
        after_gap = index > filled[0] and not widths[index - 1]
        if alike > unlike and not names and width * 2 > usual and not _is_setting(row, widths[index:], usual):
            break
        displaces_title = not passed_full_row or (after_gap and (names or unlike)) or names == widths[index]
        if displaces_title and (usual > 1 or index == filled[0] or (names and index < 5)):
            evident = bool(names or unlike) and width >= min(2, usual)
            wide = width * 2 > usual or names == widths[index]
            if evident and wide:
                candidates.append((width, names / widths[index], after_gap, -index))
        passed_full_row = passed_full_row or widths[index] >= usual
    if candidates:
        *_, earliness = max(candidates)
        return TableStart(-earliness, True)

    first = next(index for index in filled if widths[index] * 2 > usual or not _is_title(rows[index], kinds))
    second = filled[1] if len(filled) > 2 else first
    if (
        usual == 1
        and second > first + 1
        and _could_be_header(rows[second], [rows[i] for i in filled[2:]], kinds)
    ):
        return TableStart(second, True)
    return TableStart(first, _could_be_header(rows[first], [rows[i] for i in filled if i > first], kinds))


def _is_setting(row: Row, widths: Sequence[int], usual: int) -> bool:
    """A line such as "Exported,2024-03-01" in a block that a blank row parts from the table."""
    return widths[0] == 2 and kind_of(row[0]) == WORDS and (usual > 2 or 0 in widths[1:4])


def _is_title(row: Row, kinds: dict[int, str]) -> bool:
    return bool(row[0].strip()) and not _compare(row, kinds).values


def _column_kinds(body: Sequence[Row]) -> dict[int, str]:
    """The kind of each column that holds something other than words."""
    kinds = {}
    for place in range(min(200, max(map(len, body), default=0))):
        counts = Counter(filter(None, (kind_of(row[place]) for row in body[:60] if place < len(row))))
        for kind, count in counts.most_common(1):
            if kind != WORDS and count >= 0.7 * counts.total():
                kinds[place] = kind
    return kinds


def _compare(row: Row, kinds: dict[int, str]) -> TypedCells:
    found = [(kind_of(row[place]), kind, row[place]) for place, kind in kinds.items() if place < len(row)]
    unlike = sum(
        (own == WORDS or (own == "code" != kind and cell[0].isalpha()))
        and cell.strip().lower() not in ("na", "n/a", "nan", "null", "none", "-")
        for own, kind, cell in found
    )
    return TypedCells(sum(own == kind for own, kind, _ in found), unlike)


def _recurs(place: int, row: Row, below: Sequence[Row]) -> bool:
    return any(place < len(other) and other[place] == row[place] and other != row for other in below)


def _usual_names(row: Row, below: Sequence[Row]) -> int:
    if any(_is_sentence(cell) for cell in row) and sum(map(is_usual_name, row)) < 2:
        return 0
    return sum(is_usual_name(cell) and not _recurs(place, row, below) for place, cell in enumerate(row))


def _is_sentence(cell: str) -> bool:
    cell = cell.strip()
    return "?" not in cell and word_count(cell) > (2 if cell.endswith((".", "!", "。")) else 6)


def _names_a_category(cell: str, column: list[str]) -> bool:
    """Whether every value below the cell occurs several times, and the cell's own never does."""
    counts = Counter(filter(None, map(str.strip, column)))
    return kind_of(cell) == WORDS and len(counts) > 1 and min(counts.values()) > 2 and cell not in counts


def _is_lone_form_field(cell: str, column: list[str]) -> bool:
    """Whether the cell reads like a field of a survey, such as "Name" or "Q7. Tell us more", and none below does."""
    return (
        len(column) >= FEWEST_ANSWERS
        and bool(FORM_FIELD.match(cell))
        and not any(map(FORM_FIELD.match, column))
    )


def _could_be_header(row: Row, body: Sequence[Row], kinds: dict[int, str]) -> bool:
    """Decide on a first row that has no usual name and no name above numbers."""
    named = {place: cell.strip() for place, cell in enumerate(row) if cell.strip()}
    if not body:
        return len(named) > 1 and all(cell.isalpha() for cell in named.values())
    if list(named.values()) == [str(number) for number in range(len(named))]:
        return max(named) not in kinds  # pandas' default names
    for place, cell in named.items():
        column = [other[place] for other in body if place < len(other)]
        if _names_a_category(cell, column) or _is_lone_form_field(cell, column):
            return True
    if _compare(row, kinds).values or any(
        _is_sentence(cell) or _recurs(place, row, body) for place, cell in named.items()
    ):
        return False
    lengths = []
    for place, cell in named.items():
        column = [other[place] for other in body if place < len(other) and other[place].strip()] or [""]
        if cell.endswith(("?", ":")) and not any(other.rstrip().endswith(cell[-1]) for other in column):
            return True
        lengths.append((median(map(word_count, column)), word_count(cell)))
    below, own = max(lengths)
    if len(row) > 1:
        return own <= 1.5 or own * 2 <= below
    (name,) = named.values()
    is_name = "_" in name or name[-1].isalnum()
    return is_name and own <= 2 and own * 3 <= below and not _is_short_answer(name, body)


def _is_short_answer(cell: str, body: Sequence[Row]) -> bool:
    """Whether a word or two above a single column of longer texts is one of them."""
    words = name_words(cell)
    if not words or words[-1] in TEXT_NAMES | OTHER_NAMES or re.search(r"[_\d]", cell):
        return False
    has_its_like = sum(0 < word_count("".join(row)) <= 2 for row in body) >= max(2, len(body) / 20)
    return (" " in cell and not cell.istitle()) or has_its_like or words[0] in STOCK_ANSWERS
