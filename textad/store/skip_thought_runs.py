"""Training a skip-thought encoder in the worker."""

from textad.encoders.skip_thoughts import SUFFIX, VARIANTS, SkipThoughtSettings, train_skip_thoughts
from textad.evaluation.truths import DocumentSet
from textad.store.document_runs import load_documents, request_over
from textad.store.execution import Task
from textad.store.request import DOCUMENTS, Request
from textad.store.workspace import Workspace

MODEL = f"model{SUFFIX}"


def skip_thoughts_request(documents: DocumentSet, epochs: int | None = None) -> Request:
    return request_over(documents, "skip-thoughts", {"epochs": epochs})


def execute(task: Task) -> str:
    documents = load_documents(task.input(DOCUMENTS))
    texts = [document.text for document in documents.documents]
    train_skip_thoughts(texts, task.output / MODEL, SkipThoughtSettings(**task.settings), task.progress)
    return "Skip-thought encoder"


def trained_encoders(workspace: Workspace) -> dict[str, str]:
    """Encoder name to label, for each model that this person has trained."""
    return {
        f"{run.folder / MODEL}:{variant}": f"Skip-thoughts ({variant}) from {run.title}"
        for run in workspace.runs()
        if (run.folder / MODEL).is_file()
        for variant in VARIANTS
    }
