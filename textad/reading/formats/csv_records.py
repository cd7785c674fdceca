"""Lines to records, so that a stray quotation mark neither vanishes nor swallows the rows below it.

DuckDB's read_csv refuses mixed line ends, and drops or garbles rows with too few or too many cells.
"""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from textad import limits
from textad.errors import InputError
from textad.reading.options import NO_SEPARATOR
from textad.reading.remarks import PlaceCounter

# The csv module needs a delimiter even for one column. This one can't come out of a decoder.
UNUSED_CHARACTER = "\ud800"
ESCAPED_QUOTE = re.compile(r'\\(["\\])')


@dataclass(frozen=True)
class Dialect:
    separator: str
    padded: bool = False  # a space follows every separator
    backslashes: bool = False  # \" in place of ""


class Records:
    """Yields each record with the number of its first line."""

    def __init__(
        self, lines: Iterable[str], dialect: Dialect, name: str, *, first_line: int = 1, lenient: bool = False
    ) -> None:
        self._lines, self._dialect, self._name, self._number = iter(lines), dialect, name, first_line
        # Tab-separated files and single columns are often written with no quoting at all.
        self._lenient = lenient or dialect.separator in ("\t", NO_SEPARATOR)
        self._taken: list[str] = []
        self._returned: deque[str] = deque()
        self.stray_quotes = PlaceCounter("stray_quotes")

    def _next_line(self) -> str | None:
        line = self._returned.popleft() if self._returned else next(self._lines, None)
        if line is None:
            return None
        self._taken.append(line)
        if self._dialect.backslashes:
            return ESCAPED_QUOTE.sub(lambda match: '""' if match[1] == '"' else "\\", line)
        return line

    def _reader(self) -> Iterator[list[str]]:
        return csv.reader(
            iter(self._next_line, None),
            delimiter=self._dialect.separator or UNUSED_CHARACTER,
            skipinitialspace=self._dialect.padded,
            strict=True,
        )

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        csv.field_size_limit(max(csv.field_size_limit(), min(limits.TEXT_CHARACTERS.value, 2**31 - 1)))
        reader = self._reader()
        while True:
            self._taken.clear()
            try:
                row = next(reader)
                if len(self._taken) > 1 and self._spans_whole_rows(row):
                    row = self._first_line_as_typed()
            except StopIteration:
                return
            except csv.Error as error:
                self._refuse_if_unclear(str(error))
                row = self._first_line_as_typed()
                reader = self._reader()
            yield self._number, row
            self._number += len(self._taken)

    def _spans_whole_rows(self, row: list[str]) -> bool:
        tabs = len(row) - 1
        return (
            self._dialect.separator == "\t" and tabs > 0 and all(t.count("\t") == tabs for t in self._taken)
        )

    def _refuse_if_unclear(self, problem: str) -> None:
        place = f"{self._name}, line {self._number:,}"
        if "field limit" in problem and len(self._taken) == 1:
            limits.TEXT_CHARACTERS.check(len(self._taken[0]), f"{place},")
        if self._lenient or (len(self._taken) == 1 and "end of data" not in problem):
            return
        if "field limit" in problem:
            subject = f"{place}: a quoted cell, whose closing quotation mark may be missing,"
            limits.TEXT_CHARACTERS.check(csv.field_size_limit() + 1, subject)
        raise InputError(
            f"{place}: a cell opens with a quotation mark that is not closed properly, so the file may be "
            'cut short. Close it, and double any quotation marks inside the cell ("").'
        )

    def _first_line_as_typed(self) -> list[str]:
        self._returned.extendleft(reversed(self._taken[1:]))
        del self._taken[1:]
        self.stray_quotes.add(self._number)
        line, separator = self._taken[0].rstrip("\r\n"), re.escape(self._dialect.separator)
        if not separator:
            return [line]
        quoted = r'"(?P<quoted>(?:[^"]|"")*+)" *'
        undoubled = rf'"(?P<undoubled>[^"]*+(?:"[^"{separator}]*+"[^"]*+)++)"'
        cell = rf"(?:^|{separator})(?:{quoted}|{undoubled}|(?P<bare>[^{separator}]*))(?={separator}|$)"
        cells = [
            match["undoubled"] or match["bare"] or (match["quoted"] or "").replace('""', '"')
            for match in re.finditer(cell, line)
        ]
        return [cell.lstrip(" ") for cell in cells] if self._dialect.padded else cells
