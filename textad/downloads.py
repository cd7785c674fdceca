"""Fetching a public file once: whole, or not at all."""

import glob
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from threading import Thread
from typing import TypeVar
from urllib.request import Request, urlopen

from filelock import FileLock, Timeout

from textad.errors import ModelUnavailableError
from textad.files import remove, replacing, storage_error
from textad.limits import MEGABYTE
from textad.progress import Progress, silent
from textad.version import __version__

ANSWER_SECONDS = 6.0
Answer = TypeVar("Answer")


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


def unavailable(url: str, path: Path, reason: object) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"{path.name} could not be downloaded ({reason}). Check the connection and try again, "
        f"or fetch {url} by hand and save it as {path}"
    )


def promptly(ask: Callable[[], Answer]) -> Answer:
    """Raises TimeoutError after ANSWER_SECONDS. The libraries' timeouts cover neither the name look-up nor
    further addresses, so behind a firewall that drops packets they wait for minutes."""
    answer: Future[Answer] = Future()

    def run() -> None:
        try:
            answer.set_result(ask())
        except Exception as error:
            answer.set_exception(error)

    Thread(target=run, daemon=True).start()
    return answer.result(timeout=ANSWER_SECONDS)


def _connect(url: str) -> HTTPResponse:
    request = Request(url, headers={"User-Agent": f"textad/{__version__}"})
    return promptly(lambda: urlopen(request, timeout=ANSWER_SECONDS))


def _pieces(url: str, path: Path) -> Iterator[tuple[bytes, int]]:
    """Pieces of the body, each with the announced size. Apart from the writing, which fails otherwise."""
    try:
        with _connect(url) as response:
            if response.headers.get_content_type() == "text/html":
                raise unavailable(url, path, "a web page came instead, perhaps a network's sign-in page")
            size, received = response.length or 0, 0
            while piece := response.read1(MEGABYTE):
                received += len(piece)
                yield piece, size
    except TimeoutError as error:
        raise unavailable(url, path, "the server stopped answering") from error
    except HTTPException as error:
        raise unavailable(url, path, "the transfer broke off") from error
    except OSError as error:
        raise unavailable(url, path, error) from error
    if received < max(size, 1):
        raise unavailable(url, path, "the transfer broke off")


def download(url: str, path: Path, progress: Progress = silent) -> Path:
    """Save `url` as `path`, unless it is there already, fetched earlier or put there by hand."""
    if path.is_file():
        return path
    stage = f"Downloading {path.name} (first use only)"
    with sole_writer(path, progress):
        if path.is_file():
            return path
        progress(stage, 0, 1)
        with replacing(path) as temporary, temporary.open("wb") as file:
            reported = 0
            for piece, size in _pieces(url, path):
                file.write(piece)
                if file.tell() - reported >= MEGABYTE:
                    reported = file.tell()
                    # With no size announced, the bar nears its end without reaching it.
                    progress(stage, reported, size or reported + 100 * MEGABYTE)
        progress(stage, 1, 1)
    return path
