"""Words for the time of day, such as "p. m.", "오후" and "in the afternoon", from Unicode's locale data."""

import unicodedata
from collections import Counter, defaultdict
from functools import cache
from typing import Any

LONGEST_PERIOD = 25  # characters
_HALVES = {"am": range(12), "pm": range(12, 24)}
# As earlier editions had them, which older phones still follow.
_OLDER = {"vorm": _HALVES["am"], "nachm": _HALVES["pm"], "傍晚": range(17, 20)}
_MOMENTS = {"midnight": [0], "noon": [12]}


def _key(words: str) -> str:
    folded = unicodedata.normalize("NFC", words.casefold())
    return "".join(letter for letter in folded if unicodedata.category(letter)[0] in "LM")


@cache
def _periods() -> dict[str, Counter[int]]:
    """For each word, how many languages use it for each hour."""
    from babel import Locale, localedata

    periods = defaultdict[str, Counter[int]](Counter)
    for locale in (Locale(name) for name in localedata.locale_identifiers() if "_" not in name):
        # The smallest languages have no rules, and their abbreviations are other languages' words.
        for name, rules in locale.day_period_rules.get(None, {}).items():
            if "from" in (rule := rules[0]):
                start, end = rule["from"] // 3600, rule["before"] // 3600
                hours = [hour % 24 for hour in range(start, end + 24 * (end <= start))]
                for word in _names(locale, name):
                    periods[word].update(hours)
        for name, moments in (_HALVES | _MOMENTS).items() if locale.day_period_rules else ():
            for word in _names(locale, name):
                periods[word].update(moments)
    for word, span in _OLDER.items():
        periods[word].update(span)
    return {
        word: hours for word, hours in periods.items() if len(word) > 1 or word in "ap" or not word.isascii()
    }


def _names(locale: Any, period: str) -> set[str]:
    widths = locale.day_periods["format"]
    return {_key(names[period]) for names in widths.values() if period in names} - {""}


@cache
def is_day_period(words: str) -> bool:
    key = _key(words)
    return bool(key) and (key in _HALVES or key in _periods())


@cache
def hour_of_day(hour: int, period: str) -> int:
    """The hour from 0 to 23, of the two that a 12-hour clock may mean, that lies in or nearest the period."""
    if not 0 < hour <= 12 or not is_day_period(period):
        return hour
    key = _key(period)
    usual = Counter(_HALVES[key]) if key in _HALVES else _periods()[key]
    return min(
        (hour % 12, hour % 12 + 12),
        key=lambda one: (-usual[one], min(min((one - other) % 24, (other - one) % 24) for other in usual)),
    )
