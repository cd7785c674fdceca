"""What an encoder is, wherever it lies and whatever it is called."""

import re
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from textad.encoders.base import CORPUS_ENCODER
from textad.encoders.skip_thoughts.names import is_skip_thoughts, split_name
from textad.encoders.transformer.hub import model_folder
from textad.encoders.transformer.model_files import deciding_files
from textad.encoders.vectors.vector_files import NAMED_VECTORS, is_word_vectors
from textad.errors import InputError, StorageError
from textad.files import replacing
from textad.home import home
from textad.limits import MEGABYTE
from textad.progress import Progress, silent

_SHA256 = re.compile("[0-9a-f]{64}")
REMEMBERED_BYTES = 10 * MEGABYTE


def _joined(*parts: object) -> str:
    return sha256("\n".join(map(str, parts)).encode(errors="replace")).hexdigest()


def _read_digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _remembered_digest(path: Path) -> str:
    status = path.stat()
    # The time of the last status change can't be set back, as a copy that keeps the dates sets the other.
    memo = (
        home() / "models" / "digests" / _joined(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    )
    with suppress(OSError, ValueError):
        if _SHA256.fullmatch(digest := memo.read_text(encoding="ascii")):
            return digest
    digest = _read_digest(path)
    with suppress(StorageError), replacing(memo) as temporary:
        temporary.write_text(digest, encoding="ascii")
    return digest


def _digest_of_file(path: Path) -> str:
    path = path.expanduser().resolve()
    if path.parent.name == "blobs" and _SHA256.fullmatch(path.name):  # the hub's cache names large files so
        return path.name
    try:
        return _remembered_digest(path) if path.stat().st_size > REMEMBERED_BYTES else _read_digest(path)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}. Check the path.") from error


def digest_of(name: str, progress: Progress = silent) -> str:
    """A digest of the files that decide an encoder's vectors. A model not yet cached is downloaded.

    Detectors store it, so what goes into it can't change without a new format.
    """
    if name == CORPUS_ENCODER or name in NAMED_VECTORS:
        return _joined(name)
    if is_skip_thoughts(name):
        path, variant = split_name(name)
        return _joined(_digest_of_file(path), variant)
    if is_word_vectors(name):
        return _digest_of_file(Path(name))
    folder = model_folder(name, progress)
    files = {file.relative_to(folder).as_posix(): file for file in deciding_files(folder)}
    return _joined(*(f"{place} {_digest_of_file(files[place])}" for place in sorted(files)))
