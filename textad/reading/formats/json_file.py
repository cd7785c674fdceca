"""JSON, and JSONL with one value a line. The content tells them apart.

pandas rounds a long id in a column with gaps, and pyarrow refuses a key that holds both numbers and text.
"""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from textad import limits
from textad.errors import InputError, LimitError
from textad.reading.corpus import Batches, Detected
from textad.reading.formats.format import HEAD_BYTES, Format, Glimpse
from textad.reading.formats.json_tables import as_record, find_tables, unwrapped, weight
from textad.reading.messages import CHOICES_LISTED, listed
from textad.reading.notes import ReadingNote
from textad.reading.options import Options
from textad.reading.sources.decoding import TextFile
from textad.reading.sources.files import Allowance, File, extension
from textad.reading.tables.frames import record_frames

# Not strict: a raw tab inside a string is a common slip with only one reading.
DECODER = json.JSONDecoder(strict=False)
VALUE_START = re.compile(r"[^\s,\x1a\ufeff]")
JSON_START = re.compile(r'\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|\[\s*["{\d]|"[^\n]*"\s*[,\]])')
# Inside one value, a comma would stand between the two.
VALUE_ON_EACH_LINE = re.compile(r'[^\r\n]*[}\]"][ \t]*[\r\n]\s*[{\["]')
# X's archive has its lists in scripts.
ASSIGNMENT = re.compile(r"\s*window\.[\w.]+ *= *(?=[\[{])")
NOT_ASCII = re.compile(r"\\\\|((?:[^\x00-\x7f]|\\u(?!00[0-7])[0-9a-fA-F]{4})++)")
TRIAL_RUNS = 1000
LINE_EXTENSIONS = ("jsonl", "ndjson")
START_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class ListChosen(ReadingNote, kind="json_list_chosen"):
    path: str
    others: tuple[str, ...]

    @property
    def sentence(self) -> str:
        advice = f" To read {listed(self.others)} instead, choose it as the sheet." if self.others else ""
        return f"Read the list {listed([self.path])}.{advice}"


class BytesRepaired(ReadingNote, kind="json_bytes_repaired"):
    sentence = (
        "Accents and emoji were stored byte by byte, as in Facebook's and Instagram's exports, and were put "
        "together again. To read them as they are stored, set the encoding to utf-8."
    )


def _joined_bytes(run: re.Match[str]) -> str:
    """The letters whose UTF-8 is stored with a character for each byte, or else the run as it is."""
    with suppress(UnicodeError):
        return json.loads(f'"{run[1]}"').encode("latin-1").decode() if run[1] else run[0]
    return run[0]


def _repaired(source: str) -> str | None:
    """Only if most letters are stored so. Garbled rows among right ones are for the analysis to find."""
    runs = list(islice((run for run in NOT_ASCII.finditer(source) if run[1]), TRIAL_RUNS))
    is_garbled = 3 * sum(_joined_bytes(run) != run[0] for run in runs) > 2 * len(runs)
    return NOT_ASCII.sub(_joined_bytes, source) if is_garbled else None


def _recognises(glimpse: Glimpse) -> bool:
    ended = len(glimpse.head) == HEAD_BYTES or glimpse.text.rstrip().endswith(("}", "]"))
    return ended and bool(JSON_START.match(glimpse.text) or ASSIGNMENT.match(glimpse.text))


def _read_rows(file: File, options: Options) -> Batches:
    text, deepest = TextFile(file, options.encoding), limits.JSON_DEPTH.value
    start = text.read(START_CHARACTERS).lstrip()
    one_long_line = extension(file.name) in LINE_EXTENSIONS and re.match(r"\{[^\r\n]++\s*\Z", start)
    if one_long_line or VALUE_ON_EACH_LINE.match(start):
        lines = enumerate(text.lines(), 1)
        values = (
            value for number, line in lines for value in _values(line.rstrip(), file.name, number, deepest)
        )
        frames = record_frames(map(as_record, values), file.name)
        return Batches(frames, Detected("jsonl", text.encoding), text.notes)

    if options.streaming:
        Allowance().admit(file)
    source = text.read()
    repaired, assignment = None if options.encoding else _repaired(source), ASSIGNMENT.match(source)
    roots = list(
        _values((repaired or source)[assignment.end() if assignment else 0 :], file.name, 1, deepest)
    )
    root = roots[0] if len(roots) == 1 else roots
    tables = find_tables(unwrapped(root) if assignment else root)
    paths = tuple(tables) if len(tables) > 1 else ()
    path = max(tables, key=lambda path: weight(tables[path]))
    if paths and options.sheet is not None and (path := str(options.sheet)) not in tables:
        raise InputError(
            f"{file.name} has no list {listed([path])}. Choose from {listed(paths, CHOICES_LISTED)}.",
            "--sheet",
        )
    chosen = [ListChosen(path, tuple(other for other in paths if other != path))] if path else []
    detected = Detected("json", text.encoding, sheet=path if paths else None, sheets=paths)
    notes = [*text.notes, *chosen, *([BytesRepaired()] if repaired else [])]
    return Batches(record_frames(map(as_record, tables[path]), file.name), detected, notes)


def json_values(file: File) -> Iterator[Any]:
    return _values(TextFile(file, "utf-8").read(), file.name, 1, limits.JSON_DEPTH.value)


def _values(text: str, name: str, first_line: int, deepest: int) -> Iterator[Any]:
    end = 0
    while found := VALUE_START.search(text, end):
        try:
            value, end = DECODER.raw_decode(text, start := found.start())
        except json.JSONDecodeError as error:
            line = first_line + len(re.findall(r"\r\n?|\n", text.rstrip()[: error.pos]))
            raise InputError(
                f"{name}, line {line:,}, is not valid JSON ({error.msg.removesuffix(' at')} at character "
                f"{error.colno:,}). Correct or remove that line."
            ) from None
        except RecursionError:
            limits.JSON_DEPTH.check(sys.getrecursionlimit(), name)
            raise LimitError(f"{name} is nested too deeply to be read. Flatten it.") from None
        except ValueError:
            raise InputError(f"{name} holds a number with thousands of digits. Put it in quotes.") from None
        if text.count("[", start, end) + text.count("{", start, end) > deepest:
            limits.JSON_DEPTH.check(_depth(value), f"{name}, from line {first_line:,},")
        yield value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
    return depth


JSON = Format("JSON, JSONL", ("json", *LINE_EXTENSIONS), _recognises, _read_rows, streams=True)
