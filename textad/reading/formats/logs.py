"""A program's log. An entry starts with a time or a level, and runs on to the next one, as a stack trace does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from statistics import median_low

from textad.reading.corpus import Batches, Detected
from textad.reading.notes import Oddities
from textad.reading.sources.decoding import TextFile
from textad.reading.sources.files import extension
from textad.reading.tables.frames import text_frames

LEVELS = "TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|FATAL|CRITICAL"
# Times first: Java's own logger gives the level on an entry's second line.
MARKS = (
    re.compile(r"\d:\d\d:\d\d|[-T]\d\d\.\d\d\.\d\d"),
    re.compile(r"(?<![\d.])(?:\d{4}[-/.]\d\d[-/.]\d\d|\d\d?[-/.]\d\d?[-/.]\d{4}|1\d{9}(?:\d{3})?)(?!\d)"),
    re.compile(rf"(?<![A-Z])(?:{LEVELS})\b|^\[?(?:{LEVELS.lower()}|trce|dbug|fail|crit)[]:]"),
)
OPENING_WORDS, OPENING_CHARACTERS = 6, 200
# Of the lines that are not indented. A chained traceback has five such lines without a time.
LEAST_SHARE = 0.15


def _is_indented(line: str) -> bool:
    """One space may only pad a level, as in " INFO"."""
    return line.startswith(("\t", "  ", " \t")) or not line.strip()


def _place(mark: re.Pattern[str], line: str) -> int | None:
    """How many words come before the mark."""
    if _is_indented(line) or not (found := mark.search(line, 0, OPENING_CHARACTERS)):
        return None
    return len(line[: found.start() + 1].split()) - 1


@dataclass(frozen=True)
class EntryStart:
    mark: re.Pattern[str] | None = None  # without one, any line that is not indented
    latest_place: int = 0

    def __call__(self, line: str) -> bool:
        if self.mark is None:
            return not _is_indented(line)
        place = _place(self.mark, line)
        return place is not None and place <= self.latest_place


def find_entry_start(name: str, sample: list[str]) -> EntryStart | None:
    """None unless this is a log. One that is not named so must open with an entry, or have mostly entries."""
    is_named = extension(name) == "log"
    lines = [line for line in sample if not _is_indented(line)]
    found = []
    for mark in MARKS:
        places = [at for line in lines if (at := _place(mark, line)) is not None and at < OPENING_WORDS]
        if len(places) < 2:
            continue
        start = EntryStart(mark, median_low(places) + 1)
        share = sum(map(start, lines)) / len(lines)
        if share >= (LEAST_SHARE if start(lines[0]) and (is_named or len(places) >= 5) else 0.5):
            found.append((share, start))
    if found:
        most = max(share for share, _ in found)
        return next(start for share, start in found if share >= 0.8 * most)
    return EntryStart() if is_named and lines and not _is_indented(sample[0]) else None


def has_long_entries(start: EntryStart, sample: list[str]) -> bool:
    """Whether it opens with an entry, as a table with a header doesn't, and some entry has further lines."""
    return bool(start.mark) and start(sample[0]) and not all(map(start, filter(str.strip, sample)))


def read_log(text: TextFile, start: EntryStart) -> Batches:
    odd = Oddities()

    def entries() -> Iterator[str]:
        for first, lines in text.entries(start):
            for number, line in enumerate(lines[1:], first + 1):
                if line.strip():
                    odd.add("continued", number)
            while lines and not lines[-1].strip(" \t\x1a"):
                lines.pop()
            if lines:
                yield "\n".join(lines)

    return Batches(text_frames(entries()), Detected("log", text.encoding), chain(text.notes, odd), ("text",))
