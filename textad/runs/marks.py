"""What a person says of a row or a document, saved with the run: its number to a mark, a note or a label."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from filelock import FileLock

from textad.errors import StorageError
from textad.files import remove, storage_error, write_json
from textad.runs.store import MARKS, Run

Marks = dict[int, str]


def marks_lock(run: Run) -> FileLock:
    return FileLock(run.folder.parent / ".marks.lock")


def read_marks(run: Run, file: str = MARKS) -> Marks:
    try:
        return {int(row): str(mark) for row, mark in json.loads((run.folder / file).read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, AttributeError) as error:
        raise StorageError(
            f"This run's marks can't be read, and are left as they are. Repair or remove {run.folder / file}."
        ) from error


def change_marks(run: Run, change: Callable[[Marks], Mapping[int, str | None]], file: str = MARKS) -> Marks:
    """Apply what `change` asks for, given the present marks; None clears one. Returns the marks before.

    Marks are read again under a lock, so two tabs don't undo each other.
    """
    try:
        with marks_lock(run):
            if not run.exists:
                raise StorageError("This run has been deleted, so the mark was not saved.")
            before = read_marks(run, file)
            changes = change(before)
            marks = {row: mark for row, mark in before.items() if row not in changes}
            if marks := marks | {row: mark for row, mark in changes.items() if mark is not None}:
                write_json(run.folder / file, marks)
            else:
                remove(run.folder / file)
            return before
    except OSError as error:
        raise storage_error(error, run.folder / file) from error


@dataclass(frozen=True)
class Marking:
    """One change of marks, which can be undone."""

    run: Run
    mark: str | None
    replaced: Mapping[int, str | None]  # each changed row's earlier mark

    def undo(self) -> None:
        """A row that has been marked anew since keeps its new mark."""
        change_marks(
            self.run,
            lambda now: {row: old for row, old in self.replaced.items() if now.get(row) == self.mark},
        )


def set_marks(run: Run, rows: Iterable[int], mark: str | None, overwrite: bool = True) -> Marking:
    """None clears. Without `overwrite`, rows that have a mark keep it."""
    wanted = list(map(int, rows))

    def changes(marks: Marks) -> dict[int, str | None]:
        return {row: mark for row in wanted if marks.get(row) != mark and (overwrite or row not in marks)}

    before = change_marks(run, changes)
    return Marking(run, mark, {row: before.get(row) for row in changes(before)})
