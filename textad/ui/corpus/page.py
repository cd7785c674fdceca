"""What every part of a corpus's results page is drawn from."""

from dataclasses import dataclass, replace
from functools import cached_property

from textad.anomaly.review.review import Review
from textad.anomaly.review.view import FILTERS, CorpusView, cleared
from textad.store.corpus_review import reviewed
from textad.store.corpus_runs import CorpusRun
from textad.ui.view_state import ViewState


@dataclass(frozen=True)
class CorpusPage:
    result: CorpusRun
    review: Review
    state: ViewState[CorpusView]

    @property
    def view(self) -> CorpusView:
        return self.review.view

    @cached_property
    def overview(self) -> Review:
        """With no filter."""
        return replace(self.review, view=replace(self.view, **cleared(*FILTERS, "colour")))

    def review_now(self) -> Review:
        """For a download: another tab may have changed the review since this page was drawn."""
        return reviewed(self.result, self.view)
