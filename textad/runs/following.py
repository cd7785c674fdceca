"""What a person added to one run follows its texts into the next."""

import hashlib
from contextlib import suppress

from textad.errors import StorageError
from textad.runs.marks import Marks, change_marks, read_marks
from textad.runs.store import CORPUS, INPUT, LABELS, MARKS, NOTES, Request, Run, Workspace
from textad.runs.truths import read_truths, set_truths


def _marked_at(run: Run, *files: str) -> int:
    paths = (run.folder / file for file in files or (MARKS, LABELS))
    return max((path.stat().st_mtime_ns for path in paths if path.exists()), default=0)


def last_marked(workspace: Workspace, request: Request) -> str:
    """The id of the run on the same upload that was marked last, or ""."""
    checksum = hashlib.sha256(request.files[CORPUS]).hexdigest()
    for run in sorted(filter(_marked_at, workspace.runs()), key=_marked_at, reverse=True):
        with suppress(StorageError):
            if run.manifest()["files"].get(f"{INPUT}/{CORPUS}") == checksum:
                return run.id
    return ""


def _by_text(marks: Marks, earlier: Run, run: Run) -> Marks:
    from textad.reading import load_corpus

    earlier_texts, texts = (load_corpus(one.folder / INPUT / CORPUS).texts for one in (earlier, run))
    if texts == earlier_texts:
        return marks
    by_text = {earlier_texts[row]: mark for row, mark in marks.items()}
    return {row: by_text[text] for row, text in enumerate(texts) if text in by_text}


def _carry(file: str, earlier: Run, run: Run, is_corpus: bool) -> None:
    """A document keeps its number, since a class only ever grows at its end."""
    carried = read_marks(earlier, file)
    carried = _by_text(carried, earlier, run) if is_corpus else carried
    # Where both runs have marked a text, the later judgement stands.
    newer = _marked_at(earlier, file) >= _marked_at(run, file)
    change_marks(run, lambda own: {at: mark for at, mark in carried.items() if newer or at not in own}, file)


def _label_column(request: Request) -> str | None:
    return request.settings.get("columns", {}).get("label")


def carry_over(request: Request, run: Run) -> None:
    if request.follows in ("", run.id):
        return
    earlier = Run(run.folder.with_name(request.follows))
    with suppress(StorageError):  # a damaged earlier run says so when it is opened, and keeps what it has
        if truths := read_truths(earlier):
            set_truths(run, truths)
        for file in (MARKS, NOTES, LABELS):
            if _marked_at(earlier, file) and (
                file != LABELS or _label_column(Request.read(earlier.folder, False)) == _label_column(request)
            ):
                _carry(file, earlier, run, request.kind == "corpus")
