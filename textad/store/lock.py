"""The one lock under which the store is changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from textad.files import storage_error
from textad.home import home, private_folder


@lru_cache(1)
def _lock(folder: Path) -> FileLock:
    return FileLock(folder / ".store.lock")


@contextmanager
def changing(subject: Path) -> Iterator[None]:
    """Keep other threads and processes out; it may be nested. A failure to write names `subject`."""
    try:
        with _lock(private_folder(home())):
            yield
    except OSError as error:
        raise storage_error(error, subject) from error
