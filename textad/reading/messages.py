"""Wording shared by the readers' notes and errors."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from textad.errors import InputError, TextadError
from textad.surrogates import encodable

LISTED = 5


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = LISTED) -> str:
    shown = ", ".join(f'"{encodable(name[:80])}"' for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


@dataclass
class Tally:
    """Counts the lines that one remark applies to, in constant memory."""

    remark: str
    unit: str = "line"
    count: int = 0
    first: list[int] = field(default_factory=list)

    def add(self, line: int) -> None:
        self.count += 1
        if len(self.first) < LISTED:
            self.first.append(line)

    def notes(self) -> list[str]:
        if not self.count:
            return []
        more = f" and {self.count - LISTED:,} more" if self.count > LISTED else ""
        unit = self.unit if self.count == 1 else f"{self.unit}s"
        return [f"{self.remark}: {unit} {', '.join(map(str, self.first))}{more}."]


@contextmanager
def as_input_error(name: str) -> Iterator[None]:
    """Turn whatever a format library raises on bad bytes into an InputError."""
    try:
        yield
    except TextadError:
        raise
    except MemoryError as error:
        raise InputError(f"{name} does not fit in memory. Split it into smaller files.") from error
    except (PermissionError, FileNotFoundError) as error:
        raise InputError(
            f"Can't open {name}: {error.strerror}. Check the path and its permissions."
        ) from error
    except BaseException as error:
        # A panic in a Rust library is not an Exception, and its class can't be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        detail = encodable(" ".join(str(error).split())[:160]).rstrip(".") or type(error).__name__
        raise InputError(f"{name} is damaged or incomplete ({detail}). Save or download it again.") from error
