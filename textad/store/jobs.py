"""Unfinished runs. Each has a folder and its own worker process, which waits its turn in one queue."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

import psutil
from filelock import FileLock

from textad import limits, locks
from textad.errors import LimitError, StorageError
from textad.files import remove, replacing, write_json
from textad.home import home
from textad.store import trash
from textad.store.data_set import DAMAGED_INPUT, DataSet, checksum
from textad.store.execution import OUTPUT, Preview
from textad.store.lock import changing
from textad.store.request import REQUEST, Request
from textad.store.run import NewerFormatError, data_set_of
from textad.store.workspace import JOBS, Workspace
from textad.threads import rest_idle_threads

STATE, TICKET, PREVIEW = "state.json", "ticket.json", "preview.json"
EXIT_SECONDS, START_SECONDS = 5, 60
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


@dataclass(frozen=True)
class Ticket:
    """A worker's place in the queue. It counts for as long as the worker holds the lock of that `token`."""

    token: str
    pid: int
    queued: int


@dataclass(frozen=True)
class Job:
    workspace: Workspace
    id: str

    @property
    def folder(self) -> Path:
        return self.workspace.folder(JOBS, self.id)

    @property
    def log(self) -> Path:
        """Beside the folder, not in it: Windows can't rename a folder while a file in it is open."""
        return self.folder.with_suffix(".log")

    @property
    def exists(self) -> bool:
        return self.folder.is_dir()

    @property
    def data_set(self) -> DataSet:
        return data_set_of(self.folder)

    @property
    def ticket(self) -> Ticket | None:
        """None unless its worker is alive."""
        try:
            ticket = Ticket(**json.loads((self.folder / TICKET).read_bytes()))
            return ticket if locks.is_held(ticket.token) else None
        except (OSError, ValueError, TypeError):
            return None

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
        if self.ticket:
            return None
        with changing(self.folder):  # it may be just about to start
            if self.ticket or not self.exists:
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
        if ticket := self.ticket:
            with suppress(psutil.Error):
                psutil.Process(ticket.pid).kill()
            deadline = time.monotonic() + EXIT_SECONDS
            while self.ticket and time.monotonic() < deadline:
                time.sleep(0.01)
        with suppress(StorageError):
            if self.exists:
                remove(self.folder / OUTPUT)
                write_json(self.folder / STATE, asdict(State(error="This run was cancelled.")))

    def discard(self) -> None:
        with changing(self.folder):
            if self.ticket:
                raise StorageError("This run has been started again. Cancel it first.")
            trash.delete_analysis(self.workspace, self.folder)

    def restart(self) -> None:
        _enqueue(self, Request.read(self.folder))


def jobs_of(workspace: Workspace) -> list[Job]:
    return [Job(workspace, folder.name) for folder in workspace.folders(JOBS)]


def queue() -> list[Job]:
    """Everyone's live jobs; the first is the one that runs."""
    tickets = [(job.ticket, job) for workspace in Workspace.every() for job in jobs_of(workspace)]
    live = [(ticket.queued, job) for ticket, job in tickets if ticket]
    return [job for _, job in sorted(live, key=lambda entry: entry[0])]


def delete_data_set(workspace: Workspace, data_set: DataSet) -> None:
    with changing(data_set.folder):
        for job in jobs_of(workspace):
            if job.data_set == data_set and job.ticket:
                job.cancel()
        trash.delete_data_set(workspace, data_set)


@cache
def _sign_of_life(data_directory: Path) -> tuple[str, FileLock]:
    """Workers end when this process lets go of it."""
    token = locks.new_token()
    return token, locks.hold(token)


def _spawn(job: Job) -> None:
    for child in _children.values():
        child.poll()  # reaps those that have ended
    command = [
        sys.executable,
        "-P",
        "-m",
        "textad.store.worker",
        str(job.workspace.root),
        job.id,
        _sign_of_life(home())[0],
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
    deadline = time.monotonic() + START_SECONDS
    while not job.ticket and child.poll() is None:
        if time.monotonic() > deadline:
            child.kill()
        time.sleep(0.01)


def _check_room() -> None:
    if len(queue()) >= limits.QUEUED_JOBS.value:
        raise LimitError(
            f"The queue is full, with {limits.QUEUED_JOBS.value} jobs waiting or running. "
            f"Try again when one has finished, or raise {limits.QUEUED_JOBS.variable}."
        )


def _enqueue(job: Job, request: Request) -> None:
    with changing(job.folder):
        if job.ticket:
            return
        _check_room()
        for log in job.workspace.area(JOBS).glob("*.log"):
            if not log.with_suffix("").exists():
                with suppress(OSError):
                    remove(log)
        job.workspace.store_inputs(request)
        with replacing(job.folder) as temporary:
            request.write(temporary)
            remove(job.folder)
        _spawn(job)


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
    with changing(Path("the run")):
        try:
            request = workspace.placed(request)
            workspace.store_inputs(request)
            if not is_finished(workspace, request.id):
                _enqueue(Job(workspace, request.id), request)
        except (StorageError, LimitError, OSError):
            trash.erase_expired(workspace)  # the input of a run that was refused
            raise
    return request.id


def redo(workspace: Workspace, run_id: str) -> None:
    """Run again from the stored input. The old result stays until the new one is whole."""
    run = workspace.run(run_id)
    # An earlier version's run has another id than its request would get today, and so has a changed request.
    if run.request.id != run_id and run.manifest()["files"].get(REQUEST) != checksum(run.folder / REQUEST):
        raise StorageError(DAMAGED_INPUT)
    _enqueue(Job(workspace, run_id), run.request)
