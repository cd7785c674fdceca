"""Keeping the store within its size limit."""

from contextlib import suppress
from pathlib import Path

from textad import limits
from textad.errors import StorageError
from textad.files import remove
from textad.runs.marks import marks_lock
from textad.runs.store import NewerFormatError, Run, Workspace


def size_of(path: Path) -> int:
    total = 0
    for file in path.rglob("*") if path.is_dir() else [path]:
        with suppress(OSError):
            total += file.stat().st_size if file.is_file() else 0
    return total


def _may_go(run: Run) -> bool:
    try:
        run.manifest()
    except StorageError as error:
        if isinstance(error, NewerFormatError):
            return False
    return run.exists and not run.is_kept


def evict(spare: Run) -> None:
    """Drop cached encodings and runs, least recently used first; never a run with marks or a name, or `spare`."""
    workspaces = Workspace.every()
    for workspace in workspaces:
        workspace.erase_deleted()
    paths = [run.folder for workspace in workspaces for run in workspace.runs()]
    paths += [workspace.encodings for workspace in workspaces if workspace.encodings.exists()]
    sizes = {path: size_of(path) for path in paths}
    excess = sum(sizes.values()) - limits.CACHE_MB.value * limits.MEGABYTE
    for path in sorted(paths, key=lambda path: path.stat().st_mtime if path.exists() else 0):
        if excess <= 0:
            return
        if path.is_file():
            remove(path)
        else:
            with marks_lock(Run(path)):
                if path == spare.folder or not _may_go(Run(path)):
                    continue
                Run(path).delete()
        excess -= sizes[path]
