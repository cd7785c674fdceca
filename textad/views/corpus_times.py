"""A corpus over time."""

from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textad.anomaly.findings.finding import Finding
from textad.anomaly.preparing.dates import Dates
from textad.anomaly.review.analysed import AnalysedCorpus
from textad.views.figures import figure, legend_below, plain
from textad.views.palette import FLAGGED, series_colour

MOST_PERIODS, STRAY_DATES = 45, 0.002
_PERIODS = {
    "min": "%H:%M",
    "h": "%d %b, %H:00",
    "D": "%d %b %Y",
    "W": "%d %b %Y",
    "M": "%b %Y",
    "Q": "%b %Y",
    "Y": "%Y",
}


def _periods(dates: Dates) -> tuple[np.ndarray, list[str]]:
    """Each row's period, or -1, and the periods' names. A few dates far from the rest join the first or last."""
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
    return np.where(np.isnat(dates.times), -1, places), starts.strftime(_PERIODS[unit]).tolist()


def finding_over_time(dates: Dates, finding: Finding) -> str:
    """Small bars, as HTML, of its share of each period's texts."""
    periods, names = _periods(dates)
    totals, own = (
        np.bincount(some[some >= 0], minlength=len(names)) for some in (periods, periods[finding.rows])
    )
    shares = own / np.maximum(totals, 1)
    bars = "".join(
        f'<span class="ta-bin" title="{escape(name)}: {count:,} of {total:,} texts" '
        f'style="height:{share / shares.max():.0%};background:{FLAGGED}"></span>'
        for name, count, total, share in zip(names, own, totals, shares, strict=True)
    )
    return (
        f'<div class="ta-trend"><div role="img" aria-label="Their share of the texts over time">{bars}</div>'
        f"<div><span>{escape(names[0])}</span><span>their share, up to {shares.max():.0%}</span>"
        f"<span>{escape(names[-1])}</span></div></div>"
    )


def themes_over_time(result: AnalysedCorpus, dates: Dates) -> go.Figure:
    periods, names = _periods(dates)
    bars = [
        go.Bar(
            x=names,
            y=np.bincount(periods[(periods >= 0) & (result.scored.contexts == number)], minlength=len(names)),
            name=plain(theme.name, 36),
            marker={
                "color": series_colour(number),
                "pattern": {"shape": ("", "/", "", ".")[number % 4], "fillmode": "overlay"},
            },
        )
        for number, theme in enumerate(result.model.themes)
    ]
    layout = legend_below()
    layout["legend"] |= {"y": -0.15, "traceorder": "normal"}
    axes = {"xaxis": {"type": "category", "nticks": 8}, "yaxis": {"title": "Texts", "automargin": True}}
    return figure(bars, 340, barmode="stack", hovermode="x unified", **axes, **layout)
