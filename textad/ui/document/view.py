"""What a reader has set on a document run's page."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from textad.breach.evidence import comparisons
from textad.breach.verdict import decide
from textad.store.document_runs import DocumentRun
from textad.view import TableFormat, View
from textad.views.class_table import class_table

ClassTab = Literal["Class", "Shared passages", "Add files"]
Sorting = Literal[
    "", "Document", "Answer", "Highest score", "Words left out", "Words shared", "Shared with", "Mark", "Note"
]
_SHIFTING = ("Answer", "Mark", "Note")


@dataclass(frozen=True)
class DocumentView(View):
    threshold: float | None = None  # one for the whole class; None is the adopted one, or else the default
    document: int | None = None  # None shows the class table
    tab: ClassTab = "Class"
    sort: Sorting = ""  # a column of the class table; "" is the order in which the files came
    reverse: bool = False
    order: tuple[int, ...] | None = (
        None  # the table's when a document was opened, if working on one can change it
    )
    pair: int = 0
    format: TableFormat = "csv"
    border: int | None = None  # the first sentence of the passage or border that the evidence is about
    sentence: int | None = None
    zoom: tuple[int, int] | None = None  # the first and last sentence, from 1

    def changed(self, **changes: Any) -> Self:
        follows: dict[str, Any] = {}
        if changes.get("document", self.document) != self.document:
            follows = {"border": None, "sentence": None, "zoom": None}
        if changes.get("border") is not None:
            follows["sentence"] = changes["border"]
        return replace(self, **follows | changes)

    def opened(self, result: DocumentRun) -> int | None:
        return self.document if result.is_class else 0


def _held_order(view: DocumentView, result: DocumentRun, threshold: float | None) -> tuple[int, ...] | None:
    if view.document is None or view.sort not in _SHIFTING:
        return None
    if sorted(view.order or ()) == list(range(len(result.names))):
        return view.order
    verdicts = [decide(analysis, threshold) for analysis in result.analyses]
    return tuple(class_table(result, verdicts, view.sort, view.reverse).index.tolist())


def settled(view: DocumentView, result: DocumentRun, adopted: float | None) -> DocumentView:
    threshold = adopted if view.threshold is None else view.threshold
    if view.pair not in range(len(result.overlaps.pairs) + len(result.overlaps.own)):
        view = replace(view, pair=0)
    if not result.is_class or view.document not in range(len(result.names)):
        view = replace(view, document=None)
    view = replace(view, order=_held_order(view, result, threshold))
    if (number := view.opened(result)) is None or number >= len(result.analyses):
        return replace(view, border=None, sentence=None, zoom=None)
    analysis = result.analyses[number]
    count = len(analysis.sentences)
    verdict = decide(analysis, threshold)
    first, last = view.zoom or (1, count)
    return replace(
        view,
        border=view.border if view.border in [it.first for it in comparisons(analysis, verdict)] else None,
        sentence=view.sentence if view.sentence in range(count) else None,
        zoom=view.zoom if 1 <= first <= last <= count and (first, last) != (1, count) else None,
    )
