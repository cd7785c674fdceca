"""A corpus run's scores, `findings.safetensors`."""

import json
import re
from typing import Any

import numpy as np

FORMAT = 3
# Format 1 gave each row one of these kinds, by position, and had no findings.
_KINDS_1 = ("ordinary", "empty", "very short", "gibberish", "boilerplate", "other language")
_FINDINGS_1 = {
    "empty": ("broken", "with no words", "Empty, and so not scored."),
    "very short": ("form", "of one or two words", "There is little in so few words to compare."),
    "gibberish": ("broken", "of gibberish", "Most of the characters form no words."),
    "boilerplate": ("repeated", "that occur many times", "Each has many copies or near-copies."),
    "other language": ("broken", "in another language", "Most texts are not in that language."),
}


def _from_1(arrays: dict[str, np.ndarray]) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    kinds, findings = arrays["kinds"], []
    added = {"cause": kinds.astype(np.int16) - 1, "subject": arrays["scores.auto"]}
    for label, (kind, title, why) in _FINDINGS_1.items():
        if len(rows := np.flatnonzero(kinds == _KINDS_1.index(label))):
            key, texts = label.replace(" ", "-"), f"{len(rows):,} text{'s' * (len(rows) > 1)}"
            findings.append(
                {"kind": kind, "key": key, "title": f"{texts} {title}", "why": why, "band": "worth a look"}
            )
            added[f"rows.{key}"] = rows
    return arrays | added, {
        "causes": [{"label": label, "always_told": True} for label in _KINDS_1[1:]],
        "findings": findings,
        "checks": [{"name": "off_subject", "version": 1}],
        "notes": [],
    }


def _finding_from_2(stored: dict[str, Any]) -> dict[str, Any]:
    """Its title began with the count, which now follows the rows that the merged list leaves it."""
    _, noun, about = stored["title"].replace(" more texts ", " texts ", 1).split(" ", 2)
    details = stored.get("details", {})
    return {name: stored[name] for name in ("kind", "key", "why", "band")} | {
        "about": re.sub("^share ", "sharing ", about),
        "noun": "copy" if noun == "copies" else noun.removesuffix("s"),
        "chance": stored.get("priority", 0.5),
        "by_row": {"likelier": details.pop("likelier")} if "likelier" in details else {},
        "details": details,
    }


def upgraded(arrays: dict[str, np.ndarray], format: int) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The arrays and the details."""
    arrays, details = _from_1(arrays) if format == 1 else (arrays, json.loads(arrays["details"].tobytes()))
    if format <= 2:  # finders had versions, and the same ones served for logs
        names = [finder["name"] for finder in details["checks"]]
        for_logs = {"off_subject": "rare lines", "broken": "broken lines", "repeated": "repeated lines"}
        details["checks"] = [for_logs.get(name, name) for name in names] if "log groups" in names else names
        details["findings"] = list(map(_finding_from_2, details["findings"]))
    return arrays, details
