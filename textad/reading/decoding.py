"""Bytes to characters: find the encoding, then read the text whole or line by line."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from textad import limits
from textad.errors import InputError
from textad.reading.archives import blocks
from textad.reading.code_pages import guess_code_page
from textad.reading.messages import counted
from textad.surrogates import LONE_SURROGATE

if TYPE_CHECKING:
    from textad.reading.sources import File

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c\x1d]")
NON_ASCII_PASSAGE = re.compile(rb"[\x80-\xff][^\r\n]{0,400}")
SAMPLE_BYTES = 20_000
# A line holds several cells, or a text with JSON escapes, so it may be longer than one text.
TEXTS_PER_LINE = 8
WESTERN = "textad-western"


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(WESTERN, _as_western)


@dataclass(frozen=True)
class Encoding:
    name: str
    errors: str = "strict"
    notes: tuple[str, ...] = ()


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, known by the byte order mark or by where the zero bytes fall."""
    for mark, name in BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return name
    head = head[:4096]
    head = head[: len(head) // 4 * 4] or head
    if not CONTROL_BYTES.search(head):
        return None
    for name in ("utf-32-le", "utf-32-be"):
        if _is_clean(head.decode(name, "replace")):
            return name
    as_utf8 = head.decode("utf-8", "replace")[:-1]
    if "\ufffd" not in as_utf8 and len(CONTROL_BYTES.findall(head)) < len(head) / 6:
        return None
    # The high bytes of one script vary far less than the low bytes.
    even, odd = head[::2], head[1::2]
    little = (odd.count(0), -len(set(odd))) > (even.count(0), -len(set(even)))
    name = "utf-16-le" if little else "utf-16-be"
    text = head.decode(name, "replace")[:-1]
    plausible = 0 in head or len(set(odd if little else even)) <= 3
    return name if plausible and _is_clean(text) else None


def _is_clean(text: str) -> bool:
    return bool(text) and not re.search("[\x00-\x08\ue000-\uf8ff\ufffd]", text)


def find_encoding(file: "File", given: str | None, declared: str | None = None) -> Encoding:
    """`given` is the user's word and is final; `declared` is the file's own, and may be wrong."""
    head = file.head(4096)
    wide = wide_encoding(head)
    if given:
        name = canonical_name(given)
        if name in ("utf-16", "utf-32"):
            name = wide if wide and wide.startswith(name) else f"{name}-le"
        return Encoding(name)
    if wide:
        return Encoding(wide)
    if len(CONTROL_BYTES.findall(head)) > max(4, len(head) / 25):
        raise InputError(
            f"{file.name} is not text, nor a format that textad reads. Save it as CSV, XLSX, JSON, "
            "Parquet, TXT, DOCX or PDF, or set the encoding (--encoding) if it is text."
        )
    valid, invalid, sample = _survey_utf8(file)
    if not invalid:
        return Encoding("iso2022_jp" if b"\x1b$B" in head and not valid else "utf-8")
    if valid >= invalid or head.startswith(codecs.BOM_UTF8):
        note = f"The file is UTF-8 but for {counted(invalid, 'byte')}, which were read as Windows-1252."
        return Encoding("utf-8", WESTERN, (note,))
    if declared:
        return Encoding(declared, "replace")
    name = guess_code_page(sample)
    note = f"The file is not UTF-8 and was read as {name}. If letters look wrong, set the encoding."
    return Encoding(name, WESTERN, (note,))


def canonical_name(encoding: str) -> str:
    try:
        b"a".decode(encoding, "ignore")
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} is not an encoding. Use a name such as utf-8, utf-16, cp1252 or shift_jis."
        ) from None
    return name.removesuffix("-sig")


def _survey_utf8(file: "File") -> tuple[int, int, bytes]:
    """Count valid non-ASCII characters and invalid bytes in the whole file, and sample the latter."""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    valid = invalid = unbroken = 0
    sample = bytearray()
    longest = limits.TEXT_CHARACTERS.value * TEXTS_PER_LINE
    with file.open() as stream:
        for block in blocks(stream):
            text = decoder.decode(block)
            if not text.isascii():
                strays = len(LONE_SURROGATE.findall(text))
                invalid += strays
                valid += len(text) - len(text.encode("ascii", "ignore")) - strays
                if strays:
                    _extend_sample(sample, block)
            unbroken = 0 if "\n" in text or "\r" in text else unbroken + len(text)
            if unbroken > longest or invalid > valid + SAMPLE_BYTES:
                return valid, invalid, bytes(sample)
    if unfinished := decoder.decode(b"", final=True):
        invalid += len(unfinished)
        _extend_sample(sample, block)
    return valid, invalid, bytes(sample)


def _extend_sample(sample: bytearray, block: bytes) -> None:
    position = 0
    while len(sample) < SAMPLE_BYTES and (match := NON_ASCII_PASSAGE.search(block, position)):
        # Passages end at a line break or a space, so that no two-byte character is cut.
        end = re.compile(rb"[\r\n ]|\Z").search(block, match.end())
        stop = end.start() if end else len(block)
        sample += block[max(position, match.start() - 40) : stop][: 2 * SAMPLE_BYTES] + b"\n"
        position = stop


@contextmanager
def _open_text(file: "File", encoding: Encoding) -> Iterator[IO[str]]:
    try:
        with file.open() as stream:
            yield io.TextIOWrapper(stream, encoding.name, encoding.errors, newline="")
    except UnicodeDecodeError:
        raise InputError(
            f"{file.name}, line {_undecodable_line(file, encoding):,}: the bytes are not {encoding.name} "
            "text. Choose another encoding (--encoding), or save the file as UTF-8."
        ) from None


def _undecodable_line(file: "File", encoding: Encoding) -> int:
    number = 1
    with file.open() as stream:
        text = io.TextIOWrapper(stream, encoding.name, "replace")
        while piece := text.read(limits.MEGABYTE):
            before, mark, _ = piece.partition("\ufffd")
            number += before.count("\n")
            if mark:
                break
    return number


def read_text(file: "File", encoding: Encoding, *, texts: int | None = 1) -> str:
    """The whole file, which may be `texts` times as long as one text."""
    with _open_text(file, encoding) as stream:
        # Two over: room for a byte order mark, and for the character that shows the text is too long.
        size = limits.TEXT_CHARACTERS.value * texts + 2 if texts else -1
        text = stream.read(size).removeprefix("\ufeff")
    if texts:
        limits.TEXT_CHARACTERS.check(len(text) / texts, file.name)
    return text


def read_start(file: "File", encoding: Encoding, characters: int) -> str:
    with _open_text(file, encoding) as stream:
        return stream.read(characters).removeprefix("\ufeff")


def read_lines(file: "File", encoding: Encoding) -> Iterator[str]:
    """Lines with their ends. Only CR, LF and CRLF end one, unlike in `str.splitlines`."""
    longest = limits.TEXT_CHARACTERS.value * TEXTS_PER_LINE
    with _open_text(file, encoding) as stream:
        number = 0
        while line := stream.readline(longest + 1):
            number += 1
            if len(line) > longest:
                limits.TEXT_CHARACTERS.check(len(line), f"{file.name}, line {number:,},")
            # Files that were joined end to end have a byte order mark at each seam.
            if line := line.lstrip("\ufeff"):
                yield line
