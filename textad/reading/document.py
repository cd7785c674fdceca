"""One text, with what its format says about pages, headings and quotations."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from textad import limits, notes
from textad.migrations import document
from textad.notes import Note
from textad.reading.block_quotations import Paragraph, Role, block_quotations
from textad.surrogates import encodable

Span = tuple[int, int]
PARAGRAPH_BREAK = "\n\n"


@dataclass(frozen=True)
class Document:
    """Offsets count the characters of `text`, which for a plain text file is the file itself."""

    name: str
    text: str = field(repr=False)
    sha256: str = ""
    format: str = "text"
    encoding: str | None = None
    page_starts: tuple[int, ...] = ()
    headings: tuple[Span, ...] = ()
    quotations: tuple[Span, ...] = ()
    notes: tuple[Note, ...] = field(default=(), compare=False)

    def page_at(self, offset: int) -> int | None:
        """The page, counted from 1, that holds the character at `offset`."""
        return max(1, bisect_right(self.page_starts, offset)) if self.page_starts else None

    def stored(self) -> dict[str, Any]:
        """What JSON can hold, and `restored` reads."""
        return {**vars(self), "notes": notes.stored(self.notes)}

    @classmethod
    def restored(cls, record: Mapping[str, Any]) -> "Document":
        def frozen(value: Any) -> Any:
            return tuple(map(frozen, value)) if isinstance(value, list) else value

        record = document.upgraded(record)
        values = {name: frozen(value) for name, value in record.items()}
        return cls(**{**values, "notes": notes.restored(record["notes"])})


class DocumentBuilder:
    """Collects a format's pieces of text into paragraphs, and keeps their offsets."""

    def __init__(self, name: str, notes: Iterable[Note] = ()) -> None:
        self.name, self.notes = name, list(notes)
        self._pieces: list[str] = []
        self._length = 0
        self._longest = limits.TEXT_CHARACTERS.value
        self._paragraph_start: int | None = None
        self._gap = ""  # white space, held back until text follows it
        self._waiting_pages = 0
        self._page_starts: list[int] = []
        self._paragraphs: list[Paragraph] = []

    def write(self, text: str) -> None:
        core = text.strip()
        if not core:
            self._gap = (self._gap + text)[:80]
            return
        if self._paragraph_start is None:
            self._append(PARAGRAPH_BREAK if self._length else "")
            self._paragraph_start = self._length
        elif gap := self._gap + text[: len(text) - len(text.lstrip())]:
            breaks = gap.count("\n")
            self._append("\n" * min(breaks, 2) if breaks else gap if gap in ("\t", "\xa0") else " ")
        self._page_starts += [self._length] * self._waiting_pages
        self._waiting_pages = 0
        self._append(encodable(core))
        self._gap = text[len(text.rstrip()) :]

    def _append(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)
        if self._length > self._longest:
            limits.TEXT_CHARACTERS.check(self._length, self.name)

    def end_paragraph(self, role: Role = "body", indent: float | None = None) -> None:
        """`indent` is the left margin in points, of a paragraph that is not a list item or a table's cell."""
        if self._paragraph_start is not None:
            self._paragraphs.append(Paragraph(self._paragraph_start, self._length, role, indent))
        self._paragraph_start, self._gap = None, ""

    def start_page(self) -> None:
        """The next text is on a new page. An empty page starts where the page after it does."""
        self._waiting_pages += 1

    def build(self, format: str, encoding: str | None = None) -> Document:
        self.end_paragraph()
        text = "".join(self._pieces)
        return Document(
            self.name,
            text,
            format=format,
            encoding=encoding,
            page_starts=(*self._page_starts, *[self._length] * self._waiting_pages),
            headings=tuple(self._spans("heading")),
            quotations=tuple(sorted(self._spans("quotation") + block_quotations(text, self._paragraphs))),
            notes=tuple(self.notes),
        )

    def _spans(self, role: Role) -> list[Span]:
        return [(one.start, one.end) for one in self._paragraphs if one.role == role]
