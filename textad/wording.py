"""Numbers, quotations and lists in sentences."""

import re
from collections.abc import Iterable, Sequence
from datetime import date


def counted(number: int, noun: str) -> str:
    plural = re.sub("(?<=[^aeiou])y$", "ie", noun) + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def one_line(text: str, limit: int) -> str:
    line = " ".join(text[: 4 * limit].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def joined(phrases: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def distinct_labels(labels: Iterable[str]) -> list[str]:
    """Streamlit tells options apart by their labels, so of two alike it would always choose the same."""
    given: dict[str, None] = {}
    for label in labels:
        numbered = (f"{label} ({number})" for number in range(2, len(given) + 3))
        given[next(free for free in numbered if free not in given) if label in given else label] = None
    return list(given)


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"
