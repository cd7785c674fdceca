"""CSV, TSV and their kin, through the csv module.

DuckDB's read_csv refuses mixed line ends, splits one column of sentences at its commas, and misreads a table
that has export details above it, a line of totals below it, or a space after each comma.
"""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from textad import limits
from textad.errors import InputError
from textad.reading.corpus import Batches, Detected
from textad.reading.formats.format import Format
from textad.reading.notes import Oddities
from textad.reading.options import NO_SEPARATOR, Options
from textad.reading.sources.decoding import TextFile
from textad.reading.sources.files import File
from textad.reading.tables.grids import MOST_COLUMNS, Grid, NumberedRow
from textad.reading.tables.separators import table_evidence

SAMPLE_LINES = 500
SAMPLE_CHARACTERS = 1_000_000
# The least likely to occur inside a text first, which wins a tie. \x01 is Hive's.
SEPARATORS = "\t\x1f\x01;|,"
SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.I)
ESCAPED = re.compile(r'\\(["\\])')


@dataclass(frozen=True)
class Dialect:
    separator: str
    padded: bool = False  # a space follows every separator
    backslashes: bool = False  # \" in place of ""


def sample_lines(text: TextFile) -> list[str]:
    """It ends outside quotation marks, however they are escaped. A cut cell's lines would pass for rows."""
    sample, size, marks, escaped = [], 0, 0, 0
    for line in text.lines():
        sample.append(line)
        size, marks, escaped = size + len(line), marks + line.count('"'), escaped + line.count('\\"')
        is_enough = len(sample) >= SAMPLE_LINES and marks % 2 == escaped % 2 == 0
        if is_enough or (size > SAMPLE_CHARACTERS and len(sample) >= 5):
            break
    return sample


def find_dialect(sample: list[str], options: Options, *, surely_table: bool) -> Dialect:
    declared = sample and SEPARATOR_LINE.fullmatch(sample[0])
    given = declared[1] if declared and options.separator is None else options.separator
    lines = sample[max(bool(declared), (options.header or 0) - 1) :] or sample
    if given is not None:
        return _tried(lines, given)[0]
    best, most = Dialect(NO_SEPARATOR), 0.0
    for separator in filter("".join(lines).__contains__, SEPARATORS):
        dialect, rows, strays = _tried(lines, separator)
        evidence = table_evidence(rows, separator, padded=dialect.padded, surely_table=surely_table)
        evidence *= 1 - 0.3 * strays / len(lines)
        if evidence > most:
            best, most = dialect, evidence
    return best


def _tried(lines: list[str], separator: str) -> tuple[Dialect, list[list[str]], int]:
    """The dialect that has this separator, the rows that it gives, and how many have a stray quotation mark."""
    joint = re.compile(rf'(?:"[^"]*"|[^"]*?){re.escape(separator)}(.?)')
    following = {match[1] for line in lines if (match := joint.match(line))} - {separator, *'"\r', ""}
    one_name = any(re.fullmatch(rf"\w+[{re.escape(separator)} ]+\s*", line) for line in lines[:1])
    dialects = [Dialect(separator, padded=bool(separator.strip()) and following == {" "} and not one_name)]
    if any('\\"' in line for line in lines):
        dialects.append(replace(dialects[0], backslashes=True))
    tries = []
    for dialect in dialects:
        odd = Oddities()
        rows = [row for _, row in _records(lines, dialect, odd) if "".join(row).strip()]
        tries.append((dialect, [row for row in rows if len(row) <= MOST_COLUMNS], odd.counts["stray_quotes"]))
    return tries[-1] if tries[-1][2] < min(2, tries[0][2]) else tries[0]


def read_table(text: TextFile, dialect: Dialect, header: int | None) -> Batches:
    lines, odd = text.lines(), Oddities()
    first = next(lines, "\n")
    if first.startswith("```"):  # copied from a chat or a README
        lines = ("\n" if line.startswith("```") else line for line in lines)
    skipped = first.startswith("```") or SEPARATOR_LINE.fullmatch(first)
    # Tab-separated files and single columns are often written with no quoting at all.
    strict_name = None if dialect.separator in ("\t", NO_SEPARATOR) else text.file.name
    records = _records(chain(["\n" if skipped else first], lines), dialect, odd, strict_name)
    grid = Grid(records, text.file.name, header, dialect.separator)
    format = "tsv" if dialect.separator == "\t" else "csv"
    detected = Detected(format, text.encoding, dialect.separator or None, grid.header)
    return Batches(grid.frames(), detected, chain(text.notes, grid.notes, odd if dialect.separator else ()))


def _records(
    lines: Iterable[str], dialect: Dialect, odd: Oddities, strict_name: str | None = None
) -> Iterator[NumberedRow]:
    """The csv module lets a stray quotation mark vanish, or swallow the rows below. Such a line is kept as typed.

    With the file's `strict_name`, a quoted cell that never ends is an error.
    """
    if dialect.backslashes:
        lines = (ESCAPED.sub(lambda match: match[1].replace('"', '""'), line) for line in lines)
    unread, returned, taken, number = iter(lines), deque[str](), list[str](), 1

    def take() -> str:
        taken.append(returned.popleft() if returned else next(unread, ""))
        return taken[-1]

    csv.field_size_limit(max(csv.field_size_limit(), min(limits.TEXT_CHARACTERS.value, 2**31 - 1)))
    # The csv module needs a delimiter even for one column. This one can't come out of a decoder.
    delimiter = dialect.separator or "\ud800"
    while True:
        reader = csv.reader(iter(take, ""), delimiter=delimiter, skipinitialspace=dialect.padded, strict=True)
        try:
            for row in reader:
                if len(taken) > 1 and delimiter == "\t" and _are_whole_rows(taken, len(row)):
                    break
                yield number, row
                number += len(taken)
                taken.clear()
            else:
                return
        except csv.Error:
            if strict_name and len(taken) > 1:
                _refuse_open_cell(f"{strict_name}, line {number:,}", sum(map(len, taken)))
        odd.add("stray_quotes", number)
        yield number, _as_typed(taken[0].rstrip("\r\n"), re.escape(delimiter), dialect.padded)
        number += 1
        returned.extendleft(filter(None, reversed(taken[1:])))
        taken.clear()


def _are_whole_rows(lines: list[str], width: int) -> bool:
    return width > 1 and all(line.count("\t") == width - 1 for line in lines)


def _refuse_open_cell(place: str, length: int) -> None:
    limits.TEXT_CHARACTERS.check(length, f"{place}: a quoted cell, whose closing mark may be missing,")
    raise InputError(
        f"{place}: a cell opens with a quotation mark that is not closed properly, so the file may be "
        'cut short. Close it, and double any quotation marks inside the cell ("").'
    )


def _as_typed(line: str, separator: str, padded: bool) -> list[str]:
    quoted = r'"((?:[^"]|"")*+)" *'
    undoubled = rf'"([^"]*+(?:"(?!\s)[^"{separator}]*+"[^"]*+)++)"'
    cell = rf"(?:^|{separator}){' *' * padded}(?:{quoted}|{undoubled}|([^{separator}]*))(?={separator}|$)"
    return [proper.replace('""', '"') or loose or bare for proper, loose, bare in re.findall(cell, line)]


def _read_rows(file: File, options: Options) -> Batches:
    text = TextFile(file, options.encoding)
    return read_table(text, find_dialect(sample_lines(text), options, surely_table=True), options.header)


DELIMITED = Format("CSV, TSV", ("csv", "tsv", "tab"), read_rows=_read_rows, streams=True)
