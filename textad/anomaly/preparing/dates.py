"""A column of dates, as people and programs save them.

dateparser takes a millisecond a cell, so it is given only the distinct days and zones, which are few.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone, tzinfo
from functools import cache, cached_property, lru_cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from textad.anomaly.preparing.clock_times import split_time
from textad.errors import InputError
from textad.notes import Note, Surface
from textad.reading.day_periods import hour_of_day
from textad.wording import counted, day_in_words

ORDERS = ("day", "month", "year")  # what comes first in a date of three numbers
TRIAL_CELLS = 12
STRAYS = 0.02  # the share of dates that may contradict the others' order
# A date is far if a gap parts it from the rest that is this many times their span, and this long.
FAR_SPANS, FAR_DAYS = 3, 180
_EPOCH, _EXCEL_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_THREE_NUMBERS = re.compile(
    r"(?:[^\W\d]+\W+)?((?!0)\d{4}|\d\d?)[-/. ] ?(\d\d?)[-/. ] ?((?!0)\d{4}|\d\d?)\b\W*\w?"
)
_PLAIN_ISO = re.compile(r"(?a)(?:19|20)\d\d-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|\+00:00)?")
_UNIT = r"[-/ .,']*(?P<unit>[a-z]+)[-/ .']*"
_NUMBERED = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?P<year>\d{{4}}|\d\d(?=q)){_UNIT}(?P<number>\d\d?)(?:-?(?P<weekday>[1-7]))?",
        rf"{_UNIT}(?P<number>\d\d?)[-/ .,']+(?P<year>\d{{4}}|\d\d)",
        rf"(?P<number>\d\d?(?=.*\d{{4}})|\d)(?:st|nd|rd|th)?{_UNIT}(?P<year>\d{{4}}|\d\d)",
    )
]
_WEEK_NAMES = ("w", "wk", "week", "kw", "cw", "woche", "semaine", "semana")
_MONTHS_IN = {"m": 1, "h": 6, **dict.fromkeys(("q", "qtr", "quarter", "quartal", "t", "trimestre"), 3)}
_YEAR_AND_NUMBER = re.compile(r"((?:19|20)\d\d)(?:[-/]|(?=\d\d))(\d\d?)")


class DateOrderError(InputError):
    """The column doesn't show whether the day or the month comes first."""


@dataclass(frozen=True)
class FarDates(Note, kind="far_dates"):
    column: str
    rows: int
    example: str

    def worded(self, surface: Surface) -> str:
        return (
            f"In “{self.column}”, the date of {counted(self.rows, 'row')} lies far from all the others, such as "
            f"{self.example}. It may be mistyped or stand for “none”, and was used as it is."
        )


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

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        days = np.sort(self.days[~np.isnat(self.days)])
        first, last = len(days) // 10, len(days) - 1 - len(days) // 10
        gap = max(FAR_SPANS * (days[last] - days[first]), np.timedelta64(FAR_DAYS, "D"))
        stretch = np.concatenate([[0], np.cumsum(np.diff(days) > gap)])
        far = days[stretch != stretch[first]]
        return (FarDates(self.name, len(far), day_in_words(far[0].item())),) if len(far) else ()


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


@cache
def _named_zones() -> dict[str, str]:
    from babel.core import get_global

    names = {name: name for name in available_timezones()} | dict(get_global("windows_zone_mapping"))
    return {name.lower().replace(" standard", ""): zone for name, zone in names.items()}


def _zone(text: str) -> tzinfo | None:
    """From an offset, an abbreviation, or a name such as US/Eastern or Eastern Standard Time."""
    if "/" in text or text.lower().endswith(" time"):
        name = _named_zones().get(re.sub(" (standard|daylight|summer)", "", text.lower()))
        return ZoneInfo(name) if name else None
    text = re.sub(r"([+-])(\d\d?)$", r"\1\2:00", text.upper().replace(" ", "").replace("−", "-"))
    moment = _in_words(f"1 January 2000 00:00 {text}") if text else None
    return timezone(offset) if moment and (offset := moment.utcoffset()) is not None else None


def _full_year(year: int) -> int:
    return year + (2000 if year < 69 else 1900 if year < 100 else 0)


def _numbered(text: str) -> tuple[int, str, int, int] | None:
    """The year, unit, number and weekday of a week, quarter or the like: 2025-W11, Q1 2025, 1H25."""
    for found in filter(None, (pattern.fullmatch(text) for pattern in _NUMBERED)):
        if (unit := found["unit"].lower()) in (*_WEEK_NAMES, *_MONTHS_IN) and not re.fullmatch(
            r"\d+[hm]\d\d", text
        ):
            weekday = int(found.groupdict().get("weekday") or 1)
            return _full_year(int(found["year"])), unit, int(found["number"]), weekday
    return None


def _day(text: str, order: str) -> datetime | None:
    if found := _YEAR_AND_NUMBER.fullmatch(text):
        return datetime(int(found[1]), int(found[2]), 1)
    if found := re.fullmatch(r"(\d\d?)[-/.]((?:19|20)\d\d)", text):
        return datetime(int(found[2]), int(found[1]), 1)
    if _NUMBER.fullmatch(text):
        return _from_number(text)
    if match := _THREE_NUMBERS.fullmatch(re.sub(r"(?<=^\d{4}-\d\d-\d\d)/.*", "", text)):  # a span's start
        first, second, third = map(int, match.groups())
        by_order = {"day": (third, second, first), "month": (third, first, second)}
        year, month, day = by_order.get("year" if first > 31 else order, (first, second, third))
        return datetime(_full_year(year), month, day)
    if re.fullmatch(r"\d{4}-\d{3}", text):
        return datetime.strptime(text, "%Y-%j")
    if numbered := _numbered(text):
        year, unit, number, weekday = numbered
        if unit in _WEEK_NAMES:
            return datetime.fromisocalendar(year, number, weekday)
        return datetime(year, (number - 1) * _MONTHS_IN[unit] + 1, 1)
    # dateparser passes over a letter or two, and would take the 3 of "2025-P03" for March.
    is_worded = re.search(r"[a-zA-Z]{3}|[^\W\d\x00-\x7f]", text) and re.search(r"\d", text)
    return moment.replace(tzinfo=None) if is_worded and (moment := _in_words(text)) else None


def _with_weeks(cells: Sequence[str]) -> Sequence[str]:
    """2025-11 is a month, unless many such numbers pass 12."""
    numbers = [int(found[2]) for cell in set(cells) if (found := _YEAR_AND_NUMBER.fullmatch(cell.strip()))]
    if sum(12 < number <= 53 for number in numbers) < 2 or max(numbers) > 53:
        return cells
    return [
        _YEAR_AND_NUMBER.sub(r"\1-W\2", cell.strip()) if len(cell.strip()) < 8 else cell for cell in cells
    ]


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


def _unreadable(cells: Sequence[str]) -> list[str] | None:
    """Of a few filled cells, those that can't be read, unless most can."""
    filled = [cell for cell in _with_weeks(cells) if cell.strip()]
    days = {at: split_time(filled[at]).day for at in range(0, len(filled), len(filled) // TRIAL_CELLS + 1)}
    unread = [
        filled[at] for at, day in days.items() if not (_readable(day, "day") or _readable(day, "month"))
    ]
    return unread if 2 * len(unread) >= len(days) else None


def are_dates(cells: Sequence[str]) -> bool:
    return _unreadable(cells) is None


def read_dates(name: str, cells: Sequence[str], order: str | None = None) -> Dates:
    if (unread := _unreadable(cells)) is not None:
        example = f", such as “{unread[0][:60]}”" if unread else ""
        raise InputError(
            f"Most of the column “{name}” can't be read as dates{example}. "
            "Write them like 2025-03-14 or 2025-03-14 09:10, or choose another time column, or none."
        )
    if order is None and all(map(_PLAIN_ISO.fullmatch, cells)):  # as programs write it; ten times as fast
        with suppress(ValueError):
            return Dates(name, np.array([cell[:19] for cell in cells], "datetime64[s]"))
    cells = _with_weeks(cells)
    parts = {cell: split_time(cell) for cell in dict.fromkeys(cells)}
    spellings = list(dict.fromkeys(part.day for part in parts.values()))
    order = order or _order(spellings, name)
    days = {day: _readable(day, order) for day in spellings}
    counts = Counter(part.zone for part in parts.values())
    zones = {text: zone for text, _ in counts.most_common() if (zone := _zone(text))}
    usual = next(iter(zones.values()), None)
    # A word that stands beside 21:10 doesn't tell the half of the day, whatever it means in another language.
    fillers = {
        part.period for part in parts.values() if part.hour > 12 and not re.search(r"(?i)p\W*m", part.period)
    }
    moments = {}
    for cell, part in parts.items():
        if (
            start := days[part.day]
        ) and 1000 < start.year < 9000:  # programs write years 1 and 9999 for "none"
            hour = part.hour if part.period in fillers else hour_of_day(part.hour, part.period)
            moments[cell] = start + timedelta(hours=hour, seconds=part.seconds)
            if (zone := zones.get(part.zone, usual)) != usual:
                moments[cell] = moments[cell].replace(tzinfo=zone).astimezone(usual).replace(tzinfo=None)
    if not moments:
        raise InputError(f"No date in “{name}” has the {order} first. Choose another order.", "--date-order")
    return Dates(name, np.array([moments.get(cell) for cell in cells], "datetime64[s]"))
