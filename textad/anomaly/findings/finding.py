"""What a finder reports, and how a finder describes itself."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

Band = Literal["likely", "worth a look"]
LIKELY: Band = "likely"
WORTH_A_LOOK: Band = "worth a look"


@dataclass(frozen=True, eq=False)
class Finding:
    """Some rows that belong together, and why they are worth reading.

    `title` and `why` may quote the user's words, so show them as text, never as Markdown.
    """

    kind: str  # the name of its finder
    key: str  # short, safe in a URL, and the same whenever this run is listed
    title: str  # plain words, with the count
    why: str  # what sets the rows apart, in a sentence or two
    band: Band
    rows: np.ndarray  # positions from 0, strongest first, with every duplicate

    def record(self) -> dict[str, Any]:
        """In plain types, as `--findings` writes it."""
        return {**vars(self), "rows": self.rows.tolist()}


@dataclass(frozen=True)
class Finder:
    """Runs store the name and version of each finder that ran. A change of behaviour takes a new version."""

    name: str
    version: int
    label: str  # its name for a reader
    checks: str  # what it looked for
    misses: str  # what such a check can't see
