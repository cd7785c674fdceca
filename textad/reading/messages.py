"""Wording shared by the readers' notes and errors."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from textad.errors import InputError, TextadError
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


@contextmanager
def stream_errors(name: str) -> Iterator[None]:
    """Report what the disk, gzip and ZIP raise while a file is read. Faults of our own pass through."""
    try:
        yield
    except MemoryError as error:
        raise InputError(f"{name} does not fit in memory. Split it into smaller files.") from error
    except (PermissionError, FileNotFoundError) as error:
        raise InputError(
            f"Can't open {name}: {error.strerror}. Check the path and its permissions."
        ) from error
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise damaged(name, error) from error


@contextmanager
def library_errors(name: str) -> Iterator[None]:
    """Blame the file for whatever is raised. Only a library's own calls belong inside."""
    try:
        yield
    except (TextadError, MemoryError):
        raise
    except BaseException as error:
        # A panic in a Rust library is not an Exception, and its class can't be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise damaged(name, error) from error
