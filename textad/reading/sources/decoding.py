"""Bytes to characters. chardet names the encoding, unless the user does."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO

from textad import limits
from textad.errors import InputError
from textad.reading.remarks import ReadingNote
from textad.reading.sources.files import File

FIRST_LINES, FIRST_BYTES = 6, 40
SAMPLE_LINES = 500
SAMPLE_LINE_BYTES = 4096
# chardet would take an English file from Excel for one of these, if it has a ’, a £ or a ½.
RARE = (
    "cp437 cp720 cp737 cp852 cp856 cp862 iso8859-4 iso8859-15 iso8859-16 "
    "mac-cyrillic mac-iceland mac-latin2 mac-turkish"
)
# A line holds several cells, or a text with JSON escapes, so it may be longer than one text.
TEXTS_PER_LINE = 8


@dataclass(frozen=True)
class GuessedEncoding(ReadingNote, kind="guessed_encoding"):
    encoding: str

    @property
    def sentence(self) -> str:
        return (
            f"The file is not UTF-8 and was read as {self.encoding}. If letters look wrong, set the encoding."
        )


class TextFile:
    """`markup` is for a file that may declare its own encoding."""

    def __init__(self, file: File, encoding: str | None, *, markup: bool = False) -> None:
        self.file, self._lines_read = file, 0
        self.encoding = _byte_order(file, codec_name(encoding)) if encoding else _detect(file, markup)
        self.notes = () if encoding or self.encoding.startswith("utf") else (GuessedEncoding(self.encoding),)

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


def _detect(file: File, markup: bool) -> str:
    import chardet

    def tells(line: bytes) -> bool:
        return not _is_ascii(line) or (markup and b"charset=" in line.lower())

    # Given the whole file, chardet takes a few Russian or Polish rows among English ones for Windows-1252,
    # and a log with colour codes for binary. So it gets the start, and the lines that are not plain ASCII.
    with file.open() as stream:
        lines = iter(partial(stream.readline, SAMPLE_LINE_BYTES), b"")
        sample = [line if tells(line) else line[:FIRST_BYTES] for line in islice(lines, FIRST_LINES)]
        sample += islice(filter(tells, lines), SAMPLE_LINES)
    if all(map(_is_ascii, sample)):
        return "utf-8"
    rare = None if markup else RARE.split()
    found = chardet.detect(b"".join(sample), prefer_superset=True, compat_names=False, exclude_encodings=rare)
    if encoding := found["encoding"]:
        return codec_name(encoding)
    raise InputError(
        f"{file.name} is not text, nor a format that textad reads. Save it as CSV, XLSX, TXT or DOCX, "
        "or set the encoding if it is text.",
        option="--encoding",
    )


def _byte_order(file: File, encoding: str) -> str:
    """Python refuses "utf-16" and "utf-32" for a file with no byte order mark."""
    import chardet

    if encoding not in ("utf-16", "utf-32"):
        return encoding
    orders, usual = [encoding, f"{encoding}-le", f"{encoding}-be"], f"{encoding}-le"
    found = chardet.detect(
        file.head(SAMPLE_LINE_BYTES),
        include_encodings=orders,
        no_match_encoding=usual,
        empty_input_encoding=usual,
    )
    return codec_name(found["encoding"] or usual)


def _is_ascii(line: bytes) -> bool:
    """UTF-16 and ISO-2022 may use none but ASCII's bytes."""
    return line.isascii() and line.count(0) < 2 and b"\x1b$" not in line


def codec_name(encoding: str) -> str:
    try:
        b"a".decode(encoding, "ignore")
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} is not an encoding. Use a name such as utf-8, utf-16, cp1252 or shift_jis.",
            option="--encoding",
        ) from None
