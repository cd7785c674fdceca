"""A chat as WhatsApp exports it, from Android or an iPhone, in any locale."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice

from textad.reading.corpus import Batches, Detected
from textad.reading.day_periods import LONGEST_PERIOD, hour_of_day, is_day_period
from textad.reading.formats.logs import LEVELS
from textad.reading.formats.whatsapp_notes import DIRECTION_MARKS, typed_text
from textad.reading.notes import Oddities
from textad.reading.sources.decoding import TextFile
from textad.reading.tables.frames import record_frames

CHAT_NAME = re.compile(
    r"(^|/)(_chat( \(?\d+\)?)?|(WhatsApp[- ](?i:chat)|(Chat|Discussion|Conversa|Чат) (\w+ )?WhatsApp)[^/]*)\.txt$"
)
UNMARKED = str.maketrans("\u202f\xa0", "  ", DIRECTION_MARKS)
DATE = re.compile(r"(\d{1,4})[-/.] ?(\d\d?)[-/.] ?(\d{1,4})")
CLOCK = re.compile(r"(\d\d?)(?:[:.]| h )(\d\d)(?:[:.](\d\d))?")
WORDS = rf"[^\d\]]{{0,{LONGEST_PERIOD}}}?"
# Android gives no seconds, which tells it from most logs.
STAMP = re.compile(
    rf"\[(?P<iphone>(?:{DATE.pattern}\D{WORDS}{CLOCK.pattern}|{CLOCK.pattern}\D{WORDS}{DATE.pattern}){WORDS})\] "
    rf"|(?P<android>{DATE.pattern}\D{WORDS}\d\d?(?:[:.]| h )\d\d{WORDS}) [-–] "
)
SENDER = re.compile(r"(.{1,60}?):(?: |$)")
QUOTATION_MARK = re.compile('["“”„«»「」]')
INCHES = re.compile(r'^[^"]*\d"')
LOG_LEVEL = re.compile(rf"\b({LEVELS})\b")
PROGRAM_LOG = re.compile(r"\[\d{4}[^]]*\] [a-z][!-~]*:")
# "At" and "o'clock", which don't change the hour.
FILLERS = frozenset({"", "h", "à", "às", "um", "uhr", "kl", "klo", "гч", "г", "น"})
LONGEST_UNKNOWN_WORD = 12
FEWEST_REPEATS = 3  # of a name's second half, before it is taken for that
Order = tuple[int, int, int]  # the places of the year, the month and the day


def _words(stamp: str) -> str:
    return CLOCK.sub("", DATE.sub(" ", stamp, 1), 1).strip(" ,.،-–[]")


def _stamp(line: str) -> re.Match[str] | None:
    """A line of a message may begin with a date too, but has other words after it."""
    stamp = STAMP.match(line.translate(UNMARKED))
    words = _words(stamp[0]) if stamp else ""
    return stamp if len(words) <= LONGEST_UNKNOWN_WORD or is_day_period(words) else None


def _is_quoted(sender: re.Match[str]) -> bool:
    """Whether the colon is inside quotation marks, as in a notice of a group's new name."""
    return len(QUOTATION_MARK.findall(INCHES.sub("", sender[1]))) % 2 == 1 and bool(
        QUOTATION_MARK.search(sender.string, sender.end())
    )


def is_chat(name: str, sample: list[str]) -> bool:
    lines = [line for line in sample if line.strip()]
    if not lines or not _stamp(lines[0]):
        return False
    stamps = list(filter(None, map(_stamp, lines)))
    senders = [found for stamp in stamps if (found := SENDER.match(stamp.string, stamp.end()))]
    people = sum(not LOG_LEVEL.search(found[1]) and not PROGRAM_LOG.match(found.string) for found in senders)
    return bool(senders) if CHAT_NAME.search(name) else 2 * people > len(stamps)


@dataclass(frozen=True)
class _Chat:
    """What only the whole chat shows."""

    order: Order | None  # None if the day can't be told from the month
    people: frozenset[str]  # up to the first colon
    have_colons: frozenset[str]  # those of them whose names go on after it, as "Work: Ann" does

    @classmethod
    def of(cls, text: TextFile) -> "_Chat":
        dates, following = set(), defaultdict[str, Counter[str]](Counter)
        for stamp in filter(None, map(_stamp, text.lines())):
            dates.add(DATE.findall(stamp[0])[0])
            if (sender := SENDER.match(stamp.string, stamp.end())) and not _is_quoted(sender):
                more = SENDER.match(stamp.string, sender.end())
                following[sender[1]][more[1] if more else ""] += 1
        have_colons = (
            name
            for name, rests in following.items()
            if "" not in rests and rests.total() >= max(FEWEST_REPEATS, 2 * len(rests))
        )
        # Where everyone writes so, it is a habit of the chat.
        return cls(_order(dates), frozenset(following), frozenset(have_colons if len(following) > 1 else ()))

    def sender(self, stamp: re.Match[str]) -> tuple[str, int] | None:
        """The name, and where the message starts."""
        if not (found := SENDER.match(stamp.string, stamp.end())) or found[1] not in self.people:
            return None
        if found[1] in self.have_colons:
            found = SENDER.match(stamp.string, found.end()) or found
        return stamp.string[stamp.end() : found.end(1)].strip("~ "), found.end()


def read_chat(text: TextFile) -> Batches:
    odd = Oddities()
    frames = record_frames(_rows(text, _Chat.of(text), odd), text.file.name)
    return Batches(frames, Detected("whatsapp", text.encoding), chain(text.notes, odd), ("text",))


def _rows(text: TextFile, chat: _Chat, odd: Oddities) -> Iterator[dict[str, str]]:
    for number, lines in text.entries(_stamp):
        if not (stamp := _stamp(lines[0])):
            continue  # blank lines at the top
        if sender := chat.sender(stamp):
            name, end = sender
            # The line as it was typed, with its own spaces and marks, from where the message starts.
            kept = (at for at, letter in enumerate(lines[0]) if letter not in DIRECTION_MARKS)
            start = next(islice(kept, end - 1, None)) + 1
            if message := typed_text(
                "\n".join([lines[0][start:], *lines[1:]]).strip(), bool(stamp["iphone"])
            ):
                yield {
                    "time": _time(stamp["iphone"] or stamp["android"], chat.order),
                    "sender": name,
                    "text": message,
                }
                continue
        odd.add("notice", number)


def _order(dates: set[tuple[str, str, str]]) -> Order | None:
    first, second, third = ({int(date[place]) for date in dates} for place in range(3))
    if max(first) > 31 or (max(third) <= 31 and len(third) > 2 * len(first)):
        return 0, 1, 2
    return {(True, False): (2, 1, 0), (False, True): (2, 0, 1)}.get((max(first) > 12, max(second) > 12))


def _time(stamp: str, order: Order | None) -> str:
    """In ISO form, or as it was typed where that would take a guess."""
    words = _words(stamp)
    is_filler = "".join(filter(str.isalpha, words)).lower() in FILLERS
    if order and (clock := CLOCK.search(DATE.sub(" ", stamp, 1))) and (is_filler or is_day_period(words)):
        year, month, day = (int(DATE.findall(stamp)[0][place]) for place in order)
        hour, minute, second = (int(part or 0) for part in clock.groups())
        hour = hour if is_filler else hour_of_day(hour, words)
        with suppress(ValueError):
            moment = datetime(year + 2000 * (year < 100), month, day, hour, minute, second)
            if 2000 <= moment.year < 2100:  # not the Thai or the Persian calendar
                return moment.isoformat()
    return stamp
