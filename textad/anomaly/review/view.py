"""What a reviewer has set on a corpus's page."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal, Self

from textad.view import PRIVATE, TableFormat, View

Tab = Literal["Overview", "Look for", "Texts", "Themes", "Map", "Try a text", "Export", "Settings"]
ExportedRows = Literal["all", "flagged", "likely", "shown"]
CleaningStep = Literal["problems", "copies", "leaks", "personal", "labels"]
Point = tuple[float, float]
ALL_THEMES = ODD_WORDS = -1
NO_THEME_TEXTS = -2
MOST_LISTED_THEMES = 200
UNMARKED = "unmarked"
RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2)
HEAVIEST_THEME = 2.0

FILTERS = (
    "finding",
    "tagged",
    "search",
    "theme",
    "only_flagged",
    "mark",
    "dates",
    "columns",
    "values",
    "ranges",
    "contains",
    "outlines",
    "picked",
)
_REORDERING = {*FILTERS, "rank", "weights", "normal_first"}


@dataclass(frozen=True)
class CorpusView(View):
    """Columns and their values go by position, so that nothing of the table is in the URL."""

    tab: Tab = "Overview"
    all_findings: bool = False

    rank: str = ""  # a method or a theme's number; "" is the run's own method
    weights: tuple[float, ...] = ()  # of the themes, under "cvdd"; none is all alike
    threshold: float | None = None
    rate: float | None = None  # of false alarms, which sets the threshold for a known-normal reference

    finding: str = ""  # the key of the one being read
    tagged: int | None = None  # only the texts that have this tag
    search: str = field(default="", metadata=PRIVATE)
    theme: int = ALL_THEMES  # given by one of its rows, which stays in it when themes are merged or renamed
    only_flagged: bool = False
    mark: Literal["", "unmarked", "real problem", "fine"] = ""
    dates: tuple[date, date] | None = None  # the first and the last day
    columns: tuple[int, ...] = ()  # those with a filter; each item of the next three starts with its column
    values: tuple[tuple[int, tuple[int, ...]], ...] = ()
    ranges: tuple[tuple[int, tuple[float, float]], ...] = ()
    contains: tuple[tuple[int, str], ...] = field(default=(), metadata=PRIVATE)
    outlines: tuple[tuple[Point, ...], ...] = ()  # drawn on the map
    picked: tuple[int, ...] = ()  # rows clicked on the map

    tag: int = 0  # the number of the one being looked for
    tags_by: int = -2  # counted in all; -1 by time, or by a column
    theme_count: int | None = None  # None is as many as were found
    theme_order: Literal["size", "distance", "parent"] = "size"
    open_theme: int | None = None  # one of its rows

    normal_first: bool = False
    page: int = 0
    row: int | None = None  # the one looked at closely
    highlight: int = ODD_WORDS  # or a theme's attention
    colour: Literal["theme", "score"] | int = "theme"  # or a column
    new_text: str = field(default="", metadata=PRIVATE)
    export: ExportedRows = "all"
    cleaning: tuple[CleaningStep, ...] = ("problems", "labels")  # what a person has said, and no more
    format: TableFormat = "csv"
    report_columns: tuple[int, ...] = ()  # those of the other columns that the report shows

    def changed(self, **changes: Any) -> Self:
        moved = {name for name, value in changes.items() if value != getattr(self, name)}
        follows: dict[str, Any] = {}
        if "weights" in moved and changes["weights"]:
            follows["rank"] = "cvdd"
        if "rank" in moved:
            follows["weights"] = ()
        if moved & {"rank", "weights"}:
            follows["threshold"] = None  # each ranking has its own scale
        if moved & _REORDERING:
            follows |= {"page": 0, "row": None}
        return replace(self, **follows | changes)


def cleared(*names: str) -> dict[str, Any]:
    return {name: getattr(CorpusView, name) for name in names}


def only(**changes: Any) -> dict[str, Any]:
    """The changes, with no other filter or order."""
    return cleared(*FILTERS, "normal_first") | changes
