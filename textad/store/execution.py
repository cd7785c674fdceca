"""Turning a request into a finished run, which appears whole or not at all."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from textad.errors import StorageError
from textad.files import remove, scratch_folder, storage_error
from textad.progress import Progress
from textad.store.data_set import DataSet
from textad.store.eviction import evict
from textad.store.lock import changing
from textad.store.request import Request
from textad.store.run import MANIFEST, RUNS, Run, write_manifest
from textad.store.trash import erase_expired
from textad.store.workspace import Workspace

# Each module has `execute(task) -> str`, which returns a one-line summary.
TASKS = {
    "corpus": "textad.store.corpus_task",
    "documents": "textad.store.document_runs",
    "skip-thoughts": "textad.store.skip_thought_runs",
    "evaluation": "textad.store.evaluation_runs",
}
OUTPUT = "output"


@dataclass(frozen=True)
class Preview:
    """A provisional ranking, to show while the run goes on."""

    texts: list[str]  # most unusual first
    by_student: bool  # rather than by words alone


@dataclass(frozen=True)
class Task:
    workspace: Workspace
    request: Request
    output: Path
    progress: Progress
    note: Callable[[str], None] = lambda message: None
    preview: Callable[[Preview], None] = lambda preview: None

    @property
    def settings(self) -> dict[str, Any]:
        return self.request.settings

    @property
    def data_set(self) -> DataSet:
        return self.workspace.data_set(self.request.data_set)

    def has(self, name: str) -> bool:
        return name in self.request.inputs

    def input(self, name: str) -> Path:
        return self.data_set.input(name, self.request.inputs[name])


def _publish(task: Task, run: Run) -> None:
    with changing(run.folder):
        if not task.data_set.exists:
            raise StorageError("This data set has been deleted. Upload it again.")
        task.workspace.area(RUNS)
        if not run.exists:
            task.output.rename(run.folder)
            return
        # File by file, the manifest last, so that the run's address never leads nowhere.
        for path in sorted(task.output.rglob("*"), key=lambda path: (path.name == MANIFEST, path)):
            target = run.folder / path.relative_to(task.output)
            if path.is_dir():
                target.mkdir(exist_ok=True)
            else:
                path.replace(target)


def complete(task: Task, run: Run) -> None:
    try:
        task.request.write(task.output)
        summary = import_module(TASKS[task.request.kind]).execute(task)
        task.progress("Saving", 0, 1)
        write_manifest(task.output, task.request, summary)
        _publish(task, run)
    except OSError as error:
        raise storage_error(error, Path("the run")) from error
    finally:
        remove(task.output)
    with suppress(StorageError):
        evict(spare=run)


def run_here(workspace: Workspace, request: Request, progress: Progress) -> str:
    """Do a quick request in this process, where the model may be loaded already. Returns the run's id."""
    try:
        with ExitStack() as afterwards:
            with changing(Path("the run")):
                request = workspace.placed(request)
                scratch = afterwards.enter_context(scratch_folder(workspace.root))
                request.write(scratch)  # which says that its inputs are in use
                workspace.store_inputs(request)
            complete(Task(workspace, request, scratch / OUTPUT, progress), workspace.run(request.id))
    except BaseException:
        with suppress(StorageError):
            erase_expired(workspace)  # the input of a run that came to nothing
        raise
    return request.id
