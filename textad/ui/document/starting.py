"""Starting a document run."""

from collections.abc import Collection
from typing import NoReturn

import streamlit as st

from textad.breach.analysis import BreachSettings
from textad.evaluation.truths import DocumentSet
from textad.reading import Document
from textad.store import jobs
from textad.store.document_runs import documents_request
from textad.store.execution import run_here
from textad.ui.document.view import DocumentView
from textad.ui.run_status import start
from textad.ui.visitors import check_encoder, operator_encoders, workspace

# Up to here a document takes seconds with the model already loaded, less than starting a worker would.
SHORT_CHARACTERS = 30_000


def analyse(
    documents: DocumentSet,
    settings: BreachSettings,
    data_set: str = "",
    view: DocumentView | None = None,
    already_read: Collection[Document] = (),
) -> NoReturn:
    check_encoder(settings.encoder)
    request = workspace().placed(documents_request(documents, settings, data_set))
    new = set(documents.documents).difference(already_read)
    long = sum(len(document.text) for document in new) > SHORT_CHARACTERS
    # Other encoders may mean a download of gigabytes, which must be possible to cancel.
    if long or settings.encoder not in operator_encoders() or jobs.is_finished(workspace(), request.id):
        start(request, view)
    bar = st.progress(0.0, "Starting")

    def progress(stage: str, done: float, total: float, loss: float | None = None) -> None:
        bar.progress(min(done / max(total, 1), 1.0), stage)

    run_here(workspace(), request, progress)
    start(request, view)
