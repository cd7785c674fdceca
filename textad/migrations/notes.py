"""The notes that are stored with a corpus or a document."""

from typing import Any


def upgraded(note: str | dict[str, Any]) -> dict[str, Any]:
    """Format 1 stored a note as its words. In format 2, that of a guessed encoding had one example."""
    if isinstance(note, str):
        return {"kind": "verbatim", "values": {"text": note}}
    if note["kind"] != "guessed_encoding" or "example" not in note["values"]:
        return note
    values = dict(note["values"])
    example = values.pop("example")
    return {**note, "values": {**values, "examples": [example] if example else []}}
