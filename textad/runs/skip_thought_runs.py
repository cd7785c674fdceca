"""Training a skip-thought encoder in the worker."""

from textad.encoders.skip_thoughts import SUFFIX, VARIANTS, SkipThoughtSettings, train_skip_thoughts
from textad.evaluation.truths import DocumentSet
from textad.runs.document_runs import DOCUMENTS, documents_bytes, load_documents, title_of
from textad.runs.execution import Task
from textad.runs.store import Request, Workspace

MODEL = f"model{SUFFIX}"


def skip_thoughts_request(documents: DocumentSet, epochs: int | None = None) -> Request:
    return Request(
        "skip-thoughts", title_of(documents), {"epochs": epochs}, {DOCUMENTS: documents_bytes(documents)}
    )


def execute(task: Task) -> str:
    documents = load_documents(task.inputs)
    texts = [document.text for document in documents.documents]
    train_skip_thoughts(texts, task.output / MODEL, SkipThoughtSettings(**task.settings), task.progress)
    return "Skip-thought encoder"


def trained_encoders(workspace: Workspace) -> dict[str, str]:
    """Encoder name to label, for each model that this person has trained."""
    return {
        f"{run.folder / MODEL}:{variant}": f"Skip-thoughts ({variant}) from {run.name or run.title}"
        for run in workspace.runs()
        if (run.folder / MODEL).is_file()
        for variant in VARIANTS
    }
