"""Word vectors as text: GloVe, word2vec and fastText .vec.

gensim's loader refuses three ordinary files: one cut short with `head`, one that ends in a blank line, and one
with a space in a word, as gensim itself writes phrases. It also takes over twice as long.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import takewhile
from typing import IO

import numpy as np

from textad.errors import InputError

HEADER = re.compile(rb"[ \t]*\d{1,12}[ \t]+(?P<width>[1-9]\d{0,5})\s*")
_NUMBER = re.compile(rb"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")


def trailing_numbers(line: bytes) -> int:
    """How many numbers end the line. Its first field is a word even if it is a number."""
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, reversed(line.split()[1:])))


def _entry(line: bytes, width: int) -> tuple[str, np.ndarray]:
    fields = line.strip().rsplit(None, width)
    word, *values = [b" ", *fields] if len(fields) == width and line.startswith(b" ") else fields
    with np.errstate(over="ignore"):
        vector = np.fromiter(map(float, values), np.float32, width)
    # A word may hold spaces, but one that ends in a number is taken for a vector that is too wide.
    if not width or trailing_numbers(word) or not np.isfinite(vector).all():
        raise ValueError(line)
    return word.decode(errors="replace"), vector


def read_text(stream: IO[bytes], name: str) -> Iterator[tuple[str, np.ndarray]]:
    width = 0
    for number, line in enumerate(stream, 1):
        line = line.removeprefix(BOM_UTF8)
        if not width and (header := HEADER.fullmatch(line)):
            width = int(header["width"])
        elif line.strip():
            width = width or trailing_numbers(line)
            try:
                entry = _entry(line, width)
            except ValueError:
                raise InputError(
                    f"{name}, line {number}, is not a word followed by {width or 'its'} finite numbers. "
                    "Mend that line, or use a GloVe, word2vec or fastText file in UTF-8."
                ) from None
            yield entry
