"""Deleting, with a while to undo it. What is deleted waits in a folder of the trash, laid out as it was."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from textad.errors import StorageError
from textad.files import TEMPORARY, remove, write_json
from textad.store.data_set import DATA, INPUT, REVIEW, DataSet
from textad.store.lock import changing
from textad.store.request import REQUEST, Request
from textad.store.run import RUNS, data_set_of
from textad.store.workspace import JOBS, TRASH, Workspace

UNDO_SECONDS = 600
_RECORD = "deleted.json"


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    source.rename(target)


def _merge(deleted: DataSet, remade: DataSet) -> None:
    """Where the same file was uploaded again meanwhile. What was said since then stands over what was said before."""
    older, newer = deleted.review, remade.review
    for action in reversed(newer.actions()):
        changes, origin = newer.changes_of(action.id), f"{action.id} at {action.time}"
        older.take_over(origin, action.time, action.field, changes, action.undone, **action.details)
    if described := deleted.description():
        remade.describe(**described)
    for path in [path for path in deleted.folder.rglob("*") if path.is_file()]:
        target = remade.folder / path.relative_to(deleted.folder)
        target.parent.mkdir(exist_ok=True)
        if path.name == REVIEW or not target.exists():
            path.replace(target)


@dataclass(frozen=True)
class Deletion:
    workspace: Workspace
    folder: Path
    what: str  # in words
    time: float
    data_set: str  # its id, whether or not it went too

    def undo(self) -> None:
        root = self.workspace.root
        with changing(self.folder):
            if not self.folder.exists():
                raise StorageError("This has been brought back already, or erased.")
            deleted, present = (DataSet(place / DATA / self.data_set) for place in (self.folder, root))
            if deleted.exists and present.exists:
                _merge(deleted, present)
            elif deleted.exists:
                _move(deleted.folder, present.folder)
            elif not present.exists and any(self.folder.parent.glob(f"*/{DATA}/{self.data_set}")):
                raise StorageError("Its data set has been deleted since. Undo that first.")
            for folder in [folder for area in (RUNS, JOBS) for folder in (self.folder / area).glob("*")]:
                if not (target := root / folder.relative_to(self.folder)).exists():
                    _move(folder, target)
            remove(self.folder)


def deletions(workspace: Workspace) -> list[Deletion]:
    """Oldest first."""
    found = []
    for folder in sorted((workspace.root / TRASH).glob("*")):
        with suppress(OSError, ValueError, TypeError):
            found.append(Deletion(workspace, folder, **json.loads((folder / _RECORD).read_bytes())))
    return found


def _throw_away(workspace: Workspace, what: str, data_set: DataSet, folders: Sequence[Path]) -> None:
    if not any(folder.exists() for folder in folders):
        raise StorageError("This has been deleted already.")
    place = workspace.area(TRASH) / str(time.time_ns())
    write_json(place / _RECORD, {"what": what, "time": time.time(), "data_set": data_set.id})
    for folder in filter(Path.exists, folders):
        _move(folder, place / folder.relative_to(workspace.root))


def delete_data_set(workspace: Workspace, data_set: DataSet) -> None:
    """With its runs and jobs, which must have been cancelled. They go first, so a kill hides none of them."""
    with changing(data_set.folder):
        folders = [*workspace.analyses().get(data_set, ()), data_set.folder]
        _throw_away(workspace, data_set.title, data_set, folders)


def is_last(workspace: Workspace, folder: Path) -> bool:
    """Whether a run or a job is all that its data set has."""
    data_set = data_set_of(folder)
    return data_set.exists and workspace.analyses().get(data_set) == [folder]


def delete_analysis(workspace: Workspace, folder: Path) -> None:
    """Delete a run or a stopped job. The last one takes its data set along, so that no text stays unseen."""
    with changing(folder):
        data_set = data_set_of(folder)
        if is_last(workspace, folder):
            delete_data_set(workspace, data_set)
        else:
            what = f"a run of {data_set.title}" if data_set.exists else "a run"
            _throw_away(workspace, what, data_set, [folder])


def _inputs_in_use(workspace: Workspace) -> dict[str, set[str]] | None:
    """By data set; None if a damaged request leaves that in doubt."""
    places = (f"{RUNS}/*", f"{JOBS}/*", f"{TEMPORARY}*", f"{TRASH}/*/{RUNS}/*", f"{TRASH}/*/{JOBS}/*")
    used: dict[str, set[str]] = {}
    for path in [path for place in places for path in workspace.root.glob(f"{place}/{REQUEST}")]:
        try:
            request = Request.read(path.parent)
        except StorageError:
            return None
        data_set = DataSet(Path(request.data_set))
        used.setdefault(data_set.id, set()).update(
            data_set.input(*one).name for one in request.inputs.items()
        )
    return used


def erase_expired(workspace: Workspace) -> None:
    """Erase what can no longer be brought back, and the inputs and data sets that nothing uses."""
    with changing(workspace.root):
        recent = {one.folder for one in deletions(workspace) if time.time() - one.time <= UNDO_SECONDS}
        for folder in set((workspace.root / TRASH).glob("*")) - recent:
            remove(folder)
        if (used := _inputs_in_use(workspace)) is None:
            return
        analysed = workspace.analyses()
        for data_set in workspace.data_sets():
            if data_set.id in used:
                for path in (data_set.folder / INPUT).glob("[!.]*"):
                    if path.name not in used[data_set.id]:
                        remove(path)
            elif not (data_set in analysed or data_set.is_reviewed or data_set.encodings.exists()):
                remove(data_set.folder)
