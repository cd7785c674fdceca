"""The description that a saved corpus carries in its Parquet metadata."""

import base64
import datetime as dt
import json
from collections.abc import Callable
from decimal import Decimal
from typing import Any
from uuid import UUID

from textad.migrations import notes

VERSION = 3


def migrated(description: dict[str, Any], table: Any) -> dict[str, Any]:
    """Versions 1 and 2 had `{"$type": TAG, "value": ...}` in a JSON cell for each value that JSON lacks.

    Such a column is given as its `cells`.
    """
    if description["version"] not in (1, 2):
        return description
    import pandas as pd

    readers: dict[str, Callable[[Any], Any]] = {
        "datetime": dt.datetime.fromisoformat,
        "timestamp": pd.Timestamp,
        "date": dt.date.fromisoformat,
        "time": dt.time.fromisoformat,
        "timedelta": lambda parts: dt.timedelta(*parts),
        "decimal": Decimal,
        "uuid": UUID,
        "bytes": base64.b64decode,
        "tuple": tuple,
        "dict": dict,
    }

    def untagged(fields: dict[str, Any]) -> Any:
        return readers[fields["$type"]](fields["value"]) if "$type" in fields else fields

    def cells(place: int) -> list[Any]:
        return json.loads(
            f"[{','.join(table[str(place)].fill_null('null').to_pylist())}]", object_hook=untagged
        )

    columns = [
        {**column, "cells": cells(place)} if column["storage"] == "json" else column
        for place, column in enumerate(description["columns"])
    ]
    return {
        **description,
        "version": 3,
        "columns": columns,
        "notes": list(map(notes.upgraded, description["notes"])),
    }
