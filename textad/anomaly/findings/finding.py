"""What a finder is, and what it reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Literal

import numpy as np

from textad.anomaly.findings.evidence import Evidence, Learnt
from textad.anomaly.findings.inputs import Batch, Sample, Texts
from textad.notes import Note
from textad.wording import counted, one_line

Band = Literal["likely", "worth a look"]
LIKELY: Band = "likely"
WORTH_A_LOOK: Band = "worth a look"
UNNAMED = "of another kind than the rest"  # of a group that no description fits


@dataclass(frozen=True, eq=False)
class Finding:
    """Some rows that belong together, and why they are worth reading.

    `title` and `why` may quote the user's words, so show them as text, never as Markdown.
    """

    kind: str
    key: str  # short, safe in a URL, and the same whenever this run is listed
    about: str  # what follows "12 texts" in the title; true of most of the rows, and of the first few
    why: str  # what sets the rows apart, in a sentence or two
    band: Band
    rows: np.ndarray  # positions from 0, strongest first, with every duplicate
    chance: float = 0.8  # roughly, that the rows are what the title says
    noun: str = "text"
    details: dict[str, Any] = field(default_factory=dict)  # further JSON values, such as a start date
    by_row: dict[str, list[Any]] = field(default_factory=dict)  # and those that each row has one of
    is_rest: bool = False  # another finding has taken over some of its rows
    priority: float = 0.0  # set by `merge`; it orders the findings

    @property
    def title(self) -> str:
        return f"{counted(len(self.rows), 'other ' * self.is_rest + self.noun)} {self.about}"

    def part(self, kept: np.ndarray) -> "Finding":
        by_row = {name: list(compress(values, kept)) for name, values in self.by_row.items()}
        return replace(self, rows=self.rows[kept], by_row=by_row)

    def in_field(self, name: str) -> "Finding":
        return replace(self, about=f"{self.about} in “{one_line(name, 40)}”", details={"field": name})

    def placed_at(self, rows: np.ndarray) -> "Finding":
        """In a larger table, where the analysed rows are these."""
        twins = {"twin": rows[self.by_row["twin"]].tolist()} if "twin" in self.by_row else {}
        return replace(self, rows=rows[self.rows], by_row=self.by_row | twins)

    def record(self) -> dict[str, Any]:
        """In plain types, as `--findings` writes it."""
        own = {name: getattr(self, name) for name in ("kind", "key", "title", "why", "band")}
        own |= {"rows": self.rows.tolist(), "priority": round(float(self.priority), 3)}
        return own | self.details | self.by_row


def _nothing_learnt(sample: Sample) -> Learnt:
    return {}


def _no_evidence(learnt: Learnt, texts: Texts) -> list[Evidence]:
    return []


@dataclass(frozen=True)
class Finder:
    """One kind of check. Runs and detectors store its name.

    `learn` runs when a model is fitted and `judge` whenever texts are scored, so they serve saved detectors.
    `find` sees a whole batch, and gives findings and notes, or None if it could not check this one.
    `above` gives those that follow a ranking and a threshold, whenever they are listed.
    """

    name: str
    label: str  # its name for a reader
    checks: str  # what it looked for
    misses: str  # what such a check can't see
    find: Callable[[Batch], Sequence[Finding | Note] | None] = field(default=lambda batch: [], repr=False)
    learn: Callable[[Sample], Learnt] = field(default=_nothing_learnt, repr=False)
    judge: Callable[[Learnt, Texts], list[Evidence]] = field(default=_no_evidence, repr=False)
    above: Callable[[np.ndarray, float], list[Finding]] = field(
        default=lambda scores, threshold: [], repr=False
    )


@dataclass(frozen=True)
class Found:
    """What doesn't depend on the threshold."""

    findings: tuple[Finding, ...] = ()
    checks: tuple[Finder, ...] = ()  # those that ran
    notes: tuple[Note, ...] = ()
