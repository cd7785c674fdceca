"""The notes that several readers make. A format's own notes are in its file."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from textad.notes import Note, Surface
from textad.reading.messages import LISTED
from textad.wording import counted

Unit = Literal["line", "row", "page"]
# The keys are stored.
ODDITIES = {
    "above_table": "Left out above the table",
    "more_header": "Read as part of the header",
    "blank": "Left out as blank",
    "repeated_header": "Left out as a repeat of the header",
    "short": "Fewer cells than the header, so the rest are empty",
    "rejoined": "More cells than the header, read as separators inside the text",
    "long": "More cells than the header, kept in extra columns",
    "stray_quotes": "Quotation marks that do not enclose a cell were kept as text",
    "continued": "Kept with the log entry above",
    "bad_cue": "Left out, since its number or time can't be read",
    "notice": "Left out as a notice or an attachment, not a message",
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


class Oddities:
    """Counts the places that have each of `ODDITIES`, in constant memory. Iterating gives the notes so far."""

    def __init__(self, unit: Unit = "line") -> None:
        self.unit, self.counts, self.first = unit, Counter[str](), dict[str, tuple[int, ...]]()

    def add(self, oddity: str, place: int) -> None:
        self.counts[oddity] += 1
        if self.counts[oddity] <= LISTED:
            self.first[oddity] = (*self.first.get(oddity, ()), place)

    def __iter__(self) -> Iterator[ReadingNote]:
        for oddity in filter(self.counts.get, ODDITIES):
            yield OddPlaces(oddity, self.unit, self.counts[oddity], self.first[oddity])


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
