"""Word vectors as text: GloVe, word2vec and fastText .vec.

gensim's reader holds the whole table, fails on words with spaces and names no line, so this one streams.
"""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import IO

import numpy as np

from textad.errors import InputError
from textad.limits import MEGABYTE

HEADER = re.compile(rb"[ \t]*(\d{1,12})[ \t]+([1-9]\d{0,5})\s*")
_NUMBER = re.compile(rb"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
_SAMPLE_LINES = 25


def trailing_numbers(line: bytes) -> int:
    """How many numbers end the line. Its first field is a word even if it is a number."""
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, reversed(line.split()[1:])))


def _bad_line(name: str, number: int, fault: str) -> InputError:
    return InputError(f"{name}, line {number}: {fault}. Mend or delete that line, or get the file again.")


def _lines(stream: IO[bytes], name: str) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: stream.readline(MEGABYTE), b""), 1):
        if len(line) == MEGABYTE:
            raise _bad_line(name, number, "it is too long to be a word and its vector")
        line = line.removeprefix(BOM_UTF8)
        if not line.isspace() and line:
            yield number, line


def _entry(line: bytes, width: int) -> tuple[str, np.ndarray]:
    """Raises ValueError with the fault, in the user's words."""
    word, *values = line.strip().rsplit(None, width)
    if len(values) == width - 1 and line[:1].isspace() and _NUMBER.fullmatch(word):
        word, values = b" ", [word, *values]
    # A word may hold spaces, but one that ends in a number is taken for a vector that is too wide.
    if len(values) < width or trailing_numbers(word):
        raise ValueError(f"it has {trailing_numbers(line)} numbers where {width} are expected")
    try:
        with np.errstate(over="ignore"):
            vector = np.fromiter(map(float, values), np.float32, width)
    except ValueError:
        culprit = next(value for value in values if not _NUMBER.fullmatch(value))
        shown = culprit[:30].decode(errors="replace")
        raise ValueError(f"{shown!r} stands where one of {width} numbers is expected") from None
    if not np.isfinite(vector).all():
        raise ValueError("it has a value that is NaN or infinite")
    return word.decode(errors="replace"), vector


def read_text(stream: IO[bytes], name: str) -> Iterator[tuple[str, np.ndarray]]:
    lines = _lines(stream, name)
    sample = list(islice(lines, _SAMPLE_LINES))
    if not sample:
        return
    if header := HEADER.fullmatch(sample[0][1]):
        width, sample = int(header[2]), sample[1:]
    else:
        # By majority, so that a fault in the first line is not blamed on the second.
        widths = Counter(filter(None, (trailing_numbers(line) for _, line in sample)))
        if not widths:
            raise InputError(
                f"{name} is not a word-vector file: line {sample[0][0]} is not a word followed by numbers. "
                "Use a GloVe, word2vec or fastText file."
            )
        width = widths.most_common(1)[0][0]
    for number, line in chain(sample, lines):
        try:
            entry = _entry(line, width)
        except ValueError as error:
            raise _bad_line(name, number, str(error)) from None
        yield entry
