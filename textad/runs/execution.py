"""Turning a request into a finished run, which appears whole or not at all."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from textad.files import remove, storage_error
from textad.progress import Progress
from textad.runs.eviction import evict
from textad.runs.following import carry_over
from textad.runs.marks import marks_lock
from textad.runs.store import ADDED, INPUT, REQUEST, Request, Run, Workspace, write_manifest

# Each module has `execute(task) -> str`, which returns a one-line summary.
TASKS = {
    "corpus": "textad.runs.corpus_task",
    "documents": "textad.runs.document_runs",
    "skip-thoughts": "textad.runs.skip_thought_runs",
    "evaluation": "textad.runs.evaluation_runs",
}


@dataclass(frozen=True)
class Preview:
    """A provisional ranking, to show while the run goes on."""

    texts: list[str]  # most unusual first
    skimmed: bool  # by the encoder's first pass, rather than by words alone


@dataclass(frozen=True)
class Task:
    settings: dict[str, Any]
    inputs: Path
    output: Path
    encodings: Path
    progress: Progress
    note: Callable[[str], None] = lambda message: None
    preview: Callable[[Preview], None] = lambda preview: None
    earlier: Run | None = None  # the run that this one follows


def _publish(output: Path, run: Run) -> None:
    run.folder.parent.mkdir(parents=True, exist_ok=True)
    with marks_lock(run):
        if not run.exists:
            output.rename(run.folder)
            return
        # Replaced file by file, so that at no moment are the marks anywhere but in their place.
        for path in sorted(output.rglob("*")):
            target = run.folder / path.relative_to(output)
            if path.is_dir():
                target.mkdir(exist_ok=True)
            elif path.name not in ADDED:
                path.replace(target)


def complete(source: Path, run: Run, task: Task) -> None:
    """Do the request stored in the folder `source`."""
    request = Request.read(source, with_files=False)
    try:
        shutil.copytree(source / INPUT, task.output / INPUT)
        shutil.copy(source / REQUEST, task.output)
        earlier = Run(run.folder.with_name(request.follows)) if request.follows else None
        summary = import_module(TASKS[request.kind]).execute(replace(task, earlier=earlier))
        task.progress("Saving", 0, 1)
        write_manifest(task.output, request, summary)
        _publish(task.output, run)
        carry_over(request, run)
    except OSError as error:
        raise storage_error(error, Path("the run")) from error
    finally:
        remove(task.output)
    with suppress(OSError):
        evict(spare=run)


def run_here(workspace: Workspace, request: Request, progress: Progress) -> str:
    """Do a quick request in this process, where the model may be loaded already. Returns the run's id."""
    try:
        workspace.root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".tmp-", dir=workspace.root) as name:
            source = Path(name)
            request.write(source)
            task = Task(request.settings, source / INPUT, source / "output", workspace.encodings, progress)
            complete(source, workspace.run(request.id), task)
    except OSError as error:
        raise storage_error(error, Path("the run")) from error
    return request.id
