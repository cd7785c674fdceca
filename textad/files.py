"""Where textad keeps its data, and writing that never leaves half a file."""

import errno
import json
import os
import shutil
import signal
import stat
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
def tidying_on_sigterm() -> Iterator[None]:
    """SIGTERM still ends the process, but only after the block's `finally` clauses have run.

    A program's own handler is left alone, and only the main thread can set one.
    """
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL
    ):
        yield
        return
    terminated = False

    def unwind(number: int, frame: object) -> None:
        nonlocal terminated
        terminated = True
        signal.signal(number, signal.SIG_IGN)  # a second one would cut the tidying short
        raise SystemExit(128 + number)

    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if terminated:
            signal.raise_signal(signal.SIGTERM)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name for a file or folder, which takes `path`'s place only on success.

    A file that is replaced keeps its mode, and until then only the owner can read the new one.
    """
    temporary = path.with_name(f".tmp-{uuid.uuid4().hex[:12]}-{path.name[-80:]}")
    with tidying_on_sigterm():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            mode = stat.S_IMODE(path.stat().st_mode) if path.is_file() else None
            if mode is not None:
                temporary.touch(0o600)
            yield temporary
            if mode is not None:
                with suppress(PermissionError):  # FAT and some network shares have no modes
                    temporary.chmod(mode)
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
