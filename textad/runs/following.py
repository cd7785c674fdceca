"""What a person added to one run follows its texts into the next."""

import hashlib
from contextlib import suppress

from textad.errors import StorageError
from textad.runs.marks import change_marks, read_marks
from textad.runs.store import CORPUS, INPUT, MARKS, Request, Run, Workspace
from textad.runs.truths import read_truths, set_truths


def _marked_at(run: Run) -> int:
    return (run.folder / MARKS).stat().st_mtime_ns if (run.folder / MARKS).exists() else 0


def last_marked(workspace: Workspace, request: Request) -> str:
    """The id of the run on the same upload that was marked last, or ""."""
    checksum = hashlib.sha256(request.files[CORPUS]).hexdigest()
    for run in sorted(filter(_marked_at, workspace.runs()), key=_marked_at, reverse=True):
        with suppress(StorageError):
            if run.manifest()["files"].get(f"{INPUT}/{CORPUS}") == checksum:
                return run.id
    return ""


def _carry_marks(earlier: Run, run: Run) -> None:
    from textad.reading import load_corpus

    earlier_texts, texts = (load_corpus(one.folder / INPUT / CORPUS).texts for one in (earlier, run))
    rows_of: dict[str, list[int]] = {}
    for row, text in enumerate(texts):
        rows_of.setdefault(text, []).append(row)
    by_text = {earlier_texts[row]: mark for row, mark in read_marks(earlier).items()}
    carried = {row: mark for text, mark in by_text.items() for row in rows_of.get(text, ())}
    # Where both runs have marked a text, the later judgement stands.
    newer = _marked_at(earlier) >= _marked_at(run)
    change_marks(run, lambda own: {row: mark for row, mark in carried.items() if newer or row not in own})


def carry_over(request: Request, run: Run) -> None:
    if request.follows in ("", run.id):
        return
    earlier = Run(run.folder.with_name(request.follows))
    with suppress(StorageError):  # a damaged earlier run says so when it is opened, and keeps what it has
        if _marked_at(earlier):
            _carry_marks(earlier, run)
        if truths := read_truths(earlier):
            set_truths(run, truths)
