"""calamine under a memory cap, in a process of its own.

It allocates every cell up to the farthest filled one, copies a repeated text into each of its cells, and ends the
whole process if memory runs out. A file of a few kilobytes can ask for that.
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path
from threading import Event, Thread
from typing import Any, NamedTuple

from textad.reading.messages import damaged, locked

PROGRAM = Path(__file__).with_name("workbook_process.py")
WATCH_SECONDS = 0.01
TIMES: dict[str, Any] = {"date": date, "datetime": datetime, "time": time}


class OverMemoryCapError(Exception):
    pass


class Sheet(NamedTuple):
    name: str
    top: int  # the sheet's place of `rows[0][0]`, from 0
    left: int
    rows: list[list[Any]]


def _time(cell: dict[str, Any]) -> Any:
    ((kind, value),) = cell.items()
    return TIMES[kind].fromisoformat(value) if kind in TIMES else timedelta(*value)


@contextmanager
def _capped(process: Any, most: int) -> Iterator[None]:
    """By watching it, since only Linux enforces a limit that a process sets itself."""
    import psutil

    finished = Event()

    def watch() -> None:
        with suppress(psutil.Error):
            while not finished.wait(WATCH_SECONDS):
                # In a virtual environment on Windows, the interpreter is a launcher's child.
                family = [process, *(process.children() if sys.platform == "win32" else ())]
                if sum(one.memory_info().rss for one in family) > most:
                    process.kill()

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        with suppress(psutil.Error):
            process.kill()


def read_sheets(
    content: bytes, name: str, choose: Callable[[dict[str, bool]], list[str]], most: int
) -> Iterator[Sheet]:
    """`choose` is given the sheets' names, and whether each is visible. `most` is the cap in bytes."""
    import psutil

    pipes: dict[str, Any] = {
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.DEVNULL,
    }
    process = psutil.Popen([sys.executable, "-P", PROGRAM], **pipes)

    def send(value: object, more: bytes = b"") -> None:
        process.stdin.writelines([json.dumps(value).encode(), b"\n", more])
        process.stdin.flush()

    def receive() -> Any:
        kind, value = json.loads(process.stdout.readline(), object_hook=_time)
        if kind == "missing":
            raise ImportError(value)
        if kind == "locked":
            raise locked(name)
        if kind == "damaged":
            # Newer versions stop at 100 million cells. They have one error class, and for ODS one message.
            if "limit exceeded" in value:
                raise OverMemoryCapError
            raise damaged(name, value.replace("detect file format", "open it, or it has too many cells"))
        return value

    try:
        with process, _capped(process, most):
            send(len(content), content)
            send(chosen := choose(dict(receive())))
            for sheet in chosen:
                top, left = receive()
                yield Sheet(sheet, top, left, [row for batch in iter(receive, []) for row in batch])
    except (BrokenPipeError, json.JSONDecodeError) as error:
        raise OverMemoryCapError from error
