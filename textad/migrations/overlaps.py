"""What the documents of a class share: a run's `overlaps.json`."""

from collections.abc import Callable
from typing import Any


def upgraded(record: dict[str, Any], holders_of: Callable[[str], list[dict[str, Any]]]) -> dict[str, Any]:
    """Format 1 only counted the documents that have a widely shared passage, so they are looked up again."""
    if "format_version" in record:
        return record
    widespread = [
        {"text": passage["text"], "words": passage["words"], "holders": holders_of(passage["text"])}
        for passage in record["widespread"]
    ]
    return {"format_version": 2, "pairs": record["pairs"], "widespread": widespread, "own": []}
