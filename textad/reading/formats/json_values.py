"""JSON values to rows, within the limit on nesting. Shared by JSON and JSONL."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from textad import limits
from textad.errors import InputError, LimitError
from textad.reading.tables.frames import batched, frame_of, unique_names

if TYPE_CHECKING:
    import pandas as pd

# Not strict: a raw tab inside a string is a common slip with only one reading.
DECODER = json.JSONDecoder(strict=False)
VALUE_START = re.compile(r"[^\s,\x1a\ufeff]")
MOST_KEYS = 5000
PARSER_DEPTH = 900  # about where Python's parser gives up


def decode_all(text: str, name: str, first_line: int, deepest: int) -> Iterator[Any]:
    end = 0
    while start := VALUE_START.search(text, end):
        value, end = _decode(text, start.start(), name, first_line, deepest)
        yield value


def _decode(text: str, start: int, name: str, first_line: int, deepest: int) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends."""
    try:
        value, end = DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        line = first_line + text.rstrip("\n").count("\n", 0, error.pos)
        raise InputError(
            f"{name}, line {line:,}, is not valid JSON ({error.msg.removesuffix(' at')} at character "
            f"{error.colno:,}). Correct or remove that line."
        ) from None
    except RecursionError:
        limits.JSON_DEPTH.check(PARSER_DEPTH, name)
        raise LimitError(f"{name} is nested too deeply to be read. Flatten it.") from None
    except ValueError:
        raise InputError(f"{name} holds a number with thousands of digits. Put it in quotes.") from None
    if text.count("[", start, end) + text.count("{", start, end) > deepest:
        depth = _depth(value)
        if depth > deepest:
            line = first_line + text.count("\n", 0, start)
            limits.JSON_DEPTH.check(depth, f"{name}, from line {line:,},")
    return value, end


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
    return depth


def _as_record(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, list):
        if all(isinstance(item, dict) for item in value):
            return {"messages": value}
        return {f"column_{number}": item for number, item in enumerate(value, 1)}
    return {} if value is None else {"text": value}


def record_frames(values: Iterable[Any], name: str) -> Iterator[pd.DataFrame]:
    keys: dict[str, None] = {}
    for records in batched(map(_as_record, values)):
        keys.update((key, None) for record in records for key in record)
        if len(keys) > MOST_KEYS:
            raise InputError(
                f"The records of {name} have over {MOST_KEYS:,} different keys. "
                'Give every record the same keys, as in {"id": 1, "text": "..."}.'
            )
        present = list(keys) or ["text"]
        columns = ([record.get(key) for record in records] for key in present)
        yield frame_of(dict(zip(unique_names(present), columns, strict=True)))
