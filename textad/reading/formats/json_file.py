"""JSON, and JSONL with one value a line. The content tells them apart."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from textad import limits
from textad.errors import InputError
from textad.reading.corpus import Batches, Detected
from textad.reading.formats.format import HEAD_BYTES, Format, Glimpse
from textad.reading.formats.json_tables import find_tables, weight
from textad.reading.formats.json_values import DECODER, decode_all, record_frames
from textad.reading.messages import CHOICES_LISTED, listed
from textad.reading.options import Options
from textad.reading.remarks import ReadingNote
from textad.reading.sources.decoding import Encoding, find_encoding, open_text, read_lines, read_text
from textad.reading.sources.files import Allowance, File, extension

JSON_START = re.compile(r'\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|\[\s*["{\d]|"[^\n]*"\s*[,\]])')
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


def _starts_with_json(glimpse: Glimpse) -> bool:
    text = glimpse.text
    if not JSON_START.match(text):
        return False
    try:
        _, end = DECODER.raw_decode(text)
    except json.JSONDecodeError as error:
        cut_off = error.pos > len(text) - 16 or error.msg.startswith("Unterminated")
        return cut_off and len(glimpse.head) == HEAD_BYTES
    except (ValueError, RecursionError):
        return True
    return text[end:].lstrip()[:1] in ("", "{", "[")


def _read_rows(file: File, options: Options) -> Batches:
    encoding = find_encoding(file, options.encoding)
    if _has_json_lines(file, encoding):
        frames = record_frames(_line_values(file, encoding), file.name)
        return Batches(frames, Detected("jsonl", encoding.name), list(encoding.notes))
    if options.streaming:
        Allowance().admit(file)
    return _read_whole(file, encoding, options.sheet)


def _has_json_lines(file: File, encoding: Encoding) -> bool:
    """Whether the first line is a whole value, and not the whole of a JSON file."""
    named_so = extension(file.name) in LINE_EXTENSIONS
    with open_text(file, encoding) as stream:
        start = stream.read(START_CHARACTERS).removeprefix("\ufeff").lstrip()
    first, ended, rest = start.replace("\r", "\n").partition("\n")
    if not ended and len(first) > START_CHARACTERS / 2:
        return named_so and not first.startswith("[")
    try:
        value, _ = DECODER.raw_decode(first)
    except json.JSONDecodeError:
        return named_so and rest.lstrip("\n").startswith("{") and not first.startswith("[")
    except (ValueError, RecursionError):
        return named_so
    return bool(rest.strip()) or (named_so and not isinstance(value, list))


def _line_values(file: File, encoding: Encoding) -> Iterator[Any]:
    deepest = limits.JSON_DEPTH.value
    for number, line in enumerate(read_lines(file, encoding), 1):
        yield from decode_all(line.rstrip(), file.name, number, deepest)


def _read_whole(file: File, encoding: Encoding, sheet: str | int | None) -> Batches:
    text = read_text(file, encoding, texts=None)
    values = list(
        decode_all(text if "\n" in text else text.replace("\r", "\n"), file.name, 1, limits.JSON_DEPTH.value)
    )
    del text
    tables = find_tables(values[0] if len(values) == 1 else values)
    paths = tuple(tables) if len(tables) > 1 else ()
    if paths and sheet is not None and sheet not in tables:
        raise InputError(
            f"{file.name} has no list {listed([str(sheet)])}. Choose from {listed(paths, CHOICES_LISTED)}."
        )
    path = str(sheet) if paths and sheet is not None else max(tables, key=lambda path: weight(tables[path]))
    notes = list(encoding.notes)
    if path or paths:
        notes.append(ListChosen(path, tuple(other for other in paths if other != path)))
    detected = Detected("json", encoding.name, sheet=path if paths else None, sheets=paths)
    return Batches(record_frames(tables[path], file.name), detected, notes)


JSON = Format("JSON, JSONL", ("json", *LINE_EXTENSIONS), _starts_with_json, _read_rows, streams=True)
