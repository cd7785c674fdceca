"""Messages and progress bars on stderr."""

import re
import sys
from types import TracebackType
from typing import Any, Self

# Escape sequences in a file or column name would drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(message: str) -> str:
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], message)


def say(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(printable(message), file=sys.stderr)


class Bars:
    """A `Progress` with one bar per stage. Off a terminal, only slow stages show, and they seldom update."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, stage: str, done: float, total: float, loss: float | None = None) -> None:
        """A `total` of 0 means that it is unknown."""
        from tqdm import tqdm

        if self._bar is None or self._bar.desc != stage or done < self._bar.n:
            self.close()
            pause = 0.2 if sys.stderr.isatty() else 10
            self._bar = tqdm(
                desc=stage, total=total or None, leave=False, delay=pause, mininterval=pause, unit=""
            )
        self._bar.update(int(done) - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()
