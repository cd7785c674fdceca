"""The description that a saved corpus carries in its Parquet metadata."""

from typing import Any

VERSION = 2


def migrated(description: dict[str, Any]) -> dict[str, Any]:
    """Version 1 stored each note as its words."""
    if description["version"] != 1:
        return description
    notes = [{"kind": "verbatim", "values": {"text": text}} for text in description["notes"]]
    return {**description, "version": 2, "notes": notes}
