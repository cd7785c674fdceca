"""True borders given or removed after a document run, saved with it: a document's number to its borders."""

import json

from textad.errors import StorageError
from textad.files import write_json
from textad.runs.marks import marks_lock
from textad.runs.store import TRUTHS, Run

Truths = dict[int, list[int] | None]  # None: removed, also where a truth file came with the document


def read_truths(run: Run) -> Truths:
    try:
        return {
            int(number): borders for number, borders in json.loads((run.folder / TRUTHS).read_bytes()).items()
        }
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, AttributeError) as error:
        raise StorageError(f"This run's true borders can't be read. Remove {run.folder / TRUTHS}.") from error


def set_truths(run: Run, changes: Truths) -> None:
    with marks_lock(run):
        if not run.exists:
            raise StorageError("This run has been deleted, so the true borders were not saved.")
        write_json(run.folder / TRUTHS, read_truths(run) | changes)
