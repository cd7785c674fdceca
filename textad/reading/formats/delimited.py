"""CSV, TSV and their kin."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from textad.reading.corpus import Batches, Detected
from textad.reading.formats.csv_dialect import find_dialect
from textad.reading.formats.csv_records import Records
from textad.reading.formats.format import Format
from textad.reading.options import Options
from textad.reading.sources.decoding import Encoding, find_encoding, read_lines
from textad.reading.sources.files import File
from textad.reading.tables.cell_kinds import TEXT_NAMES
from textad.reading.tables.grids import Grid

if TYPE_CHECKING:
    import pandas as pd

SAMPLE_LINES = 500
SAMPLE_CHARACTERS = 1_000_000
CODE_FENCE = "```"
SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.I)


def sample_lines(lines: Iterator[str]) -> list[str]:
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if len(sample) >= SAMPLE_LINES or (size > SAMPLE_CHARACTERS and len(sample) >= 5):
            break
    return sample


def _is_named_column(lines: list[str]) -> bool:
    """Whether this is a spreadsheet's only column, saved as text with its header."""
    stripped = "".join(lines).rstrip().splitlines()
    return len(stripped) > 1 and stripped[0].lower() in TEXT_NAMES and all(stripped) and " " in stripped[1]


def read_delimited(file: File, encoding: Encoding, options: Options, *, surely_table: bool) -> Batches | None:
    """None for a file that need not be a table, and isn't one."""
    lines = read_lines(file, encoding)
    sample = sample_lines(lines)
    separator, first_line = options.separator, 1
    if surely_table and sample and sample[0].startswith(CODE_FENCE):
        # Copied from a chat or a README. Blank lines take the fences' place, to keep the line numbers.
        lines = ("\n" if line.startswith(CODE_FENCE) else line for line in chain(sample, lines))
        sample = sample_lines(lines)
    if sample and (declared := SEPARATOR_LINE.fullmatch(sample[0])):
        separator = declared[1] if separator is None else separator
        sample, first_line = sample[1:], 2
    from_header = sample[max(0, (options.header or 0) - first_line) :] or sample
    dialect = find_dialect(from_header, separator, surely_table=surely_table)
    if not dialect.separator and not surely_table and not _is_named_column(sample):
        return None
    records = Records(chain(sample, lines), dialect, file.name, first_line=first_line)
    grid = Grid(iter(records), file.name, options.header, dialect.separator)

    def frames() -> Iterator[pd.DataFrame]:
        yield from grid.frames()
        if dialect.separator:
            grid.notes += records.stray_quotes.notes()

    format = "tsv" if dialect.separator == "\t" else "csv"
    grid.notes[:0] = encoding.notes
    return Batches(
        frames(), Detected(format, encoding.name, dialect.separator or None, grid.header), grid.notes
    )


def _read_rows(file: File, options: Options) -> Batches:
    table = read_delimited(file, find_encoding(file, options.encoding), options, surely_table=True)
    assert table
    return table


DELIMITED = Format("CSV, TSV", ("csv", "tsv", "tab"), read_rows=_read_rows, streams=True)
