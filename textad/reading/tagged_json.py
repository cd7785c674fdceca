"""Any cell value to JSON text and back, exactly. `textad.reading.storage` describes the format.

An Arrow column has one type, and a column of a workbook or of JSON may have several.
"""

import base64
import datetime as dt
import json
import uuid
from collections.abc import Callable
from decimal import Decimal
from operator import attrgetter, methodcaller
from typing import Any

TAG = "$type"
ISO = methodcaller("isoformat")


def _timestamp(text: str) -> Any:
    import pandas as pd

    return pd.Timestamp(text)


# By tag: the type, how it is written, and how it is read. A datetime is also a date, so it comes first.
TYPES: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "datetime": (dt.datetime, ISO, dt.datetime.fromisoformat),
    "timestamp": (dt.datetime, ISO, _timestamp),
    "date": (dt.date, ISO, dt.date.fromisoformat),
    "time": (dt.time, ISO, dt.time.fromisoformat),
    "timedelta": (
        dt.timedelta,
        attrgetter("days", "seconds", "microseconds"),
        lambda parts: dt.timedelta(*parts),
    ),
    "decimal": (Decimal, str, Decimal),
    "uuid": (uuid.UUID, str, uuid.UUID),
    "bytes": (bytes, lambda value: base64.b64encode(value).decode(), base64.b64decode),
    "tuple": (tuple, lambda items: _tagged(list(items)), tuple),
    "dict": (dict, lambda fields: _tagged([list(pair) for pair in fields.items()]), dict),
}
ENCODER = json.JSONEncoder(separators=(",", ":"))


def dumps(value: Any) -> str:
    return ENCODER.encode(_tagged(value))


def loads(text: str) -> Any:
    return json.loads(text, object_hook=_untagged)


def _untagged(fields: dict[str, Any]) -> Any:
    if TAG not in fields:
        return fields
    _, _, read = TYPES[fields[TAG]]
    return read(fields["value"])


def _tagged(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_tagged(item) for item in value]
    if isinstance(value, dict) and TAG not in value and all(isinstance(key, str) for key in value):
        return {key: _tagged(item) for key, item in value.items()}
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__module__ == "numpy":
        return _tagged(value.tolist())
    for tag, (kind, write, _) in TYPES.items():
        if isinstance(value, kind):
            return {TAG: "timestamp" if hasattr(value, "nanosecond") else tag, "value": write(value)}
    raise TypeError(f"a cell holds a {type(value).__name__}")
