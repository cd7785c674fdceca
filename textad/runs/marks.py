"""A reviewer's marks, saved with the run: row number to "real problem" or "fine", oldest first."""

import json
from collections.abc import Iterable

from filelock import FileLock

from textad.errors import StorageError
from textad.files import remove, storage_error, write_json
from textad.runs.store import MARKS, Run


def marks_lock(run: Run) -> FileLock:
    return FileLock(run.folder.parent / ".marks.lock")


def read_marks(run: Run) -> dict[int, str]:
    try:
        return {int(row): str(mark) for row, mark in json.loads((run.folder / MARKS).read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, AttributeError) as error:
        raise StorageError(
            f"This run's marks can't be read, and are left as they are. Repair or remove {run.folder / MARKS}."
        ) from error


def set_marks(run: Run, rows: Iterable[int], mark: str | None) -> None:
    """None clears. Marks are read again under a lock, so two tabs don't undo each other."""
    try:
        with marks_lock(run):
            if not run.exists:
                raise StorageError("This run has been deleted, so the mark was not saved.")
            marks = read_marks(run)
            for row in map(int, rows):
                marks.pop(row, None)
                if mark:
                    marks[row] = mark
            if marks:
                write_json(run.folder / MARKS, marks)
            else:
                remove(run.folder / MARKS)
    except OSError as error:
        raise storage_error(error, run.folder / MARKS) from error
