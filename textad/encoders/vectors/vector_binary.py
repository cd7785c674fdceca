"""word2vec's and fastText's binary files, streamed: gensim would hold their gigabytes in memory."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np

from textad.errors import InputError

FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_LONGEST_WORD = 65_536
_WIDEST = 1_000_000


@dataclass(frozen=True)
class Subwords:
    """fastText's character n-grams, hashed into `buckets` rows that follow the words' rows."""

    shortest: int
    longest: int
    buckets: int


def _exactly(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError("it ends too early")
    return data


def _unpack(stream: IO[bytes], layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, _exactly(stream, struct.calcsize(layout)))


def _word(stream: IO[bytes], end: bytes) -> str:
    word = bytearray()
    while (byte := _exactly(stream, 1)) != end:
        word += byte
        if len(word) > _LONGEST_WORD:
            raise EOFError("a word has no end")
    return word.lstrip(b"\n").decode(errors="replace")


def _vector(stream: IO[bytes], width: int, name: str, row: int) -> np.ndarray:
    vector = np.frombuffer(_exactly(stream, 4 * width), "<f4")
    if not np.isfinite(vector).all():
        raise InputError(f"{name}, vector {row + 1}: it has a NaN or infinite value. Get the file again.")
    return vector


def read_word2vec(stream: IO[bytes], name: str) -> Iterator[tuple[str, np.ndarray]]:
    count, width = map(int, stream.readline().split())
    for row in range(count):
        yield _word(stream, b" "), _vector(stream, width, name, row)


def read_fasttext_header(stream: IO[bytes], name: str) -> tuple[list[str], int, Subwords]:
    """The words, the width and the n-gram settings. Leaves the stream at the first vector."""
    _, version, width, *_, model, buckets, shortest, longest, _ = _unpack(stream, "<14i8x")
    entries, word_count, _, _, pruned = _unpack(stream, "<3i2q")
    words = []
    for _ in range(entries):
        words.append(_word(stream, b"\0"))
        _exactly(stream, 9)  # its count, and whether it is a label; labels come last
    if pruned > 0 or _exactly(stream, 1) != b"\0":
        raise InputError(f"{name} is a compressed fastText model (.ftz). Use its .bin or .vec file.")
    if _unpack(stream, "<2q") != (word_count + buckets, width) or buckets < 0 or not 0 < width < _WIDEST:
        raise EOFError("its header doesn't match its vectors")
    if version == 11 and model == 3:  # classifiers of that version record n-grams they never trained
        longest = 0
    return words[:word_count], width, Subwords(shortest, longest, buckets)


def read_fasttext_rows(
    stream: IO[bytes], name: str, words: list[str], width: int, subwords: Subwords
) -> Iterator[tuple[str | None, np.ndarray]]:
    """The n-grams' rows have no word."""
    for row in range(len(words) + subwords.buckets):
        yield words[row] if row < len(words) else None, _vector(stream, width, name, row)
