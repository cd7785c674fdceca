"""A column of dates, as people and programs save them.

dateparser takes a millisecond a cell, so it is given only the distinct days and zones, which are few.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from textad.errors import InputError

ORDERS = ("day", "month", "year")  # what comes first in a date of three numbers
TRIAL_CELLS, LONGEST_CELL = 12, 80
STRAYS = 0.02  # the share of dates that may contradict the others' order
_EPOCH, _EXCEL_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_THREE_NUMBERS = re.compile(
    r"(?:[^\W\d]+\W+)?([1-9]\d{3}|\d\d?)[-/. ] ?(\d\d?)[-/. ] ?([1-9]\d{3}|\d\d?)\b\W*\w?"
)
_CLOCK = re.compile(
    r"(?:\bat |\bum |T)?(?<!\d)(\d\d?)(?:[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b\.?)?"
    r"(?: ?((?:GMT|UTC)? ?[+-]\d\d?(?::?\d\d)?(?![\d./-])|(?-i:Z|UTC|[A-Z]{1,3}T)\b))?(?: ?[(\[].*[)\]])?",
    re.IGNORECASE,
)


class DateOrderError(InputError):
    """The column doesn't show whether the day or the month comes first."""


@dataclass(frozen=True)
class Dates:
    name: str
    times: (
        np.ndarray
    )  # datetime64[s] for each row, on the clock of the commonest zone; NaT where there is none

    @property
    def missing(self) -> int:
        return int(np.isnat(self.times).sum())

    @cached_property
    def days(self) -> np.ndarray:
        return self.times.astype("datetime64[D]")

    @cached_property
    def extent(self) -> tuple[date, date]:
        return np.nanmin(self.days).item(), np.nanmax(self.days).item()


def _from_number(text: str) -> datetime | None:
    number = float(text.replace(",", "."))
    if 1800 <= number < 2200 and number.is_integer():
        return datetime(int(number), 1, 1)
    if 1e4 < number < 1e5:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86400))
    if re.fullmatch(r"(19|20)\d{6}(\d{6})?", text):
        return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    seconds = (number / 1000**power for power in range(4))  # Unix time, down to nanoseconds
    return next((_EPOCH + timedelta(seconds=one) for one in seconds if 3e8 < one < 5e9), None)


@lru_cache(maxsize=50_000)
def _in_words(text: str) -> datetime | None:
    import dateparser

    settings: Any = {
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["month", "year"],
        "PREFER_DAY_OF_MONTH": "first",
    }
    return dateparser.parse(text, settings=settings)


def _offset(zone: str) -> timedelta | None:
    zone = re.sub(r"([+-])(\d\d?)$", r"\1\2:00", zone.replace(" ", ""))
    return moment.utcoffset() if zone and (moment := _in_words(f"1 January 2000 00:00 {zone}")) else None


def _day(text: str, order: str) -> datetime | None:
    if _NUMBER.fullmatch(text):
        return _from_number(text)
    if match := _THREE_NUMBERS.fullmatch(text):
        first, second, third = map(int, match.groups())
        by_order = {"day": (third, second, first), "month": (third, first, second)}
        year, month, day = by_order.get("year" if first > 31 else order, (first, second, third))
        return datetime(year + (2000 if year < 69 else 1900 if year < 100 else 0), month, day)
    if re.fullmatch(r"\d{4}-\d\d", text):
        return datetime.strptime(text, "%Y-%m")
    is_worded = re.search(r"[^\W\d]", text) and re.search(r"\d", text)
    return moment.replace(tzinfo=None) if is_worded and (moment := _in_words(text)) else None


def _split(cell: str) -> tuple[str, int, str]:
    """The day's text, the second of the day, and the zone's text."""
    cell = " ".join(cell.split()) if len(cell) <= LONGEST_CELL else ""
    if not (clock := _CLOCK.search(cell)):
        return cell, 0, ""
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3])
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4].lower() == "p")
    day = f"{cell[: clock.start()]} {cell[clock.end() :]}".strip(" ,:-[]")
    return day, 3600 * hour + 60 * minute + second, clock[5] or ""


def _order(days: Sequence[str], name: str) -> str:
    matches = filter(None, map(_THREE_NUMBERS.fullmatch, days))
    dates = np.array([list(map(int, match.groups())) for match in matches], int).reshape(-1, 3)
    first, second, third = dates[dates[:, 0] <= 31].T
    if (third <= 31).all() and len(set(third)) > 2 * max(len(set(first)), len(set(second))):
        return "year"  # a year varies less than a day
    day_first, month_first = (first > 12).sum(), (second > 12).sum()
    if (first == second).all() or min(day_first, month_first) < STRAYS * max(day_first, month_first):
        return "day" if day_first >= month_first else "month"
    example = next(at for at in range(len(first)) if first[at] != second[at])
    cause = "mixes dates that have the day first with others that have the month first"
    if not day_first:
        cause = (
            f"has dates such as {first[example]}/{second[example]}, where either number could be the month"
        )
    raise DateOrderError(f"The column “{name}” {cause}. Say which comes first.", "--date-order day|month")


def _readable(text: str, order: str) -> datetime | None:
    with suppress(ValueError, OverflowError):  # a day that no month has
        return _day(text, order)
    return None


def are_dates(cells: Sequence[str]) -> bool:
    """Whether most of a few filled cells can be read."""
    filled = [cell for cell in cells if cell.strip()]
    days = [_split(cell)[0] for cell in filled[:: len(filled) // TRIAL_CELLS + 1]]
    return 2 * sum(bool(_readable(day, "day") or _readable(day, "month")) for day in days) > len(days)


def read_dates(name: str, cells: Sequence[str], order: str | None = None) -> Dates:
    if not are_dates(cells):
        example = next((f", such as “{cell[:40]}”" for cell in cells if cell.strip()), "")
        raise InputError(
            f"Most of the column “{name}” can't be read as dates{example}. "
            "A date needs its month and year. Choose another time column, or none."
        )
    parts = {cell: _split(cell) for cell in dict.fromkeys(cells)}
    spellings = list(dict.fromkeys(day for day, _, _ in parts.values()))
    order = order or _order(spellings, name)
    days = {day: _readable(day, order) for day in spellings}
    zones = Counter(zone for _, _, zone in parts.values())
    offsets = {zone: offset for zone, _ in zones.most_common() if (offset := _offset(zone)) is not None}
    usual = next(iter(offsets.values()), timedelta())
    moments = {
        cell: start + timedelta(seconds=second) + (usual - offsets.get(zone, usual))
        for cell, (day, second, zone) in parts.items()
        if (start := days[day]) and 1000 < start.year < 9000  # programs write years 1 and 9999 for "none"
    }
    if not moments:
        raise InputError(f"No date in “{name}” has the {order} first. Choose another order.", "--date-order")
    return Dates(name, np.array([moments.get(cell) for cell in cells], "datetime64[s]"))
