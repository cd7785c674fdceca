"""A corpus's dates as a few dozen periods, and how some rows' share of them changes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from textad.anomaly.preparing.dates import Dates

MOST_PERIODS, STRAY_DATES = 45, 0.002
CLEAR_CHANGE = 3.0  # standard errors: a corpus has dozens of themes, and chance alone should move none
_PERIODS = {
    "min": "%H:%M",
    "h": "%d %b, %H:00",
    "D": "%d %b %Y",
    "W": "%d %b %Y",
    "M": "%b %Y",
    "Q": "%b %Y",
    "Y": "%Y",
}


@dataclass(frozen=True)
class Change:
    """Of a share, between two sets of so many texts."""

    before: float
    after: float
    texts_before: int
    texts_after: int

    @property
    def is_clear(self) -> bool:
        if not (self.texts_before and self.texts_after):
            return False
        share = np.average([self.before, self.after], weights=[self.texts_before, self.texts_after])
        variance = share * (1 - share) * (1 / self.texts_before + 1 / self.texts_after)
        return bool((self.after - self.before) ** 2 > CLEAR_CHANGE**2 * variance)


@dataclass(frozen=True)
class Periods:
    of_row: np.ndarray  # -1 for a row that has no date, or doesn't count
    names: list[str]

    @classmethod
    def of(cls, dates: Dates, counted: np.ndarray) -> "Periods":
        """A few dates far from the rest join the first or last period."""
        known = np.sort(dates.times[~np.isnat(dates.times)])
        strays = int(STRAY_DATES * len(known))
        first, last = pd.Timestamp(known[strays]), pd.Timestamp(known[-1 - strays])
        by_day = bool((known == known.astype("datetime64[D]")).all())
        units = [unit for unit in _PERIODS if not (by_day and unit in ("min", "h"))]
        unit = next(
            (unit for unit in units if (last.to_period(unit) - first.to_period(unit)).n < MOST_PERIODS), "Y"
        )
        starts = pd.period_range(first, last, freq=unit).start_time
        places = np.searchsorted(starts.to_numpy("datetime64[s]"), dates.times, "right").clip(1) - 1
        return cls(
            np.where(np.isnat(dates.times) | ~counted, -1, places), starts.strftime(_PERIODS[unit]).tolist()
        )

    def counts(self, rows: np.ndarray | slice) -> np.ndarray:
        return np.bincount(self.of_row[rows] + 1, minlength=len(self.names) + 1)[1:]

    @cached_property
    def totals(self) -> np.ndarray:
        return self.counts(slice(None))

    def change(self, rows: np.ndarray) -> Change:
        """From the earlier half of the texts to the later."""
        own, middle = (
            self.counts(rows),
            int(np.abs(self.totals.cumsum() - self.totals.sum() / 2).argmin()) + 1,
        )
        earlier, later = int(self.totals[:middle].sum()), int(self.totals[middle:].sum())
        return Change(
            own[:middle].sum() / max(earlier, 1), own[middle:].sum() / max(later, 1), earlier, later
        )
