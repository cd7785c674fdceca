"""Bytes to characters, whole or line by line. chardet finds the encoding."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO

from textad import limits
from textad.errors import InputError
from textad.reading.remarks import ReadingNote
from textad.reading.sources.files import File, blocks

SAMPLE_BYTES = 192 * 1024
START_BYTES = 256  # a longer start in English outweighs a later sentence in another language
MARKUP_START_BYTES = 4096  # holds a web page's charset
PIECE_BYTES = 64
# Colour codes, Hive's and ASCII's separators, and the end mark of DOS, for which chardet calls a text binary.
TEXT_CONTROLS = re.compile(rb"\x1b(?=\[)|[\x01\x1a\x1f](?!\x00)")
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


@dataclass(frozen=True)
class Encoding:
    name: str
    notes: tuple[ReadingNote, ...] = ()


def find_encoding(file: File, given: str | None, *, markup: bool = False) -> Encoding:
    if given:
        name = canonical_name(given)
        # Python's streams refuse these two without a byte order mark.
        marks = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
        unmarked = name in ("utf-16", "utf-32") and not file.head(4).startswith(marks)
        return Encoding(f"{name}-le" if unmarked else name)

    import chardet

    sample = _sample(file, MARKUP_START_BYTES if markup else START_BYTES)
    # chardet takes Excel's files with a ½ for Latin-9, which is rare unless a page declares it.
    rare = None if markup else ["iso8859-15"]
    found = chardet.detect(sample, prefer_superset=True, compat_names=False, exclude_encodings=rare)[
        "encoding"
    ]
    if not found:
        raise InputError(
            f"{file.name} is not text, nor a format that textad reads. Save it as CSV, XLSX, TXT or DOCX, "
            "or set the encoding if it is text.",
            option="--encoding",
        )
    # chardet's superset of ASCII is Windows-1252, and ours is UTF-8.
    name = "utf-8" if found == "cp1252" and sample.isascii() else canonical_name(found)
    return Encoding(name, () if name.startswith("utf") else (GuessedEncoding(name),))


def _sample(file: File, start: int) -> bytes:
    """The file's start and its pieces that are not ASCII, since the first accent may come megabytes in."""
    with file.open() as stream:
        sample = bytearray(stream.read(start))
        for block in blocks(stream, 32 * PIECE_BYTES):
            # The piece after one that ends outside ASCII may hold the rest of a character.
            if not (block.isascii() and sample[-1:].isascii()):
                for piece in blocks(io.BytesIO(block), PIECE_BYTES):
                    if not (piece.isascii() and sample[-1:].isascii()):
                        sample += piece
            if len(sample) >= SAMPLE_BYTES:
                break
    return TEXT_CONTROLS.sub(b" ", sample[:SAMPLE_BYTES])


def canonical_name(encoding: str) -> str:
    try:
        b"a".decode(encoding, "ignore")
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} is not an encoding. Use a name such as utf-8, utf-16, cp1252 or shift_jis."
        ) from None


@contextmanager
def open_text(file: File, encoding: Encoding) -> Iterator[IO[str]]:
    try:
        with file.open() as stream:
            yield io.TextIOWrapper(stream, encoding.name, newline="")
    except UnicodeError:
        raise InputError(
            f"{file.name}, line {_undecodable_line(file, encoding):,}: the bytes are not {encoding.name} "
            "text. Choose another encoding, or save the file as UTF-8.",
            option="--encoding",
        ) from None


def _undecodable_line(file: File, encoding: Encoding) -> int:
    number = 1
    with file.open() as stream:
        for piece in codecs.iterdecode(blocks(stream), encoding.name, "replace"):
            before, mark, _ = piece.partition("\ufffd")
            number += before.count("\n")
            if mark:
                break
    return number


def read_text(file: File, encoding: Encoding, *, texts: int | None = 1) -> str:
    """The whole file, which may be `texts` times as long as one text."""
    with open_text(file, encoding) as stream:
        # Two over: room for a byte order mark, and for the character that shows the text is too long.
        size = limits.TEXT_CHARACTERS.value * texts + 2 if texts else -1
        text = stream.read(size).removeprefix("\ufeff")
    if texts:
        limits.TEXT_CHARACTERS.check(len(text) / texts, file.name)
    return text


def read_lines(file: File, encoding: Encoding) -> Iterator[str]:
    """Lines with their ends. Only CR, LF and CRLF end one, unlike in `str.splitlines`."""
    longest = limits.TEXT_CHARACTERS.value * TEXTS_PER_LINE
    with open_text(file, encoding) as stream:
        for number, line in enumerate(iter(partial(stream.readline, longest + 1), ""), 1):
            if len(line) > longest:
                limits.TEXT_CHARACTERS.check(len(line), f"{file.name}, line {number:,},")
            # Files that were joined end to end have a byte order mark at each seam.
            if line := line.lstrip("\ufeff"):
                yield line
