"""Telling a word-vector file's format from its content, and converting it to textad's own."""

import gzip
import re
import shutil
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, repeat
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from textad.encoders.vectors.vector_store import Subwords, write_store
from textad.encoders.vectors.vector_text import HEADER, read_text, trailing_numbers
from textad.errors import InputError
from textad.progress import Progress

VectorRows = Iterable[tuple[str | None, np.ndarray]]

_STAGE = "Preparing the word vectors"
_HEAD_BYTES = 65_536
_GZIP, _ZIP, _FASTTEXT = b"\x1f\x8b", b"PK\x03\x04", b"\xba\x16\x4f\x2f"
_ENCRYPTED = 1
_PICKLE = re.compile(rb"\x80[\x02-\x05]|c(copy_reg|gensim)")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_UNPACKING_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error, BadZipFile, NotImplementedError)


def _damaged(name: str, error: Exception) -> InputError:
    return InputError(f"{name} is damaged or incomplete ({error}). Get the file again.")


def _unpacked(raw: IO[bytes], name: str, member: str | None) -> Any:
    magic = raw.read(len(_ZIP))
    raw.seek(0)
    if magic.startswith(_GZIP):
        return gzip.GzipFile(fileobj=raw)
    if magic != _ZIP:
        return raw
    archive = ZipFile(raw)
    files = [file for file in archive.infolist() if not file.is_dir() and member in (None, file.filename)]
    if len(files) != 1 or files[0].flag_bits & _ENCRYPTED:
        raise InputError(f"{name} is a zip archive. Unpack it and choose one word-vector file from it.")
    return archive.open(files[0])


def _is_word2vec_binary(head: bytes) -> bool:
    first, _, rest = head.partition(b"\n")
    header = HEADER.fullmatch(first)
    if not header or trailing_numbers(rest.partition(b"\n")[0]) == int(header["width"]) > 1:
        return False
    # The last bytes may be half a character.
    return bool(_CONTROL.search(rest)) or "\ufffd" in rest.decode(errors="replace")[:-1]


def _read_binary(path: Path, name: str, fasttext: bool) -> tuple[VectorRows, Subwords | None]:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    try:
        if fasttext:
            keyed = load_facebook_vectors(str(path))
        else:
            keyed = KeyedVectors.load_word2vec_format(str(path), binary=True, unicode_errors="replace")
    except NotImplementedError as error:
        raise InputError(f"{name} is a fastText classifier. Use its .vec file.") from error
    except (EOFError, ValueError, AssertionError, struct.error) as error:
        raise _damaged(name, error) from error
    if not np.isfinite(keyed.vectors.sum()):
        raise InputError(f"{name} has a NaN or infinite value. Get the file again.")
    if not fasttext:
        return ((word, keyed.vectors[row]) for word, row in keyed.key_to_index.items()), None
    words = zip(keyed.index_to_key, keyed.vectors_vocab, strict=True)
    ngrams = zip(repeat(None), keyed.vectors_ngrams)
    return chain(words, ngrams), Subwords(keyed.min_n, keyed.max_n, len(keyed.vectors_ngrams))


def _reported(rows: VectorRows, raw: IO[bytes], size: int, progress: Progress) -> Iterator[Any]:
    for count, row in enumerate(rows, 1):
        if count % 2000 == 0:
            progress(_STAGE, raw.tell(), size)
        yield row


def convert(source: Path, folder: Path, progress: Progress, member: str | None = None) -> None:
    """Write `source` as a store in the new `folder`. `member` picks a file if `source` is a zip archive."""
    progress(_STAGE, 0, 1)
    name = source.name
    folder.mkdir()
    with ExitStack() as stack:
        try:
            raw = stack.enter_context(source.open("rb"))
        except OSError as error:
            raise InputError(f"Can't read {source}: {error.strerror}. Check the path.") from error
        try:
            stream = stack.enter_context(_unpacked(raw, name, member))
            head = stream.read(_HEAD_BYTES)
            stream.seek(0)
            if _PICKLE.match(head):
                raise InputError(
                    f"{name} is a pickle, as gensim's save() writes. Opening one can run code, so textad doesn't. "
                    "Export the vectors with gensim's save_word2vec_format() and use that file."
                )
            if (fasttext := head.startswith(_FASTTEXT)) or _is_word2vec_binary(head):
                plain = source.absolute()
                if stream is not raw:  # gensim reads no zip archive, and tells gzip only by the name
                    plain = folder / "unpacked"
                    stack.callback(plain.unlink, missing_ok=True)
                    with plain.open("wb") as file:
                        shutil.copyfileobj(stream, file)
                rows, subwords = _read_binary(plain, name, fasttext)
            else:
                rows, subwords = read_text(stream, name), None
            words = write_store(folder, _reported(rows, raw, source.stat().st_size, progress), subwords)
        except _UNPACKING_ERRORS as error:
            raise _damaged(name, error) from error
    if not words:
        raise InputError(f"{name} holds no vectors. Use a GloVe, word2vec or fastText file.")
    progress(_STAGE, 1, 1)
