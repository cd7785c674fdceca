"""Tell a table from one column of sentences, whose commas separate nothing."""

import re
from statistics import multimode

from textad.reading.tables.cell_kinds import WORDS, is_usual_name, kind_of
from textad.reading.tables.headers import TITLE_ROWS, filled_width, is_numbered

PUNCTUATION = ",;|"


def table_evidence(rows: list[list[str]], separator: str, *, padded: bool, surely_table: bool) -> float:
    """The share of rows with the table's width, plus 1 for a header of usual names; 0 if not a table.

    `padded` says that a space followed each separator, as it does in a sentence.
    `surely_table` is False for a .txt file, which needs clear evidence to be read as a table.
    """
    divided = [at for at, row in enumerate(rows) if len(row) > 1]
    if not divided:
        return 0.0
    named_rows = (at for at in divided if at < TITLE_ROWS and _is_header(rows[at]))
    header = next((at for at in named_rows if at == divided[0] or not _is_sentence(rows[at:], padded)), None)
    first = divided[0] if header is None else header
    body = rows[first:]
    width = len(body[0]) if header is not None else max(multimode(len(rows[at]) for at in divided))
    even = sum(width in (len(row), filled_width(row)) for row in body) / len(body)
    split = sum(len(row) > 1 for row in body) / len(body)
    if header is not None and split > 0.5 and (surely_table or even >= 0.8):
        return 1 + even
    if header == 0 and surely_table and all(map(is_usual_name, rows[0])):
        return 1 + even
    under_one_name = len(rows[0]) == 1 and is_usual_name(rows[0][0]) and not is_numbered(body)
    if first > min(TITLE_ROWS, len(body)) or under_one_name:
        return 0.0

    typed = any(_is_typed([row[at] for row in body[1:] or body if at < len(row)]) for at in range(width))
    named = len(body) > 1 and all(cell.split() == [cell] and kind_of(cell) == WORDS for cell in body[0])
    if separator not in PUNCTUATION:
        indented = sum(not row[0].strip() for row in body) > len(body) / 2
        clear = not indented and (split >= 0.5 if surely_table else split >= 0.8 and len(body) > 1)
    elif not surely_table:
        clear = typed and named and even == 1 and len(body) > 2
    elif padded:
        clear = (typed or (named and first == 0 and body[0][-1][-1].isalnum())) and even >= 0.8
    else:
        unspaced = sum(filled_width(row) > 1 or "" in row for row in body) / len(body)
        clear = unspaced >= (0.5 if typed else 0.7) and split >= 0.6
    return max(even - 0.02 * first, 0.1) * (0.8 if padded else 1) if clear else 0.0


def _is_header(row: list[str]) -> bool:
    names = sum(map(is_usual_name, row))
    if not names or any(re.search(r"[\t;|]", cell) for cell in row):
        return False
    return names > 1 or all(len(cell.split()) <= 3 and cell[:1] != " " and "," not in cell for cell in row)


def _is_sentence(rows: list[list[str]], padded: bool) -> bool:
    """Whether the first row only lists things, as "Send a name, address, email" does, and heads no table."""
    first, *below = rows
    is_spaced = padded or any(cell[:1] == " " for cell in first)
    return is_spaced and 2 * sum(len(row) == len(first) for row in below) <= len(below)


def _is_typed(column: list[str]) -> bool:
    kinds = list(filter(None, map(kind_of, column)))
    return bool(kinds) and kinds.count(WORDS) <= 0.2 * len(kinds)
