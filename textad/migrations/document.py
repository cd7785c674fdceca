"""A document as it was read, within a class's input or an analysis."""

from collections.abc import Mapping
from typing import Any

from textad.migrations import notes


def upgraded(record: Mapping[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 had the notes in words, and format 2 their values too, as "remarks"."""
    upgraded = list(map(notes.upgraded, record.get("remarks") or record["notes"]))
    return {name: value for name, value in record.items() if name != "remarks"} | {"notes": upgraded}
