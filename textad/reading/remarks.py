"""The notes that several readers make. A format's own notes are in its file."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Literal

from textad.notes import Note, Surface
from textad.reading.messages import LISTED
from textad.wording import counted

Unit = Literal["line", "row", "page"]
# The keys are stored.
ODDITIES = {
    "above_table": "Left out above the table",
    "blank": "Left out as blank",
    "repeated_header": "Left out as a repeat of the header",
    "short": "Fewer cells than the header, so the rest are empty",
    "rejoined": "More cells than the header, read as separators inside the text",
    "long": "More cells than the header, kept in extra columns",
    "stray_quotes": "Quotation marks that do not enclose a cell were kept as text",
    "scanned": "No text layer, so OCR is needed for any text there",
}


@dataclass(frozen=True)
class ReadingNote(Note, kind="reading"):
    """`file` says which file is meant, where several were read together."""

    file: str = field(default="", kw_only=True)

    @property
    @abstractmethod
    def sentence(self) -> str: ...

    def worded(self, surface: Surface) -> str:
        return f"{self.file}: {self.sentence}" if self.file else self.sentence


@dataclass(frozen=True)
class OddPlaces(ReadingNote, kind="odd_places"):
    oddity: str
    unit: Unit
    count: int
    first: tuple[int, ...]

    @property
    def sentence(self) -> str:
        more = f" and {self.count - len(self.first):,} more" if self.count > len(self.first) else ""
        unit = self.unit if self.count == 1 else f"{self.unit}s"
        return f"{ODDITIES[self.oddity]}: {unit} {', '.join(map(str, self.first))}{more}."


@dataclass
class PlaceCounter:
    """Counts the places that have one of `ODDITIES`, in constant memory."""

    oddity: str
    unit: Unit = "line"
    count: int = 0
    first: tuple[int, ...] = ()

    def add(self, place: int) -> None:
        self.count += 1
        if len(self.first) < LISTED:
            self.first += (place,)

    def notes(self) -> list[ReadingNote]:
        return [OddPlaces(self.oddity, self.unit, self.count, self.first)] if self.count else []


@dataclass(frozen=True)
class NotRead(ReadingNote, kind="file_not_read"):
    problem: str

    @property
    def sentence(self) -> str:
        return f"Not read: {self.problem}"


@dataclass(frozen=True)
class MoreNotes(ReadingNote, kind="more_reading_notes"):
    count: int

    @property
    def sentence(self) -> str:
        return f"And {counted(self.count, 'more note')}."
