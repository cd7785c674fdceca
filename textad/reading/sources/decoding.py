"""Bytes to characters. chardet names the encoding, unless the user does."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO

from textad import limits
from textad.errors import InputError
from textad.reading.remarks import ReadingNote
from textad.reading.sources.files import File

EXAMINED_BYTES = 16 * limits.MEGABYTE  # a streamed file may be larger than the memory
# Subsets of Windows' code pages, which may fit a file's start and not its end; and those that chardet
# would take an English file from Excel for, if it has a ’, a £ or a ½.
LEFT_OUT = (
    "iso8859-1 iso8859-9 tis-620 euc_kr cp437 cp720 cp737 cp852 cp856 cp862 iso8859-4 iso8859-15 iso8859-16 "
    "hp-roman8 mac-cyrillic mac-iceland mac-latin2 mac-turkish"
)
# Python refuses these two names for a file with no byte order mark, so chardet picks the order.
WIDE = {name: [name, f"{name}-le", f"{name}-be"] for name in ("utf-16", "utf-32")}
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
        given = codec_name(encoding) if encoding else None
        self.encoding = given if given and given not in WIDE else _detected(file, markup, given)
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


def _detected(file: File, markup: bool, wide: str | None) -> str:
    import chardet

    head, usual = file.head(EXAMINED_BYTES + 1), f"{wide}-le" if wide else "utf-8"
    found = chardet.detect(
        head,
        max_bytes=EXAMINED_BYTES,
        compat_names=False,
        include_encodings=WIDE[wide] if wide else None,
        exclude_encodings=None if markup else LEFT_OUT.split(),
        no_match_encoding=usual,
        empty_input_encoding=usual,
    )["encoding"]
    # chardet also names none for a log with colour codes, but that has no zero bytes.
    if found is None and 0 in head and not wide:
        raise InputError(
            f"{file.name} is not text, nor a format that textad reads. Save it as CSV, XLSX, TXT or DOCX, "
            "or set the encoding if it is text.",
            option="--encoding",
        )
    return usual if found in (None, "ascii") else codec_name(found)


def codec_name(encoding: str) -> str:
    try:
        b"a".decode(encoding, "ignore")
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} is not an encoding. Use a name such as utf-8, utf-16, cp1252 or shift_jis.",
            option="--encoding",
        ) from None
