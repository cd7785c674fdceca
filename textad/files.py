"""Where textad keeps its data, and writing that never leaves half a file."""

import errno
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from textad.errors import StorageError


def home() -> Path:
    override = os.environ.get("TEXTAD_HOME")
    return Path(override).expanduser().absolute() if override else user_data_path("textad", appauthor=False)


def storage_error(error: OSError, path: Path) -> StorageError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return StorageError(f"The disk is full, so {path.name} was not saved. Free some space and try again.")
    return StorageError(f"Can't write {path}: {error.strerror or error}. Choose a place you can write to.")


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    elif path.exists():
        path.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name for a file or folder, which takes `path`'s place only on success."""
    temporary = path.with_name(f".tmp-{uuid.uuid4().hex[:12]}-{path.name[-80:]}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        temporary.replace(path)
    except OSError as error:
        raise storage_error(error, path) from error
    finally:
        remove(temporary)


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        json.dump(value, file)
        file.flush()
        os.fsync(file.fileno())


def file_stamp(name: str) -> list[int] | None:
    """Size and time of change, if `name` is a file or folder: enough to notice that it was replaced."""
    try:
        status = Path(name).expanduser().stat()
    except (OSError, ValueError, RuntimeError):
        return None
    return [status.st_size, status.st_mtime_ns]
