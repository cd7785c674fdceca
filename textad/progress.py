"""How slow steps say where they are."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: float, total: float, loss: float | None = None) -> None:
        """`stage` is shown to the user, e.g. "Reading the texts". Training stages pass their `loss`."""


def silent(stage: str, done: float, total: float, loss: float | None = None) -> None:
    """The default: report to nobody."""
