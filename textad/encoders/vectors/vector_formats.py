"""Telling a word-vector file's format from its content, and converting it to textad's own."""

import gzip
import re
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedReader
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from textad.encoders.vectors import vector_binary, vector_text
from textad.encoders.vectors.vector_binary import Subwords
from textad.encoders.vectors.vector_store import write_store
from textad.errors import InputError
from textad.progress import Progress

Rows = Iterator[tuple[str | None, np.ndarray]]

_HEAD_BYTES = 65_536
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_PICKLE = re.compile(rb"\x80[\x02-\x05]|c(copy_reg|gensim)")
_READ_ERRORS = (EOFError, OSError, zlib.error, BadZipFile, NotImplementedError)


def _damaged(name: str, error: Exception) -> InputError:
    return InputError(f"{name} is damaged or incomplete ({error}). Get the file again.")


def _unpacked(raw: IO[bytes], name: str, member: str | None, stack: ExitStack) -> tuple[IO[bytes], int, int]:
    """The content, and the stretch of `raw` that reading it moves through."""
    magic, size = raw.read(4), raw.seek(0, 2)
    raw.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        packed: Any = gzip.GzipFile(fileobj=raw)
        return stack.enter_context(BufferedReader(packed)), 0, size
    if magic != b"PK\x03\x04":
        return raw, 0, size
    archive = stack.enter_context(ZipFile(raw))
    files = [file for file in archive.infolist() if not file.is_dir() and member in (None, file.filename)]
    if len(files) != 1 or files[0].flag_bits & 1:
        raise InputError(f"{name} is a zip archive. Unpack it and choose one word-vector file from it.")
    packed = archive.open(files[0])
    return stack.enter_context(BufferedReader(packed)), files[0].header_offset, files[0].compress_size


def _is_word2vec_binary(head: bytes) -> bool:
    first, _, rest = head.partition(b"\n")
    header = vector_text.HEADER.fullmatch(first)
    if not header:
        return False
    if any(vector_text.trailing_numbers(line) == int(header[2]) > 1 for line in rest.split(b"\n")[:3]):
        return False
    # The last bytes may be half a character.
    return bool(_CONTROL.search(rest)) or "\ufffd" in rest.decode(errors="replace")[:-1]


def _rows(stream: IO[bytes], name: str) -> tuple[Rows, Subwords | None]:
    head = stream.read(_HEAD_BYTES)
    stream.seek(0)
    if head.startswith(vector_binary.FASTTEXT_MAGIC):
        words, width, subwords = vector_binary.read_fasttext_header(stream, name)
        return vector_binary.read_fasttext_rows(stream, name, words, width, subwords), subwords
    if _PICKLE.match(head):
        raise InputError(
            f"{name} is a pickle, as gensim's save() writes. Opening one can run code, so textad doesn't. "
            "Export the vectors with gensim's save_word2vec_format() and use that file."
        )
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise InputError(f"{name} is UTF-16 text. Save it as UTF-8.")
    if _is_word2vec_binary(head):
        return vector_binary.read_word2vec(stream, name), None
    return vector_text.read_text(stream, name), None


def convert(source: Path, folder: Path, progress: Progress, member: str | None = None) -> None:
    """Write `source` as a store in the new `folder`. `member` picks a file if `source` is a zip archive."""
    stage = "Preparing the word vectors"
    progress(stage, 0, 1)
    with ExitStack() as stack:
        try:
            raw = stack.enter_context(source.open("rb"))
        except OSError as error:
            raise InputError(f"Can't read {source}: {error.strerror}. Check the path.") from error
        try:
            stream, start, size = _unpacked(raw, source.name, member, stack)
            rows, subwords = _rows(stream, source.name)
        except _READ_ERRORS as error:
            raise _damaged(source.name, error) from error

        def reported() -> Rows:
            try:
                for count, row in enumerate(rows, 1):
                    if count % 2000 == 0:
                        progress(stage, min(raw.tell() - start, size), size)
                    yield row
            except _READ_ERRORS as error:
                raise _damaged(source.name, error) from error

        if not write_store(folder, reported(), subwords):
            raise InputError(f"{source.name} holds no vectors. Use a GloVe, word2vec or fastText file.")
    progress(stage, 1, 1)
