"""Bytes to characters. chardet names the encoding, unless the user does."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO

from textad import limits
from textad.errors import InputError
from textad.reading.messages import listed
from textad.reading.notes import ReadingNote
from textad.reading.sources.files import File

EXAMINED_BYTES = 16 * limits.MEGABYTE  # a streamed file may be larger than the memory
# chardet would take an English file from Excel for one of these, if it has only a £ or a ½.
# ISO-8859-1 must stay in: it is chardet's way to Windows-1252.
LEFT_OUT = (
    "cp437 cp720 cp737 cp852 cp856 cp862 iso8859-4 iso8859-15 iso8859-16 hp-roman8 "
    "mac-cyrillic mac-iceland mac-latin2 mac-turkish"
)
# Python refuses these two names for a file with no byte order mark, so chardet picks the order.
WIDE = {name: [name, f"{name}-le", f"{name}-be"] for name in ("utf-16", "utf-32")}
# A line holds several cells, or a text with JSON escapes, so it may be longer than one text.
TEXTS_PER_LINE = 8
EXAMPLE = re.compile(r"[^\x00-\x7f][^\r\n]{0,40}")


@dataclass(frozen=True)
class GuessedEncoding(ReadingNote, kind="guessed_encoding"):
    encoding: str
    example: str = ""  # where letters are rare, nobody would otherwise come across a wrong one

    @property
    def sentence(self) -> str:
        example = f", which gives {listed([self.example])}" if self.example else ""
        advice = "If letters look wrong, set the encoding."
        return f"The file is not UTF-8 and was read as {self.encoding}{example}. {advice}"


class TextFile:
    """`markup` is for a file that may declare its own encoding."""

    def __init__(self, file: File, encoding: str | None, *, markup: bool = False) -> None:
        self.file, self._lines_read = file, 0
        given = codec_name(encoding) if encoding else None
        self.notes: tuple[GuessedEncoding, ...] = ()
        if given and given not in WIDE:
            self.encoding = given
            return
        head = file.head(EXAMINED_BYTES + 1)
        self.encoding = _detected(head, file.name, markup, given)
        if not (given or self.encoding.startswith("utf")):
            self.notes = (GuessedEncoding(self.encoding, _example(head, self.encoding)),)

    def read(self, most: int = -1) -> str:
        with self._open() as stream:
            return stream.read(most).removeprefix("\ufeff")

    def whole(self, texts: int = 1) -> str:
        """The file, which may be `texts` times as long as one text."""
        # Two over: room for a byte order mark, and for the character that shows the text is too long.
        text = self.read(limits.TEXT_CHARACTERS.value * texts + 2)
        limits.TEXT_CHARACTERS.check(len(text) / texts, self.file.name)
        return text

    def lines(self) -> Iterator[str]:
        """Lines with their ends. Only CR, LF and CRLF end one, unlike in `str.splitlines`."""
        longest = limits.TEXT_CHARACTERS.value * TEXTS_PER_LINE
        with self._open() as stream:
            for self._lines_read, line in enumerate(iter(partial(stream.readline, longest + 1), ""), 1):
                if len(line) > longest:
                    limits.TEXT_CHARACTERS.check(len(line), f"{self.file.name}, line {self._lines_read:,},")
                # Files that were joined end to end have a byte order mark at each seam.
                if line := line.lstrip("\ufeff"):
                    yield line

    def entries(self, starts_one: Callable[[str], object]) -> Iterator[tuple[int, list[str]]]:
        """Each run of lines, without their ends, up to the next that starts one; with the number of its first."""
        first, entry, size, longest = 1, list[str](), 0, limits.TEXT_CHARACTERS.value
        for number, line in enumerate((line.rstrip("\r\n") for line in self.lines()), 1):
            if entry and starts_one(line):
                yield first, entry
                first, entry, size = number, [], 0
            elif entry and (size := size + len(line) + 1) > longest:
                limits.TEXT_CHARACTERS.check(size, f"The text from line {first:,} of {self.file.name}")
            entry.append(line)
        if entry:
            yield first, entry

    @contextmanager
    def _open(self) -> Iterator[IO[str]]:
        self._lines_read = 0
        try:
            with self.file.open() as stream:
                yield io.TextIOWrapper(stream, self.encoding, newline="")
        except UnicodeError as error:
            unread = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            line = self._lines_read + unread.count(b"\n") + 1
            raise InputError(
                f"{self.file.name}, line {line:,}: the bytes are not {self.encoding} text. "
                "Choose another encoding, or save the file as UTF-8.",
                option="--encoding",
            ) from None


def _detected(head: bytes, file_name: str, markup: bool, wide: str | None) -> str:
    import chardet

    usual = f"{wide}-le" if wide else "utf-8"
    found = chardet.detect(
        head,
        max_bytes=EXAMINED_BYTES,
        prefer_superset=True,
        compat_names=False,
        include_encodings=WIDE[wide] if wide else None,
        exclude_encodings=None if markup else LEFT_OUT.split(),
        no_match_encoding=usual,
        empty_input_encoding=usual,
    )["encoding"]
    # chardet also names none for a log with colour codes, but that has no zero bytes.
    if found is None and 0 in head and not wide:
        raise InputError(
            f"{file_name} is not text, nor a format that textad reads. Save it as CSV, XLSX, TXT or DOCX, "
            "or set the encoding if it is text.",
            option="--encoding",
        )
    return usual if found is None or (found == "cp1252" and head.isascii()) else codec_name(found)


def _example(head: bytes, encoding: str) -> str:
    text = head.decode(encoding, "ignore")
    if not (found := EXAMPLE.search(text)):
        return ""
    *_, word_start = re.split(r"\s", text[max(0, found.start() - 20) : found.start()])
    return (word_start + found[0]).strip()


def codec_name(encoding: str) -> str:
    try:
        b"a".decode(encoding, "ignore")
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} is not an encoding. Use a name such as utf-8, utf-16, cp1252 or shift_jis.",
            option="--encoding",
        ) from None
