"""What every part of a document run's page is drawn from."""

from dataclasses import dataclass
from functools import cached_property

from textad.breach.evidence import comparisons, explaining
from textad.breach.overlaps.results import Sharing
from textad.breach.verdict import Verdict, decide
from textad.store.document_runs import DocumentRun
from textad.ui.document.view import DocumentView
from textad.ui.view_state import ViewState


@dataclass(frozen=True)
class DocumentPage:
    result: DocumentRun
    state: ViewState[DocumentView]
    adopted: float | None  # the threshold taken over from an evaluation

    @property
    def view(self) -> DocumentView:
        return self.state.view

    @property
    def threshold(self) -> float | None:
        """The one in use, for the table and for each document; None is each document's default."""
        return self.adopted if self.view.threshold is None else self.view.threshold

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return [decide(analysis, self.threshold) for analysis in self.result.analyses]

    def selecting(self, sentence: int | None) -> dict[str, int | None]:
        """The changes that select a sentence of the open document, and show the evidence that is about it."""
        number = self.view.opened(self.result)
        if sentence is None or number is None:
            return {"sentence": None}
        analysis = self.result.analyses[number]
        verdict = decide(analysis, self.threshold)
        about = explaining(comparisons(analysis, verdict), verdict, sentence) if verdict.borders else None
        return {"sentence": sentence, **({"border": about.first} if about else {})}

    def shares(self, number: int) -> Sharing | None:
        """None where there was nothing to compare the document with."""
        return self.result.shares[number] if self.result.is_class else None
