"""The further rows of a header, in which survey tools put the questions' wording, choices and ids."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from textad.reading.tables.cell_kinds import WORDS, is_usual_name, kind_of, name_words, word_count
from textad.reading.tables.headers import FEWEST_ANSWERS, Row

MOST_ROWS = 3
JSON_OBJECT = re.compile(r'\{\s*".*\}', re.S)
NO_VALUE = re.compile(r"n/?a|nan|null|none|unknown|test|tbd|-|\?", re.I)


def top_of_header(rows: Sequence[Row], found: int) -> int:
    """The row that looks most like a header may be a survey's row of ids, or its row of choices."""
    if _is_all_json(rows[found]):
        above = (at for at in range(max(0, found - 2), found) if all(rows[at][:2]) and len(rows[at]) > 1)
        return next(above, found)
    is_below = found and len(rows[found - 1]) > 2 and all(rows[found - 1][:2]) and not any(rows[found][:2])
    return found - 1 if is_below and further_header_rows(rows[found - 1], rows[found:]) else found


def further_header_rows(header: Row, rows: Sequence[Row]) -> int:
    """How many of the rows below the header belong to it."""
    count = 0
    for at, row in enumerate(rows[: min(MOST_ROWS, len(rows) - 1)]):
        if _is_all_json(row) and not _is_all_json(rows[at + 1]) and len(row) > 1:
            return at + 1
        body = [other for other in rows[at + 1 : 60] if not _is_all_json(other)]
        if count == at and _is_header_row(header, row, body):
            count += 1
    return count


def _is_all_json(row: Row) -> bool:
    return any(row) and all(JSON_OBJECT.fullmatch(cell) for cell in row if cell)


def _is_header_row(header: Row, row: Row, body: Sequence[Row]) -> bool:
    """It has no value in any column that is all numbers, dates or ids below, and shows what it is."""
    pairs = [(name.strip(), cell.strip()) for name, cell in zip(header, row, strict=False)]
    typed = [pair for place, pair in enumerate(pairs[:200]) if _is_typed(place, body)]
    if any(kind_of(cell) not in ("", WORDS) and not _restates(name, cell) for name, cell in typed):
        return False
    named = [(name, cell) for name, cell in typed if cell and not NO_VALUE.fullmatch(cell)]
    restated = [pair for pair in pairs if _restates(*pair)]
    if named:
        is_all_names = len(named) == len(typed) > 1 and len(body) >= FEWEST_ANSWERS
        return is_all_names or any(pair in restated or is_usual_name(pair[1]) for pair in named)
    if typed and not any(cell for _, cell in typed):
        fills_gaps = any(cell and not name for name, cell in pairs)
        labels = [cell for _, cell in pairs if cell]
        is_label = all(word_count(cell) <= 3 and cell.lower().endswith("response") for cell in labels)
        return bool(labels) and (fills_gaps or is_label)
    return not typed and 2 * len(restated) > len(pairs) > 1


def _restates(name: str, cell: str) -> bool:
    """As "Start Date" does "StartDate", or "Q1 - How was it?" does "Q1"."""
    same_words = (
        bool(name_words(name)) and name_words(name) == name_words(cell) and not re.search(r"\d", cell)
    )
    return same_words or (
        bool(re.search(r"[^\W\d].*\d", name)) and bool(re.match(rf"{re.escape(name)}([ .:]|$)", cell))
    )


def _is_typed(place: int, body: Sequence[Row]) -> bool:
    kinds = Counter(kind_of(row[place]) if place < len(row) else "" for row in body)
    return kinds.total() > 0 and kinds[""] + kinds[WORDS] <= 0.1 * kinds.total() + (len(body) > 3)


def joined_names(header: Row, below: Row) -> list[str]:
    """A column with no name of its own is named by the question to its left and the choice below."""
    names, question = [], ""
    for name, choice in zip_longest(header, below, fillvalue=""):
        question = name or question
        names.append(name or (choice and f"{question} - {choice}".removeprefix(" - ")))
    return names
