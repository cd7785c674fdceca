"""The two charts that change with every click. They are plain HTML: Plotly takes 0.1 s to redraw each."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np

from textad.anomaly.themes.theme import Theme
from textad.views.palette import ACCENT, FLAGGED

BINS, MOST_TICKS, MOST_BARS = 60, 8, 6


def _round_values(low: float, high: float) -> np.ndarray:
    magnitude = 10.0 ** math.floor(math.log10((high - low) / MOST_TICKS))
    step = next(size for size in magnitude * np.array([1, 2, 5, 10]) if (high - low) / size <= MOST_TICKS)
    return step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)


def score_histogram(scores: np.ndarray, threshold: float) -> str:
    finite = scores[np.isfinite(scores)]
    low, high = float(finite.min(initial=threshold)), float(finite.max(initial=threshold))
    width = max(high - low, 1e-3) / BINS
    # The threshold is a bin edge, so that no bar is part flagged.
    edges = threshold + width * np.arange((low - threshold) // width - 1, (high - threshold) / width + 2)
    counts, centres = np.histogram(finite, edges)[0], edges[:-1] + width / 2
    tallest, flagged = max(counts.max(), 1), int((finite > threshold).sum())

    def across(score: float) -> float:
        return (score - edges[0]) / (edges[-1] - edges[0])

    def up(count: int) -> float:
        return math.sqrt(count / tallest)  # keeps the few flagged texts visible beside the many

    grid = [
        f'<span class="ta-level" style="bottom:{up(count):.1%}"><span>{count:,}</span></span>'
        for count in (10**power for power in range(8))
        if tallest / 100 <= count <= tallest
    ]
    bars = [
        f'<span class="ta-bin" title="{count:,} near {centre:.2f}" style="height:{up(count):.1%};'
        f'min-height:{2 * bool(count)}px;background:{FLAGGED if centre > threshold else ACCENT}"></span>'
        for count, centre in zip(counts, centres, strict=True)
    ]
    ticks = [
        f'<span class="ta-tick" style="left:{across(score):.1%}">{score:zg}</span>'
        for score in _round_values(edges[0], edges[-1])
    ]
    side = "right" if across(threshold) > 0.75 else "left"
    cut = (
        f'<span class="ta-cut" style="left:{across(threshold):.2%};border-color:{FLAGGED}">'
        f'<span style="{side}:0.4rem">{flagged:,} flagged →</span></span>'
    )
    return (
        f'<div class="ta-histogram" role="img" aria-label="Histogram of the scores, {flagged:,} flagged">'
        f"{''.join([*grid, *bars, *ticks, cut])}</div>"
        '<div class="ta-small ta-axis">Texts by score (higher is more unusual)</div>'
    )


def distance_bars(distances: np.ndarray, themes: Sequence[Theme], names: Sequence[str]) -> str:
    """One text's distance to its nearest contexts, against the typical text's."""
    longest = 1.05 * max(*distances.tolist(), *(theme.centre for theme in themes), 1e-3)
    rows = "".join(
        f'<span dir="auto">{escape(names[number])}</span><span class="ta-track">'
        f'<span style="width:{distance / longest:.1%};background:{ACCENT}"></span>'
        f'<b style="left:{theme.centre / longest:.1%}" title="typical text: {theme.centre:.2f}">◆</b>'
        f"</span><span>{distance:.2f}</span>"
        for number, (theme, distance) in enumerate(zip(themes, distances.tolist(), strict=True))
        if distance <= np.sort(distances)[:MOST_BARS].max()
    )
    return f'<div class="ta-bars">{rows}</div><div class="ta-small">◆ is the typical text.</div>'
