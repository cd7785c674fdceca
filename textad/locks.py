"""Signs of life: a process holds a file lock, and the system lets go of it however the process ends."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from textad.home import home, in_home

LOCKS = "locks"


def new_token() -> str:
    return secrets.token_hex(6)


def lock_file(token: str) -> Path:
    return home() / LOCKS / f"{token}.lock"


def hold(token: str) -> FileLock:
    """Held for as long as the result is kept."""
    in_home(LOCKS)
    lock = FileLock(lock_file(token), thread_local=False)
    lock.acquire()
    return lock


@contextmanager
def holding(token: str) -> Iterator[None]:
    lock = hold(token)
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


def is_held(token: str) -> bool:
    """Ask only about a token that its holder has made known, or the question could take the lock from it."""
    if not (path := lock_file(token)).exists():
        return False
    try:
        with FileLock(path, timeout=0):
            pass
    except Timeout:
        return True
    with suppress(OSError):
        path.unlink()
    return False
