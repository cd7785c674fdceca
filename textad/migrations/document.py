"""A document as it was read, within a class's input or an analysis."""

from collections.abc import Mapping
from typing import Any


def upgraded(record: Mapping[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 had the notes in words, and format 2 their values too, as "remarks"."""
    notes = record.get("remarks") or [
        {"kind": "verbatim", "values": {"text": note}} if isinstance(note, str) else note
        for note in record["notes"]
    ]
    return {name: value for name, value in record.items() if name != "remarks"} | {"notes": notes}
