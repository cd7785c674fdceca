"""A chat as WhatsApp exports it, from Android or an iPhone, in any locale."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import chain, islice

from textad import limits
from textad.reading.corpus import Batches, Detected
from textad.reading.notes import Oddities
from textad.reading.sources.decoding import TextFile
from textad.reading.tables.frames import record_frames

CHAT_NAME = re.compile(
    r"(^|/)(_chat( \(?\d+\)?)?|(WhatsApp[- ](?i:chat)|(Chat|Discussion|Conversa|Чат) (\w+ )?WhatsApp)[^/]*)\.txt$"
)
DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
UNMARKED = str.maketrans("\u202f\xa0", "  ", DIRECTION_MARKS)
DATE = re.compile(r"(\d{1,4})[-/.] ?(\d\d?)[-/.] ?(\d{1,4})")
CLOCK = re.compile(r"(\d\d?)(?:[:.]| h )(\d\d)(?:[:.](\d\d))?")
# Android gives no seconds, which tells it from most logs.
STAMP = re.compile(
    rf"\[(?P<iphone>(?:{DATE.pattern}\D{{1,12}}{CLOCK.pattern}"
    rf"|{CLOCK.pattern}\D{{1,12}}{DATE.pattern})[^\d\]]{{0,12}})\] "
    rf"|(?P<android>{DATE.pattern}\D{{1,12}}\d\d?(?:[:.]| h )\d\d\D{{0,12}}?) [-–] "
)
SENDER = re.compile(r"([^:\"“„«]{1,60}):(?: |$)")
LOG_LEVEL = re.compile(r"\b(TRACE|DEBUG|INFO|NOTICE|WARN(ING)?|ERROR|FATAL|CRITICAL)\b")
PROGRAM_LOG = re.compile(r"\[\d{4}[^]]*\] [a-z][!-~]*:")
LEFT_OUT = re.compile(r"<[^\W\d][^<>]*>")  # <Media omitted>, in any language
MORNING = frozenset({"am", "vorm", "öö", "πμ", "sa", "ص", "上午", "凌晨", "清晨", "早上", "午前", "오전"})
AFTERNOON = frozenset({"pm", "nachm", "ös", "μμ", "ch", "م", "中午", "下午", "傍晚", "晚上", "午後", "오후"})
# "At" and "o'clock", which don't change the hour.
FILLERS = frozenset({"", "h", "à", "às", "um", "kl", "klo", "гч", "г", "น"})
Order = tuple[int, int, int]  # the places of the year, the month and the day


def _stamp(line: str) -> re.Match[str] | None:
    return STAMP.match(line.translate(UNMARKED))


def is_chat(name: str, sample: list[str]) -> bool:
    lines = [line for line in sample if line.strip()]
    if not lines or not _stamp(lines[0]):
        return False
    stamps = list(filter(None, map(_stamp, lines)))
    senders = [found for stamp in stamps if (found := SENDER.match(stamp.string, stamp.end()))]
    people = sum(not LOG_LEVEL.search(found[1]) and not PROGRAM_LOG.match(found.string) for found in senders)
    return bool(senders) if CHAT_NAME.search(name) else 2 * people > len(stamps)


def read_chat(text: TextFile) -> Batches:
    odd, order = Oddities(), _order(text.lines())
    rows = (
        {"time": _time(stamp, order), "sender": sender, "text": message}
        for stamp, sender, message in _messages(text, odd)
    )
    detected = Detected("whatsapp", text.encoding)
    return Batches(record_frames(rows, text.file.name), detected, chain(text.notes, odd), ("text",))


def _messages(text: TextFile, odd: Oddities) -> Iterator[tuple[str, str, str]]:
    for number, stamp, lines in _entries(text):
        sender = SENDER.match(stamp.string, stamp.end())
        # The line as it was typed, with its own spaces and marks, from where the message starts.
        kept = (at for at, letter in enumerate(lines[0]) if letter not in DIRECTION_MARKS)
        start = next(islice(kept, sender.end() - 1, None)) + 1 if sender else 0
        message = "\n".join([lines[0][start:], *lines[1:]]).strip()
        # An iPhone puts a direction mark before its own words.
        is_notice = stamp["iphone"] and message.startswith("\u200e")
        if not sender or is_notice or LEFT_OUT.fullmatch(message.strip(DIRECTION_MARKS)):
            odd.add("notice", number)
        else:
            yield stamp["iphone"] or stamp["android"], sender[1].strip("~ "), message


def _entries(text: TextFile) -> Iterator[tuple[int, re.Match[str], list[str]]]:
    """Each line that starts with a time, with the lines that continue it."""
    entry, size, longest = None, 0, limits.TEXT_CHARACTERS.value
    for number, line in enumerate((line.rstrip("\r\n") for line in text.lines()), 1):
        if stamp := _stamp(line):
            if entry:
                yield entry
            entry, size = (number, stamp, [line]), 0
        elif entry:
            entry[2].append(line)
            if (size := size + len(line) + 1) > longest:
                limits.TEXT_CHARACTERS.check(size, f"The message at line {entry[0]:,} of {text.file.name}")
    if entry:
        yield entry


def _order(lines: Iterable[str]) -> Order | None:
    """None if the day can't be told from the month."""
    dates = {DATE.findall(stamp[0])[0] for stamp in map(_stamp, lines) if stamp}
    first, second, third = ({int(date[place]) for date in dates} for place in range(3))
    if max(first) > 31 or (max(third) <= 31 and len(third) > 2 * len(first)):
        return 0, 1, 2
    return {(True, False): (2, 1, 0), (False, True): (2, 0, 1)}.get((max(first) > 12, max(second) > 12))


def _time(stamp: str, order: Order | None) -> str:
    """In ISO form, or as it was typed where that would take a guess."""
    rest = DATE.sub(" ", stamp, 1)
    word = "".join(filter(str.isalpha, rest)).lower()
    if order and (clock := CLOCK.search(rest)) and word in MORNING | AFTERNOON | FILLERS:
        year, month, day = (int(DATE.findall(stamp)[0][place]) for place in order)
        hour, minute, second = (int(part or 0) for part in clock.groups())
        hour = hour if word in FILLERS else hour % 12 + 12 * (word in AFTERNOON)
        with suppress(ValueError):
            moment = datetime(year + 2000 * (year < 100), month, day, hour, minute, second)
            if 2000 <= moment.year < 2100:  # not the Thai or the Persian calendar
                return moment.isoformat()
    return stamp
