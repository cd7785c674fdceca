"""Things worth telling the user, as values. Code asks for a note's type, and never matches its words."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal

# Where a note is shown. A remedy is a control on the page, a flag of the command, or an argument in Python.
Surface = Literal["page", "command", "python"]

_KINDS: dict[str, type["Note"]] = {}


@dataclass(frozen=True)
class Note(ABC):
    """A subclass's `kind` and fields are stored with runs and detectors, so neither may be renamed."""

    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str) -> None:
        cls.kind = kind
        if _KINDS.setdefault(kind, cls) is not cls:
            raise TypeError(f"two notes are called {kind!r}")

    @abstractmethod
    def worded(self, surface: Surface) -> str: ...

    def __str__(self) -> str:
        return self.worded("python")


@dataclass(frozen=True)
class Verbatim(Note, kind="verbatim"):
    """A note that exists only as words, as those of format 1 do."""

    text: str

    def worded(self, surface: Surface) -> str:
        return self.text


def worded(notes: Iterable[Note | str], surface: Surface) -> list[str]:
    return [note if isinstance(note, str) else note.worded(surface) for note in notes]


def stored(notes: Iterable[Note]) -> list[dict[str, Any]]:
    return [{"kind": note.kind, "values": asdict(note)} for note in notes]


def restored(records: Iterable[Mapping[str, Any]]) -> tuple[Note, ...]:
    """The module that defines each kind must have been imported."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return tuple(
        _KINDS[record["kind"]](**{name: frozen(value) for name, value in record["values"].items()})
        for record in records
    )
