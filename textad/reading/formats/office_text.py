"""What DOCX and ODT have in common."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from textad.reading.block_quotations import Role
from textad.reading.notes import ReadingNote

STYLE_ROLES: dict[str, Role] = {r"heading ?\d|(sub)?title$": "heading", r".*quot|block ?text": "quotation"}
LONGEST_LINEAGE = 12
POINTS = {"": 1 / 20, "pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}


class FootnotesFollow(ReadingNote, kind="footnotes_follow"):
    sentence = "Footnotes and endnotes follow the main text."


class ChangesAccepted(ReadingNote, kind="tracked_changes_accepted"):
    sentence = "Tracked changes were read as accepted."


def style_role(style_name: str) -> Role | None:
    return next((role for pattern, role in STYLE_ROLES.items() if re.match(pattern, style_name, re.I)), None)


def lineage(styles: Mapping[str, Any], key: str, parent: Callable[[Any], str]) -> Iterator[Any]:
    """A style, and then those that it is based on. They may form a circle."""
    for _ in range(LONGEST_LINEAGE):
        if key not in styles:
            return
        yield styles[key]
        key = parent(styles[key])


def points(length: str) -> float:
    """A length with no unit is in twentieths of a point."""
    match = re.fullmatch(r"(-?\d{1,9}(?:\.\d*)?)([a-z]*)", length)
    return float(match[1]) * POINTS.get(match[2], 0) if match else 0
