"""What every part of a document run's page is drawn from."""

from dataclasses import dataclass

from textad.runs.document_runs import DocumentRun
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
