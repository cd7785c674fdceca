"""Cell values as JSON and as text, for the formats that have no type for them."""

import base64
import datetime as dt
import json
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from textad.surrogates import LONE_SURROGATE, encodable

ENCODER = json.JSONEncoder(ensure_ascii=False)
# Valid inside a JSON string, but many programs take them for the end of a line.
LINE_BREAKS = ("\x85", "\u2028", "\u2029")


def is_missing(value: Any) -> bool:
    return value is None or value is pd.NA or value is pd.NaT or (isinstance(value, float) and value != value)


def json_text(value: Any) -> str:
    text = _json(value)
    if text.isascii():
        return text
    for character in LINE_BREAKS:
        text = text.replace(character, f"\\u{ord(character):04x}")
    return LONE_SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _json(value: Any) -> str:
    """Not json.dumps, which can't write a Decimal as a number and writes NaN, which is not JSON."""
    if isinstance(value, str):
        return ENCODER.encode(value)
    if is_missing(value):
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, np.generic | np.ndarray):
        return _json(value.tolist())
    if isinstance(value, int | float | Decimal):
        return str(value).replace("inf", "1e999")
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_json(str(key))}: {_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_json, value)) + "]"
    return ENCODER.encode(plain_text(value))


def plain_text(value: Any) -> str:
    if isinstance(value, str):
        return encodable(value)
    if is_missing(value):
        return ""
    if isinstance(value, dict | list | tuple | np.ndarray):
        return json_text(value)
    if isinstance(value, dt.date | dt.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return str(value)
