"""The worker process: `python -m textad.store.worker WORKSPACE JOB SERVER_TOKEN`."""

import mmap
import os
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from threading import Thread

from textad import locks
from textad.errors import StorageError, TextadError
from textad.files import remove, write_json
from textad.store import jobs
from textad.store.execution import OUTPUT, Preview, Task, complete
from textad.store.request import Request
from textad.store.workspace import Workspace
from textad.threads import collect_seldom

REPORT_SECONDS, RENAME_SECONDS = 0.2, 10
CURVE_POINTS = 400
OUT_OF_MEMORY = "The worker ran out of memory. Close other programs and start it again, or use fewer texts."
RESERVE_BYTES = 2**25


class Reporter:
    def __init__(self, job: jobs.Job) -> None:
        self._job = job
        self._state = jobs.State()
        self._losses: list[float] = []
        self._stage_began = (time.monotonic(), 0.0)
        self._written = 0.0

    def __call__(self, stage: str, done: float, total: float, loss: float | None = None) -> None:
        now, fraction = time.monotonic(), min(done / max(total, 1e-9), 1.0)
        fresh = stage != self._state.stage or fraction < self._state.fraction
        if fresh:
            self._stage_began = (now, fraction)
        if loss is not None:
            self._losses = [loss] if fresh else [*self._losses, loss]
        began, first = self._stage_began
        self._state.stage, self._state.fraction = stage, fraction
        self._state.seconds_left = (
            (now - began) * (1 - fraction) / (fraction - first) if fraction > first else None
        )
        if fresh or fraction == 1 or now - self._written > REPORT_SECONDS:
            self._state.losses = self._losses[:: 1 + len(self._losses) // CURVE_POINTS]
            self._write()

    def _write(self) -> None:
        self._written = time.monotonic()
        with suppress(StorageError):  # progress is not worth failing for
            write_json(self._job.folder / jobs.STATE, asdict(self._state))

    def note(self, message: str) -> None:
        self._state.notes.append(message)
        self._write()

    def preview(self, preview: Preview) -> None:
        write_json(self._job.folder / jobs.PREVIEW, asdict(preview))


def _end_with(server: str) -> None:
    while locks.is_held(server):
        time.sleep(0.3)
    os._exit(1)


def _memory_is_short() -> bool:
    """Without memory, almost any error can come: a failed import, a thread that can't start."""
    try:
        mmap.mmap(-1, 4 * RESERVE_BYTES).close()
    except (OSError, MemoryError):
        return True
    return False


def _explain(error: Exception, job: jobs.Job) -> str:
    if isinstance(error, TextadError):
        return str(error)
    # torch and onnxruntime report it as their own exception types.
    if (
        isinstance(error, MemoryError)
        or _memory_is_short()
        or any(
            sign in str(error)
            for sign in ("allocate memory", "bad_alloc", "out of memory", "failed to map segment")
        )
    ):
        return OUT_OF_MEMORY
    return (
        f"textad failed unexpectedly ({type(error).__name__}). "
        f"Start the run again, or see {job.log.name} beside its folder."
    )


def _clear_away(job: jobs.Job) -> None:
    """Renamed first, so that half a job is never listed. Windows refuses that while a page reads its state."""
    done, deadline = job.folder.with_name(f".tmp-done-{job.id}"), time.monotonic() + RENAME_SECONDS
    while job.exists:
        try:
            job.folder.rename(done)
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)
    remove(done)


def work(job: jobs.Job) -> int:
    while jobs.queue()[:1] != [job]:
        time.sleep(0.3)
        if not job.exists:
            return 1
    reporter = Reporter(job)
    reserve = mmap.mmap(-1, RESERVE_BYTES)  # enough to say that memory has run out
    try:
        request, output = Request.read(job.folder), job.folder / OUTPUT
        task = Task(job.workspace, request, output, reporter, reporter.note, reporter.preview)
        complete(task, job.workspace.run(job.id))
        _clear_away(job)
    except Exception as error:
        reserve.close()
        with suppress(OSError):
            traceback.print_exc()
        try:
            write_json(job.folder / jobs.STATE, asdict(jobs.State(error=_explain(error, job))))
        except StorageError:
            return jobs.EXIT_DISK_FULL
        return 1
    return 0


def main(root: str, job_id: str, server: str) -> None:
    collect_seldom()
    job, token = jobs.Job(Workspace(Path(root)), job_id), locks.new_token()
    Thread(target=_end_with, args=(server,), daemon=True).start()
    with locks.holding(token):
        try:
            write_json(job.folder / jobs.TICKET, asdict(jobs.Ticket(token, os.getpid(), time.time_ns())))
        except StorageError:
            os._exit(jobs.EXIT_DISK_FULL)
        code = work(job)
    os._exit(code)  # skips the seconds that unloading torch takes; everything is on disk by now


if __name__ == "__main__":
    main(*sys.argv[1:])
