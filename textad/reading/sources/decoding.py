"""Bytes to characters. chardet names the encoding, unless the user does."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse, pairwise
from typing import IO

from textad import limits
from textad.errors import InputError
from textad.notes import Surface
from textad.reading.messages import listed
from textad.reading.notes import ReadingNote
from textad.reading.sources.files import File

EXAMINED_BYTES = 16 * limits.MEGABYTE  # a streamed file may be larger than the memory
# A line holds several cells, or a text with JSON escapes, so it may be longer than one text.
TEXTS_PER_LINE = 8
EXAMPLES, EXAMPLE_CHARACTERS, MOST_CANDIDATES = 5, 60, 4000
OPTION = "--encoding"
NOT_ASCII = re.compile(r"[^\x00-\x7f]")


@dataclass(frozen=True)
class GuessedEncoding(ReadingNote, kind="guessed_encoding"):
    encoding: str
    examples: tuple[str, ...] = ()  # where letters are rare, nobody would otherwise come across a wrong one

    @property
    def sentence(self) -> str:
        lines = "".join(f"\n    {listed([example])}" for example in self.examples)
        ending = f", which gives:{lines}" if lines else "."
        return f"The file is not UTF-8 and was read as {self.encoding}{ending}"

    def worded(self, surface: Surface) -> str:
        where = {"page": "under “Encoding”", "command": f"with {OPTION}", "python": "as the encoding"}[
            surface
        ]
        return (
            f"{super().worded(surface)}\nIf any letter looks wrong, choose another {where}, "
            "such as cp1250 (Central European) or cp1251 (Cyrillic), or save the file as UTF-8."
        )


def guess_encoding(content: bytes, among: list[str] | None = None, *, rare_too: bool = False) -> str | None:
    """None if it doesn't look like text. `benchmarks.decoders` compares this call with others.

    With the rare code pages, or with chardetng, a lone £ from Excel passes for another letter.
    """
    import chardet

    era = chardet.EncodingEra.ALL if among or rare_too else chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(
        content, max_bytes=EXAMINED_BYTES, encoding_era=era, include_encodings=among, no_match_encoding=None
    )["encoding"]
    found = found and codec_name(found).replace("ascii", "utf-8")
    # A control code makes chardet name a code page for ASCII. ISO-2022 is ASCII too, but reads otherwise.
    if found and content.isascii() and content.decode(found, "replace") == content.decode():
        return "utf-8"
    return found


class TextFile:
    """`markup` is for a file that may declare its own encoding."""

    def __init__(self, file: File, encoding: str | None, *, markup: bool = False) -> None:
        self.file, self._lines_read = file, 0
        self.encoding = codec_name(encoding or "utf-8")
        # Python refuses these two names for a file with no byte order mark, so chardet picks the order.
        orders = [self.encoding + end for end in ("", "-le", "-be") if self.encoding in ("utf-16", "utf-32")]
        if orders or not encoding:
            head = file.head(EXAMINED_BYTES + 1)
            found = guess_encoding(head, orders or None, rare_too=markup)
            # chardet also names none for a log with colour codes, but that has no zero bytes.
            if not found and 0 in head:
                raise InputError(
                    f"{file.name} is not text, nor a format that textad reads. Save it as CSV, XLSX, TXT or DOCX, "
                    "or set the encoding if it is text.",
                    option=OPTION,
                )
            self.encoding = found or self.encoding
        is_sure = encoding or self.encoding.startswith("utf")
        self.notes = () if is_sure else (GuessedEncoding(self.encoding, self._examples()),)

    def _examples(self) -> tuple[str, ...]:
        """From each part of the file, the line with the most letters that the others haven't shown."""
        candidates, step = list[str](), 1
        with self.file.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, "replace")
            for number, line in enumerate(filterfalse(str.isascii, iter(partial(text.readline, 500), ""))):
                if number % step == 0:
                    candidates.append(line)
                if len(candidates) > MOST_CANDIDATES:
                    candidates, step = candidates[::2], 2 * step
        candidates, examples, shown = list(dict.fromkeys(candidates)), [], set[str]()
        edges = {len(candidates) * part // EXAMPLES for part in range(EXAMPLES + 1)}
        for start, end in pairwise(sorted(edges)):
            line = max(candidates[start:end], key=lambda line: len(set(NOT_ASCII.findall(line)) - shown))
            first = min(NOT_ASCII.finditer(line), key=lambda letter: letter[0] in shown).start()
            start = 0 if first < 30 else line.find(" ", first - 30, first) + 1 or first - 10
            examples.append(" ".join(line[start : start + EXAMPLE_CHARACTERS].split()))
            shown.update(examples[-1])
        return tuple(dict.fromkeys(examples))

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
                option=OPTION,
            ) from None


def codec_name(encoding: str) -> str:
    try:
        b"a".decode(encoding, "ignore")
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} is not an encoding. Use a name such as utf-8, utf-16, cp1252 or shift_jis.",
            option=OPTION,
        ) from None
