"""JSONL: one JSON value a line."""

import json
from collections.abc import Iterator
from typing import Any

from textad import limits
from textad.reading.corpus import Detected
from textad.reading.decoding import Encoding, read_lines, read_start
from textad.reading.formats.json_values import DECODER, VALUE_START, decode, record_frames
from textad.reading.frames import Batches
from textad.reading.sources import File

START_CHARACTERS = 1_000_000


def has_json_lines(file: File, encoding: Encoding, named_so: bool) -> bool:
    """Whether the first line is a whole value, and not the whole of a JSON file."""
    start = read_start(file, encoding, START_CHARACTERS).lstrip()
    first, ended, rest = start.replace("\r", "\n").partition("\n")
    if not ended and len(first) > START_CHARACTERS / 2:
        return named_so and not first.startswith("[")
    try:
        value = DECODER.raw_decode(first)[0]
    except json.JSONDecodeError:
        return named_so and rest.lstrip("\n").startswith("{") and not first.startswith("[")
    except (ValueError, RecursionError):
        return named_so
    return bool(rest.strip()) or (named_so and not isinstance(value, list))


def read_json_lines(file: File, encoding: Encoding) -> Batches:
    frames = record_frames(_values(file, encoding), file.name)
    return Batches(frames, Detected("jsonl", encoding.name), list(encoding.notes))


def _values(file: File, encoding: Encoding) -> Iterator[Any]:
    deepest = limits.JSON_DEPTH.value
    for number, line in enumerate(read_lines(file, encoding), 1):
        end = 0
        line = line.rstrip()
        while start := VALUE_START.search(line, end):
            value, end = decode(line, start.start(), file.name, number, deepest)
            yield value
