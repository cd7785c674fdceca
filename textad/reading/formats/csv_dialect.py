"""Find a delimited file's separator, or find that it has none.

DuckDB's sniffer and csv.Sniffer split one column of sentences at its commas, and miss the separator of a
table between a title and a line of totals.
"""

import re
from collections import Counter
from dataclasses import replace

from textad.reading.formats.csv_records import Dialect, Records
from textad.reading.options import NO_SEPARATOR
from textad.reading.tables.cell_kinds import WORDS, is_usual_name, kind_of
from textad.reading.tables.grids import MOST_COLUMNS
from textad.reading.tables.headers import TITLE_ROWS, filled_width, is_numbered

# The least likely to occur inside a text first, which wins a tie.
SEPARATORS = ("\t", "\x1f", "\x01", ";", "|", ",")
Rows = list[list[str]]


def find_dialect(lines: list[str], given: str | None, *, surely_table: bool) -> Dialect:
    """`surely_table` is False for a .txt file, which needs clear evidence to be read as a table."""
    if given is not None:
        dialect, _, _ = _parse(lines, given)
        return dialect
    best, best_score = Dialect(NO_SEPARATOR), 0.0
    for separator in SEPARATORS:
        if any(separator in line for line in lines):
            dialect, rows, strays = _parse(lines, separator)
            score = _score(rows, dialect, surely_table)
            score *= 1 - 0.3 * strays / max(len(rows), 1)
            if score > best_score:
                best, best_score = dialect, score
    return best


def _rows(lines: list[str], dialect: Dialect) -> tuple[Rows, int]:
    records = Records(lines, dialect, "The file", lenient=True)
    rows = [row for _, row in records if len(row) <= MOST_COLUMNS and any(map(str.strip, row))]
    return rows, records.stray_quotes.count


def _parse(lines: list[str], separator: str) -> tuple[Dialect, Rows, int]:
    dialect = Dialect(separator)
    rows, strays = _rows(lines, dialect)
    if separator.strip() and _is_padded(rows, lines, separator):
        dialect = replace(dialect, padded=True)
        rows, strays = _rows(lines, dialect)
    if separator and any('\\"' in line for line in lines) and strays:
        escaped = replace(dialect, backslashes=True)
        escaped_rows, escaped_strays = _rows(lines, escaped)
        if escaped_strays < strays and escaped_strays <= 1:
            return escaped, escaped_rows, escaped_strays
    return dialect, rows, strays


def _is_padded(rows: Rows, lines: list[str], separator: str) -> bool:
    if not rows or (filled_width(rows[0]) == 1 and is_usual_name(rows[0][0]) and not "".join(rows[0][1:])):
        return False
    first_joint = re.compile(rf'(?:"[^"]*"|[^"{re.escape(separator)}]*){re.escape(separator)}([^"\r\n])')
    following = {match[1] for line in lines if (match := first_joint.match(line))}
    return following - {separator} == {" "}


def _score(rows: Rows, dialect: Dialect, surely_table: bool) -> float:
    """The share of rows with the table's width, plus 1 for a header of usual names; 0 if not a table."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width = max(widths, key=lambda width: (widths[width], width))
    header = next((at for at, row in enumerate(rows[:TITLE_ROWS]) if _is_header(row)), None)
    first = header if header is not None else next(at for at, row in enumerate(rows) if len(row) > 1)
    if header is not None:
        width = len(rows[header])
    body = rows[first:]
    share = sum(width in (len(row), filled_width(row)) for row in body) / len(body)
    split = sum(len(row) > 1 for row in body) / len(body)
    under_one_name = first > 0 and len(rows[0]) == 1 and is_usual_name(rows[0][0]) and not is_numbered(body)
    if header == 0 and surely_table and all(map(is_usual_name, rows[0])):
        return 1 + share
    if header is not None and split > 0.5 and (surely_table or share >= 0.8):
        return 1 + share
    if first > min(TITLE_ROWS, len(body)) or under_one_name or (len(body) < 2 and dialect.padded):
        return 0.0
    share -= 0.02 * first
    typed = any(_is_typed([row[at] for row in body[1:] or body if at < len(row)]) for at in range(width))
    if dialect.separator == "\t":
        indented = sum(not row[0].strip() for row in body) > len(body) / 2
        enough = 0.5 if surely_table else 0.8 if len(body) > 1 else 2
        return share if max(share, split - 0.1) >= enough and not indented else 0.0
    if not surely_table:
        named = not any(kind_of(cell) != WORDS or " " in cell for cell in body[0])
        return share if typed and named and share == 1 and len(body) > 2 else 0.0
    if dialect.padded:
        named = all(len(cell.split()) == 1 and cell[-1].isalnum() for cell in body[0]) and first == 0
        return share * 0.8 if (typed or named) and share >= 0.8 else 0.0
    if _splits_numbers(body, dialect.separator):
        return 0.0
    bare = sum(filled_width(row) > 1 or "" in row for row in body) / len(body)
    return max(share, 0.1) if bare >= (0.5 if typed else 0.7) and split >= 0.6 else 0.0


def _is_header(row: list[str]) -> bool:
    names = sum(map(is_usual_name, row))
    if len(row) < 2 or not names or any(re.search(r"[\t;|]", cell) for cell in row):
        return False
    return names > 1 or all(len(cell.split()) <= 3 and cell[:1] != " " and "," not in cell for cell in row)


def _is_typed(column: list[str]) -> bool:
    kinds = list(filter(None, map(kind_of, column)))
    return bool(kinds) and kinds.count(WORDS) <= 0.2 * len(kinds)


def _splits_numbers(rows: Rows, separator: str) -> bool:
    """Whether every comma is inside a number within a sentence, as in "paid 1,500 for it"."""
    if separator != ",":
        return False
    joints = [(row[at], row[at + 1]) for row in rows for at in range(len(row) - 1)]
    return all(re.search(r"\s\d+$", left[-20:]) and re.match(r"\d+\s", right) for left, right in joints)
