"""Keeping the store within its size limit."""

from contextlib import suppress
from pathlib import Path

from textad import limits
from textad.errors import StorageError
from textad.files import remove
from textad.store.lock import changing
from textad.store.run import NewerFormatError, Run
from textad.store.trash import erase_expired, is_last
from textad.store.workspace import Workspace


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
    return not run.data_set.is_reviewed


def evict(spare: Run) -> None:
    """Drop encodings and runs, least recently used first; never `spare`, or a run of a reviewed data set."""
    with changing(spare.folder):
        candidates: dict[Path, Workspace] = {}
        excess = -limits.CACHE_MB.value * limits.MEGABYTE
        for workspace in Workspace.every():
            erase_expired(workspace)
            runs, data_sets = workspace.runs(), workspace.data_sets()
            excess += sum(size_of(one.folder) for one in runs) + sum(size_of(one.folder) for one in data_sets)
            candidates |= {run.folder: workspace for run in runs if run != spare}
            candidates |= {one.encodings: workspace for one in data_sets if one.encodings.exists()}
        for path in sorted(candidates, key=lambda path: path.stat().st_mtime):
            if excess <= 0:
                return
            if path.is_dir() and not _may_go(Run(path)):
                continue
            with_it = [Run(path).data_set.folder] if path.is_dir() and is_last(candidates[path], path) else []
            for dropped in (path, *with_it):
                excess -= size_of(dropped)
                remove(dropped)
