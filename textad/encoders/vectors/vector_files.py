"""Static word vectors, from a file or by name."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from os import fsencode
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from textad.downloads import downloaded, sole_writer
from textad.encoders.skip_thoughts import is_skip_thoughts
from textad.encoders.vectors.vector_formats import convert
from textad.encoders.vectors.vector_store import FORMAT_VERSION, StoredVectors
from textad.errors import InputError
from textad.files import remove, replacing
from textad.home import home
from textad.limits import MEGABYTE
from textad.progress import Progress, silent

LARGE_FILE_BYTES = MEGABYTE


@dataclass(frozen=True)
class NamedVectors:
    description: str
    url: str
    member: str | None = None  # the file to read, if the download is a zip archive


NAMED_VECTORS = {
    "glove.6B": NamedVectors(
        "GloVe 6B, 300 dimensions (a download of about 0.9 GB)",
        "https://downloads.cs.stanford.edu/nlp/data/glove.6B.zip",
        "glove.6B.300d.txt",
    ),
    "fasttext.en": NamedVectors(
        "fastText, English Wikipedia, 300 dimensions (a download of over 6 GB)",
        "https://dl.fbaipublicfiles.com/fasttext/vectors-wiki/wiki.en.vec",
    ),
}


def _file(name: str) -> Path | None:
    with suppress(OSError, RuntimeError):  # a name too long to be a path, or an unknown ~user
        if (path := Path(name).expanduser()).is_file():
            return path
    return None


def is_word_vectors(name: str) -> bool:
    return name in NAMED_VECTORS or (_file(name) is not None and not is_skip_thoughts(name))


def _store(key: str) -> Path:
    return home() / "models" / "vectors" / f"{key}-v{FORMAT_VERSION}"


def _opened(store: Path) -> StoredVectors | None:
    try:
        return StoredVectors(store)
    except (OSError, EOFError, ValueError, KeyError):
        return None


def _made_once(store: Path, make: Callable[[Path], None], progress: Progress) -> StoredVectors:
    if vectors := _opened(store):
        return vectors
    with sole_writer(store, progress):
        if not _opened(store):  # another process may have made it meanwhile
            remove(store)
            with replacing(store) as temporary:
                make(temporary)
        return StoredVectors(store)


def _load_named(name: str, progress: Progress) -> StoredVectors:
    named = NAMED_VECTORS[name]
    source = home() / "models" / PurePosixPath(named.url).name

    def make(folder: Path) -> None:
        with downloaded(named.url, source, progress) as put_there_by_hand:
            convert(source, folder, progress, named.member)
        if not put_there_by_hand:
            remove(source)

    return _made_once(_store(name), make, progress)


def _load_file(path: Path, progress: Progress) -> StoredVectors:
    status = path.stat()
    if status.st_size < LARGE_FILE_BYTES:
        with TemporaryDirectory() as scratch:
            convert(path, Path(scratch) / "store", progress)
            return StoredVectors(Path(scratch) / "store", mapped=False)
    place = sha256(fsencode(path.resolve())).hexdigest()[:20]

    def make(folder: Path) -> None:
        for outdated in folder.parent.glob(f"{place}-*"):
            remove(outdated)
        convert(path, folder, progress)

    return _made_once(_store(f"{place}-{status.st_size}-{status.st_mtime_ns}"), make, progress)


def load_word_vectors(name: str, progress: Progress = silent) -> StoredVectors:
    """`name` is a key of NAMED_VECTORS, or the path of a GloVe, word2vec or fastText file."""
    if name in NAMED_VECTORS:
        return _load_named(name, progress)
    if path := _file(name):
        return _load_file(path, progress)
    raise InputError(f"There is no file {name}. Give a word-vector file, or {' or '.join(NAMED_VECTORS)}.")
