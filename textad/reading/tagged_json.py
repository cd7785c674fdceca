"""Any cell value to JSON text and back, exactly. `textad.reading.storage` describes the format."""

import base64
import datetime as dt
import json
import uuid
from collections.abc import Callable
from decimal import Decimal
from typing import Any

TAG = "$type"


def _timestamp(text: str) -> Any:
    import pandas as pd

    return pd.Timestamp(text)


READERS: dict[str, Callable[[Any], Any]] = {
    "datetime": dt.datetime.fromisoformat,
    "timestamp": _timestamp,
    "date": dt.date.fromisoformat,
    "time": dt.time.fromisoformat,
    "timedelta": lambda parts: dt.timedelta(*parts),
    "decimal": Decimal,
    "uuid": uuid.UUID,
    "bytes": base64.b64decode,
    "tuple": tuple,
    "dict": dict,
}
DECODER = json.JSONDecoder(
    object_hook=lambda fields: READERS[fields[TAG]](fields["value"]) if TAG in fields else fields
)
ENCODER = json.JSONEncoder(separators=(",", ":"))


def dumps(value: Any) -> str:
    return ENCODER.encode(_tagged(value))


def loads(text: str) -> Any:
    return DECODER.decode(text)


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
    tag, content = _tag(value)
    return {TAG: tag, "value": content}


def _tag(value: Any) -> tuple[str, Any]:
    match value:
        case dict():
            return "dict", [[_tagged(key), _tagged(item)] for key, item in value.items()]
        case tuple():
            return "tuple", [_tagged(item) for item in value]
        case dt.datetime():
            return "timestamp" if hasattr(value, "nanosecond") else "datetime", value.isoformat()
        case dt.date():
            return "date", value.isoformat()
        case dt.time():
            return "time", value.isoformat()
        case dt.timedelta():
            return "timedelta", [value.days, value.seconds, value.microseconds]
        case Decimal():
            return "decimal", str(value)
        case uuid.UUID():
            return "uuid", str(value)
        case bytes():
            return "bytes", base64.b64encode(value).decode()
    raise TypeError(f"a cell holds a {type(value).__name__}")
