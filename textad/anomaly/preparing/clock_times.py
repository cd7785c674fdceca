"""The time of day and the zone in a cell, apart from its day."""

import re
from functools import lru_cache
from typing import NamedTuple

from textad.reading.day_periods import LONGEST_PERIOD, is_day_period

LONGEST_CELL = 80
_COMPACT = re.compile(
    r"^(\d{4})-?(\d\d)-?(\d\d)[Tt_ -](\d\d)(?:(-?)(\d\d)(?:\5(\d\d))?|(?![ .:h\d]))(?![\d:])"
)
_CLOCK = re.compile(
    r"(?<!\d)(\d\d?)(?:(?::| ?h ?|[時时点시] ?)(\d\d)(?:(?::|[分분] ?)(\d\d)(?:[.,:]\d+)?)?[分분秒초]?"
    r"|(?= ?(?:[ap]\.? ?m|h|uhr)\b))",
    re.I,
)
# A date may have dots too, so the time is the piece with two numbers, or else the later one with three.
_DOTTED = (
    re.compile(r"(?<![\d./])([01]?\d|2[0-4])\.([0-5]\d)()(?![\d/]|\. ?\d)"),
    re.compile(r"(?<![\d./])([01]?\d|2[0-4])\.([0-5]\d)\.([0-5]\d)(?:[.,]\d+)?(?!\d|.*\d\.\d\d\.\d)"),
)
_ZONE = re.compile(
    r" ?((?:GMT|UTC)? ?[-+−]\d\d?(?::?\d\d)?(?![\d./-])|[a-z]{2,}(?:/[a-z][\w+-]+)+|(?:[a-z]+\.? ){1,4}time\b"
    r"|(?:Z|UTC|GMT|(?-i:(?!SAT|OCT|OKT|SEPT|SET|OUT|MRT|MRZ|DEZ)[A-Z]{1,4}[TZ]|MSK))\b)"
    r"(?: (?-i:[A-Z]{2,4}[CT])\b)?(?: ?[(\[].*[)\]])?|\Z",
    re.I,
)
_BRACKETED = re.compile(r" ?[(\[](.*)[)\]]$")
# "At", "klo", "Uhr" and the like.
_LAST_WORDS = re.compile(r"(\d{4}|[-/.] ?\d\d?[-/.] ?\d\d?)(?:T|[ ,.،]\D*)$")


class Parts(NamedTuple):
    day: str
    hour: int = 0
    seconds: int = 0  # past the hour
    period: str = ""  # such as "p. m."
    zone: str = ""


def _find_clock(cell: str) -> re.Match[str] | None:
    for clock in filter(None, (pattern.search(cell) for pattern in _DOTTED)):
        # A time with a colon comes first, unless it is the zone of this one.
        rest = cell[: clock.start()] + " " + re.sub(r"^ ?(GMT|UTC)?[-+]\d\d:\d\d", "", cell[clock.end() :])
        is_alone = not _CLOCK.search(cell[: clock.end()]) and not _CLOCK.search(rest)
        if is_alone and len(re.findall(r"\d+", rest)) > 1:
            return clock
    return _CLOCK.search(cell)


def _period(before: str, after: str) -> tuple[str, str, str]:
    """The longest word for the time of day that touches the clock, and what is left on each side."""
    following = re.split(r"\d", after[: LONGEST_PERIOD + 1], maxsplit=1)[0]
    preceding = re.split(r"\d", before[-LONGEST_PERIOD:])[-1]
    if usual := re.match(r" ?[ap]\.? ?m\b\.?", after, re.I):
        return before, usual[0], after[usual.end() :]
    if not _ZONE.match(after):
        for end in range(len(following), 0, -1):
            if (
                not after[end : end + 1].isalpha()
                and after[end - 1] not in " -+(["
                and is_day_period(after[:end])
            ):
                return before, after[:end], after[end:]
    for start in range(len(before) - len(preceding), len(before)) if preceding != "T" else ():
        if not re.match(r"[A-Za-z]", before[start - 1 : start]) and is_day_period(before[start:]):
            return before[:start], before[start:], after
    return before, "", after


@lru_cache(maxsize=50_000)
def _around(before: str, after: str) -> tuple[str, str, str]:
    before, period, after = _period(before, after)
    after = re.sub(r"(?i)^ ?(uhr|uur|hrs?|h)\b\.?", "", after)
    if zone := _ZONE.match(after) or _BRACKETED.match(after):
        after = after[zone.end() :]
    day = f"{before.removesuffix('T') if before[-2:-1].isdigit() else before} {after}".strip(" ,:-[]")
    return _LAST_WORDS.sub(r"\1", day), period, (zone and zone[1]) or ""


def split_time(cell: str) -> Parts:
    cell = " ".join(cell.split()) if len(cell) <= LONGEST_CELL else ""
    cell = _COMPACT.sub(
        lambda found: "{}-{}-{} {}:{}:{}".format(*(found[at] or "00" for at in (1, 2, 3, 4, 6, 7))), cell
    )
    if not (clock := _find_clock(cell)):
        return Parts(cell)
    hour, minute, second = (int(part or 0) for part in clock.groups())
    day, period, zone = _around(cell[: clock.start()], cell[clock.end() :])
    return Parts(day, hour, 60 * minute + second, period, zone) if re.search(r"\d", day) else Parts(cell)
