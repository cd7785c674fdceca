"""Reading and changing a review's tags."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from textad.anomaly.review.tags import FINE, PROBLEM, REAL_PROBLEM, Tag
from textad.anomaly.search.estimate import Draw
from textad.anomaly.search.tags import NO, YES
from textad.errors import InputError
from textad.store.review import MARK, TAG, Changes, ReviewLog, Values
from textad.surrogates import encodable
from textad.wording import one_line

MOST_TAGS, LONGEST_NAME, LONGEST_DESCRIPTION, MOST_EXAMPLES = 50, 60, 500, 200
_ALWAYS_THERE = {REAL_PROBLEM: json.dumps({"name": PROBLEM.capitalize()})}
_APPLIED = -1  # a key beside the guessed rows, of which there may be none
_DRAWN, _BEFORE = "drawn", "marked before"
_BULLET, _SEPARATOR = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+"), re.compile(r"[:：\t]| [-–—] ")


def _answers(number: int) -> tuple[str, str, str]:
    """The field of a tag's marks, and how it spells yes and no."""
    return (MARK, PROBLEM, FINE) if number == REAL_PROBLEM else (f"{TAG} {number}", YES, NO)


def field_of(tag: Tag) -> str:
    return _answers(tag.number)[0]


def read_tags(fields: Mapping[str, Values]) -> list[Tag]:
    tags = []
    for number, stored in sorted((_ALWAYS_THERE | dict(fields.get(TAG, {}))).items()):
        described, (field, yes, _) = json.loads(stored), _answers(number)
        if described.get("removed"):
            continue
        guessed, drawn = (fields.get(f"{name} {number}", {}) for name in ("guess", "sample"))
        rows = (tuple(row for row, value in drawn.items() if value == kind) for kind in (_DRAWN, _BEFORE))
        tag = Tag(
            number, described["name"], described.get("description", ""), tuple(described.get("like", ()))
        )
        tags.append(
            replace(
                tag,
                marks={row: value == yes for row, value in fields.get(field, {}).items()},
                guessed=np.array([row for row in guessed if row != _APPLIED], int) if guessed else None,
                draw=Draw(*rows) if drawn else None,
            )
        )
    return tags


def _described(name: str, description: str, like: Sequence[int] = ()) -> dict[str, object]:
    name, description = one_line(encodable(name), LONGEST_NAME), " ".join(encodable(description).split())
    if not name:
        raise InputError("A search needs a name. Type one, or describe what you are looking for.")
    if len(description) > LONGEST_DESCRIPTION:
        raise InputError(
            f"A description can have {LONGEST_DESCRIPTION} characters. Shorten that of “{name}”."
        )
    return {"name": name, "description": description, "like": list(like[:: len(like) // MOST_EXAMPLES + 1])}


def add_tags(log: ReviewLog, descriptions: Mapping[str, str], like: Sequence[int] = ()) -> int:
    """Add tags by name, or describe those of these names anew. Returns the number of the first."""
    wanted, numbers = [_described(name, description, like) for name, description in descriptions.items()], []

    def changes(now: Values) -> Changes:
        known = {tag.name.casefold(): tag.number for tag in read_tags({TAG: now})}
        free = iter(range(max(now, default=REAL_PROBLEM) + 1, 2**31))
        for one in wanted:
            name = str(one["name"]).casefold()
            numbers.append(known[name] if name in known else known.setdefault(name, next(free)))
        if len(known) > MOST_TAGS:
            raise InputError(f"A data set can have {MOST_TAGS} tags. Remove some first.")
        return dict(zip(numbers, map(json.dumps, wanted), strict=True))

    log.record(TAG, changes, words="Started looking for", tags=[one["name"] for one in wanted])
    return numbers[0]


def edit_tag(log: ReviewLog, tag: Tag, name: str, description: str) -> None:
    described = _described(name, description, tag.like)

    def changes(now: Values) -> Changes:
        others = {other.name.casefold() for other in read_tags({TAG: now}) if other.number != tag.number}
        if str(described["name"]).casefold() in others:
            raise InputError(f"There is a tag “{described['name']}” already. Choose another name.")
        return {tag.number: json.dumps(described)}

    log.record(TAG, changes, words="Changed the search", tags=[described["name"]])


def remove_tag(log: ReviewLog, tag: Tag) -> None:
    """Its number stays taken, so that Undo finds its marks and no later tag does."""
    log.record(TAG, {tag.number: json.dumps({"removed": True})}, words="Removed the tag", tags=[tag.name])


def answer(log: ReviewLog, tag: Tag, row: int, copies: Sequence[int], is_match: bool) -> None:
    field, yes, no = _answers(tag.number)
    words = f"Answered {YES if is_match else NO} to row {row + 1:,} for"
    details = {"words": words, "tags": [tag.name], "answered": row}
    log.record(
        field, lambda now: {one: yes if is_match else no for one in copies if one not in now}, **details
    )


def set_guesses(log: ReviewLog, tag: Tag, rows: Sequence[int] | None) -> None:
    """None takes them away."""
    guesses = {} if rows is None else dict.fromkeys([_APPLIED, *rows], YES)
    words = "Took the guesses off" if rows is None else f"Tagged {len(rows):,} unread texts by guess as"
    log.record(f"guess {tag.number}", lambda now: dict.fromkeys(now) | guesses, words=words, tags=[tag.name])


def set_sample(log: ReviewLog, tag: Tag, draw: Draw) -> None:
    rows = dict.fromkeys(draw.marked_before, _BEFORE) | dict.fromkeys(draw.rows, _DRAWN)
    words = f"Drew {len(draw.rows):,} texts by chance for"
    log.record(f"sample {tag.number}", lambda now: dict.fromkeys(now) | rows, words=words, tags=[tag.name])


def parse_codebook(text: str) -> dict[str, str]:
    """One tag a line: its name, and after a colon, a tab or a spaced dash its description."""
    entries = {}
    for line in filter(str.strip, text.splitlines()):
        name, *rest = _SEPARATOR.split(_BULLET.sub("", line), maxsplit=1)
        entries[name.strip()] = "".join(rest).strip() or name.strip()
    if not entries:
        raise InputError("The codebook is empty. Give one tag a line, as in “Refunds: asks for money back”.")
    return entries
