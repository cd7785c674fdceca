"""Wording shared by the readers' notes and errors."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from textad.errors import InputError
from textad.surrogates import encodable

LISTED = 5
CHOICES_LISTED = 30


def listed(names: Sequence[str], most: int = LISTED) -> str:
    shown = ", ".join(f'"{encodable(name[:80])}"' for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def locked(name: str) -> InputError:
    return InputError(f"{name} is protected by a password. Save a copy without one.")


def damaged(name: str, cause: object) -> InputError:
    detail = encodable(" ".join(str(cause).split())[:160]).rstrip(".") or type(cause).__name__
    return InputError(f"{name} is damaged or incomplete ({detail}). Save or download it again.")


def unreadable(name: str, error: OSError) -> InputError:
    return InputError(encodable(f"Can't open {name}: {error.strerror}. Check the path and its permissions."))


@contextmanager
def stream_errors(name: str) -> Iterator[None]:
    """Report what the disk, gzip and ZIP raise while a file is read. Faults of our own pass through."""
    try:
        yield
    except MemoryError as error:
        raise InputError(f"{name} does not fit in memory. Split it into smaller files.") from error
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise damaged(name, error) from error
    except OSError as error:
        # A failed read has a number and no path. One with a path is about another file, such as a library's.
        if error.filename or not error.errno:
            raise
        raise unreadable(name, error) from error


@contextmanager
def library_errors(name: str, *kinds: type[Exception]) -> Iterator[None]:
    """`kinds` are what a library raises for a bad file. Only its own calls belong inside."""
    try:
        yield
    except BaseException as error:
        # A panic in a Rust library is not an Exception, and its class can't be imported.
        if isinstance(error, InputError) or not (
            isinstance(error, kinds) or type(error).__name__ == "PanicException"
        ):
            raise
        raise damaged(name, error) from error
