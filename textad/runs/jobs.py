"""Unfinished runs. Each has a folder and its own worker process, which waits its turn in one queue."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import psutil
from filelock import FileLock

from textad import limits
from textad.errors import LimitError, StorageError
from textad.files import home, remove, replacing, storage_error, write_json
from textad.runs.execution import Preview
from textad.runs.following import carry_over
from textad.runs.store import DAMAGED_INPUT, INPUT, NewerFormatError, Request, Workspace
from textad.threads import rest_idle_threads

STATE, PROCESS, PREVIEW = "state.json", "process.json", "preview.json"
EXIT_SECONDS = 5
EXIT_DISK_FULL = 28
_children: dict[Path, subprocess.Popen[bytes]] = {}


@dataclass
class State:
    """What a worker last said."""

    stage: str = "Starting"
    fraction: float = 0.0
    seconds_left: float | None = None
    losses: list[float] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str | None = None


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _started(process: psutil.Process) -> float:
    """Tells a process from a later one with its id. Linux's start times move with the clock, unless taken from boot."""
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)


@dataclass(frozen=True)
class Job:
    workspace: Workspace
    id: str

    @property
    def folder(self) -> Path:
        return self.workspace.folder("jobs", self.id)

    @property
    def log(self) -> Path:
        """Beside the folder, not in it: Windows can't rename a folder while a file in it is open."""
        return self.folder.with_suffix(".log")

    @property
    def exists(self) -> bool:
        return self.folder.is_dir()

    def _ticket(self) -> tuple[psutil.Process, int] | None:
        """The live worker, and when it joined the queue."""
        try:
            pid, started, queued = json.loads((self.folder / PROCESS).read_bytes())
            process = psutil.Process(pid)
            return (process, queued) if is_alive(process) and abs(_started(process) - started) < 1.5 else None
        except (OSError, ValueError, TypeError, psutil.Error):
            return None

    @property
    def process(self) -> psutil.Process | None:
        ticket = self._ticket()
        return ticket[0] if ticket else None

    def state(self) -> State:
        try:
            return State(**json.loads((self.folder / STATE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return State()

    def preview(self) -> Preview | None:
        try:
            return Preview(**json.loads((self.folder / PREVIEW).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def jobs_ahead(self) -> int:
        waiting = queue()
        return waiting.index(self) if self in waiting else 0

    def failure(self) -> str | None:
        """Why the job stopped, or None while it waits or runs, and once it has finished."""
        if self.process:
            return None
        with _queue_lock():  # it may be just about to start
            if self.process or not self.exists:
                return None
        if error := self.state().error:
            return error
        if self.folder not in _children:
            return "This run was interrupted when textad stopped. Your input is safe: start it again."
        code = None
        # A process counts as ended a moment before its last thread has, and only then has its code.
        with suppress(subprocess.TimeoutExpired):
            code = _children[self.folder].wait(EXIT_SECONDS)
        if code == EXIT_DISK_FULL:
            return "The disk is full, so the run could not be saved. Free some space and start it again."
        if code is not None and code >= 0:  # it ended by itself, not by a signal
            return (
                f"The worker stopped unexpectedly. Start it again, or see {self.log.name} beside its folder."
            )
        return (
            "The worker was killed, which most often means that the computer ran out of memory. "
            "Close other programs and start it again, or use fewer texts."
        )

    def cancel(self) -> None:
        if process := self.process:
            with suppress(psutil.Error):
                process.kill()
                process.wait(5)
        with suppress(StorageError):
            if self.exists:
                remove(self.folder / "output")
                write_json(self.folder / STATE, asdict(State(error="This run was cancelled.")))

    def discard(self) -> None:
        self.cancel()
        remove(self.folder)
        with suppress(OSError):
            remove(self.log)

    def restart(self) -> None:
        _enqueue(self, Request.read(self.folder))


def _queue_lock() -> FileLock:
    return FileLock(home() / ".queue.lock")


def jobs_of(workspace: Workspace) -> list[Job]:
    return [Job(workspace, job_id) for job_id in workspace.ids("jobs")]


def queue() -> list[Job]:
    """Everyone's live jobs; the first is the one that runs."""
    tickets = [(job._ticket(), job) for workspace in Workspace.every() for job in jobs_of(workspace)]
    live = [(ticket[1], job) for ticket, job in tickets if ticket]
    return [job for _, job in sorted(live, key=lambda entry: entry[0])]


def _spawn(job: Job) -> None:
    for child in _children.values():
        child.poll()  # reaps those that have ended
    command = [
        sys.executable,
        "-P",
        "-m",
        "textad.runs.worker",
        str(job.workspace.root),
        job.id,
        str(os.getpid()),
    ]
    package_parent = Path(__file__).parents[2]
    rest_idle_threads()
    environment = dict(os.environ)
    if (package_parent / "pyproject.toml").exists():  # a checkout, which may not be installed
        environment["PYTHONPATH"] = os.pathsep.join(
            filter(None, [str(package_parent), os.getenv("PYTHONPATH")])
        )
    with job.log.open("wb") as log:
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment, start_new_session=True
        )
    _children[job.folder] = child
    try:
        write_json(job.folder / PROCESS, [child.pid, _started(psutil.Process(child.pid)), time.time_ns()])
    except StorageError:
        child.kill()
        raise


def _enqueue(job: Job, request: Request) -> None:
    try:
        with _queue_lock():
            if job.process:
                return
            if len(queue()) >= limits.QUEUED_JOBS.value:
                raise LimitError(
                    f"The queue is full, with {limits.QUEUED_JOBS.value} jobs waiting or running. "
                    f"Try again when one has finished, or raise {limits.QUEUED_JOBS.variable}."
                )
            for leftover in job.folder.parent.glob(".tmp-*"):
                remove(leftover)
            for log in job.folder.parent.glob("*.log"):
                if not log.with_suffix("").exists():
                    with suppress(OSError):
                        remove(log)
            with replacing(job.folder) as temporary:
                request.write(temporary)
                remove(job.folder)
            _spawn(job)
    except OSError as error:
        raise storage_error(error, job.folder) from error


def is_finished(workspace: Workspace, run_id: str) -> bool:
    try:
        workspace.run(run_id).verify()
    except NewerFormatError:
        raise
    except StorageError:
        return False
    return True


def submit(workspace: Workspace, request: Request) -> str:
    """The run's id. Nothing is started if it is already finished, waiting or running."""
    run_id = request.id
    if is_finished(workspace, run_id):
        carry_over(request, workspace.run(run_id))
    else:
        _enqueue(Job(workspace, run_id), request)
    return run_id


def redo(workspace: Workspace, run_id: str) -> None:
    """Run again from the stored input. The old result stays until the new one is whole; marks carry over."""
    run = workspace.run(run_id)
    request = Request.read(run.folder)
    if request.id != run_id:  # an earlier version's run, or else a changed input
        try:
            run.verify(INPUT)
        except NewerFormatError:
            raise
        except StorageError as error:
            raise StorageError(DAMAGED_INPUT) from error
    _enqueue(Job(workspace, run_id), replace(request, follows=""))
