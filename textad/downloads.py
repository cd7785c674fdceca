"""Fetching a public file once: whole, or not at all."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from textad.errors import InputError, LimitError, ModelUnavailableError
from textad.files import remove, replacing, storage_error
from textad.limits import MEGABYTE
from textad.progress import Progress, silent

ANSWER_SECONDS = 6.0  # for each address of a server, and between pieces of its answer


@contextmanager
def sole_writer(path: Path, progress: Progress = silent) -> Iterator[None]:
    """Keep other processes from making `path` meanwhile, and clear what a killed one left of it."""
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=1)
            except Timeout:
                progress("Waiting for another job that needs the same file", 0, 1)
    except OSError as error:
        raise storage_error(error, path) from error
    try:
        for leftover in path.parent.glob(f".tmp-{'?' * 12}-{glob.escape(path.name)}"):
            remove(leftover)
        yield
    finally:
        lock.release()


def _unavailable(url: str, path: Path, reason: object) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"{path.name} could not be downloaded ({reason}). Check the connection and try again, "
        f"or fetch {url} by hand and save it as {path}"
    )


@dataclass
class _Bar:
    """pooch's hook for progress. Its own bar goes to a terminal, which a job in the app doesn't have."""

    stage: str
    progress: Progress
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        # With no size announced, the bar nears its end without reaching it.
        total = self.total or self.done + 100 * MEGABYTE
        self.progress(self.stage, min(self.done, total), total)

    def reset(self) -> None:
        """pooch calls this at the end, before it fills the bar."""

    def close(self) -> None:
        self.progress(self.stage, 1, 1)


def download(url: str, path: Path, progress: Progress = silent) -> Path:
    """Save `url` as `path`, unless it is there already, fetched earlier or put there by hand."""
    from pooch import HTTPDownloader
    from requests import RequestException

    bar = _Bar(f"Downloading {path.name} (first use only)", progress)
    fetch = HTTPDownloader(bar, chunk_size=MEGABYTE, timeout=ANSWER_SECONDS)
    with sole_writer(path, progress):
        if not path.is_file():
            bar.update(0)
            with replacing(path) as temporary:
                try:
                    fetch(url, temporary, None)
                except RequestException as error:
                    answer = getattr(error, "response", None)
                    reason = "no whole answer came" if answer is None else f"HTTP {answer.status_code}"
                    raise _unavailable(url, path, reason) from error
    return path


@contextmanager
def downloaded(url: str, path: Path, progress: Progress) -> Iterator[bool]:
    """For reading `path`; yields whether it was there already. A new one that proves unreadable is not kept."""
    was_there = path.is_file()
    if not was_there:
        download(url, path, progress)
    try:
        yield was_there
    except InputError as error:
        if was_there or isinstance(error, LimitError):
            raise
        remove(path)
        raise _unavailable(url, path, "what arrived is damaged, or a network's sign-in page") from error
