"""Writing that never leaves half a file, and temporary files that don't outlast a kill."""

import errno
import json
import os
import shutil
import signal
import stat
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from textad import locks
from textad.errors import StorageError
from textad.home import home

TEMPORARY = ".tmp-"
STALE_LOCK_SECONDS = 3600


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
def _temporary(folder: Path, name: str) -> Iterator[Path]:
    """Yield an unused name in `folder`, and remove what it names afterwards.

    Meanwhile the data directory has a note of it, so that `remove_leftovers` finds it after a kill.
    """
    token = locks.new_token()
    path, note = folder / f"{TEMPORARY}{token}-{name[-80:]}", locks.lock_file(token).with_suffix(".path")
    with tidying_on_sigterm(), ExitStack() as afterwards:
        with suppress(OSError):  # an output can be written where there is no data directory to write to
            afterwards.enter_context(locks.holding(token))
            afterwards.callback(remove, note)
            note.write_bytes(os.fsencode(path.absolute()))
        afterwards.callback(remove, path)
        yield path


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield an empty private folder, by default among the system's temporary files."""
    with _temporary(parent or Path(tempfile.gettempdir()), "textad") as folder:
        folder.mkdir(0o700)
        yield folder


def remove_leftovers(folders: Iterable[Path] = ()) -> None:
    """Remove the temporary files of killed processes: those noted, and any that lie in our own `folders`."""
    for note in (home() / locks.LOCKS).glob("*.path"):
        with suppress(OSError):
            if not locks.is_held(note.stem):
                if (path := Path(os.fsdecode(note.read_bytes()))).name.startswith(TEMPORARY + note.stem):
                    remove(path)
                note.unlink()
    for path in [path for folder in folders for path in folder.glob(f"{TEMPORARY}*")]:
        with suppress(OSError):
            if not locks.is_held(path.name.split("-")[1]):
                remove(path)
    for lock in (home() / locks.LOCKS).glob("*.lock"):
        with suppress(OSError):
            if time.time() - lock.stat().st_mtime > STALE_LOCK_SECONDS:
                locks.is_held(lock.stem)  # which removes one that isn't


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name for a file or folder, which takes `path`'s place only on success.

    A file that is replaced keeps its mode, and until then only the owner can read the new one.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _temporary(path.parent, path.name) as temporary:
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


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_json(path: Path, value: Any) -> None:
    write_bytes(path, json.dumps(value).encode())


def file_stamp(name: str) -> list[int] | None:
    """Size and time of change, if `name` is a file or folder: enough to notice that it was replaced."""
    try:
        status = Path(name).expanduser().stat()
    except (OSError, ValueError, RuntimeError):
        return None
    return [status.st_size, status.st_mtime_ns]
