"""Some rows' share of a corpus over time, as small bars in HTML."""

from html import escape

import numpy as np

from textad.anomaly.review.periods import Periods
from textad.views.palette import FLAGGED


def _shares(periods: Periods, rows: np.ndarray, colour: str) -> tuple[str, float]:
    own = periods.counts(rows)
    shares = own / np.maximum(periods.totals, 1)
    bars = "".join(
        f'<span class="ta-bin" title="{escape(name)}: {count:,} of {total:,} texts" '
        f'style="height:{share / max(shares.max(), 1e-9):.0%};background:{colour}"></span>'
        for name, count, total, share in zip(periods.names, own, periods.totals, shares, strict=True)
    )
    return bars, float(shares.max())


def sparkline(periods: Periods, rows: np.ndarray, colour: str) -> str:
    bars, _ = _shares(periods, rows, colour)
    return f'<span class="ta-spark" role="img" aria-label="Its share over time">{bars}</span>'


def share_over_time(periods: Periods, rows: np.ndarray, colour: str = FLAGGED) -> str:
    (bars, highest), (first, last) = _shares(periods, rows, colour), (periods.names[0], periods.names[-1])
    return (
        f'<div class="ta-trend"><div role="img" aria-label="Their share of the texts over time">{bars}</div>'
        f"<div><span>{escape(first)}</span><span>their share, up to {highest:.0%}</span>"
        f"<span>{escape(last)}</span></div></div>"
    )
