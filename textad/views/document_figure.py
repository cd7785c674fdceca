"""The heatmap above each sentence's score, as inline SVG: the same on the page and in the report."""

import base64
import io
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import numpy as np
from PIL import Image, ImageColor

from textad.breach.analysis import Analysis
from textad.breach.verdict import Verdict
from textad.views.document_colours import BORDER, SELECTED, STATISTIC, TRUE_BORDER
from textad.views.document_heatmap import SCALE, Heatmap, pooled_distances, sentence_range, sentences_at
from textad.wording import one_line

_LEFT, _WIDTH = 46, 364
_MAP_TOP, _MAP_HEIGHT = 18, 260
_PLOT_TOP, _PLOT_HEIGHT = 288, 90
_BOTTOM = _PLOT_TOP + _PLOT_HEIGHT
_DIGITS_ACROSS = 30  # of border numbers, with space between them
_HOVER_CHARACTERS = 80
_BORDER_REACH = 6
_LEFT_OUT = "#a0a0a0"
# Each kind of line, by its name in the legend.
_STROKES = {
    "Border": f'stroke="{BORDER}" stroke-width="2"',
    "Strongest candidate": f'stroke="{BORDER}" stroke-width="1.5" stroke-dasharray="5 3"',
    "True border": f'stroke="{TRUE_BORDER}" stroke-width="4" stroke-dasharray="3 5"',
    "Selected sentence": f'stroke="{SELECTED}" stroke-width="2.5"',
    "Score": f'stroke="{STATISTIC}" stroke-width="2"',
    "Threshold": 'stroke="currentColor" stroke-dasharray="5 4"',
    "Left out": f'stroke="{_LEFT_OUT}" stroke-width="10"',
}


def _x(position: float, shown: range) -> float:
    return _LEFT + _WIDTH * (position - shown.start) / len(shown)


def _y(position: float, shown: range) -> float:
    return _MAP_TOP + _MAP_HEIGHT * (position - shown.start) / len(shown)


def _text(x: float, y: float, text: object, extra: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {extra}>{text}</text>'


def _side_label(y: float, text: str) -> str:
    return _text(11, y, text, f'text-anchor="middle" transform="rotate(-90 11 {y})"')


def _picture(heatmap: Heatmap, shown: range) -> str:
    stops = np.linspace(*heatmap.limits, len(SCALE))
    channels = np.array([ImageColor.getrgb(colour) for colour in SCALE]).T
    pixels = np.stack([np.interp(heatmap.distances, stops, channel) for channel in channels], axis=-1)
    file = io.BytesIO()
    Image.fromarray(np.nan_to_num(pixels, nan=int(_LEFT_OUT[1:3], 16)).astype(np.uint8)).save(file, "PNG")
    # The last cell may hold fewer sentences than the others; the view box crops it to its share.
    cells, filled = len(heatmap.distances), len(shown) / heatmap.pool
    return (
        f'<svg x="{_LEFT}" y="{_MAP_TOP}" width="{_WIDTH}" height="{_MAP_HEIGHT}" preserveAspectRatio="none" '
        f'viewBox="0 0 {filled} {filled}"><image width="{cells}" height="{cells}" style="image-rendering:pixelated" '
        f'href="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"/></svg>'
    )


def _lines(name: str, positions: Iterable[float], shown: range) -> str:
    path = "".join(
        f"M{_x(at, shown):.1f} {_MAP_TOP}V{_BOTTOM}M{_LEFT} {_y(at, shown):.1f}h{_WIDTH}"
        for at in positions
        if shown.start < at < shown.stop
    )
    return path and f'<path aria-label="{name}" d="{path}" {_STROKES[name]}/>'


def _statistic(verdict: Verdict, shown: range) -> Iterator[str]:
    compared = shown.start + np.flatnonzero(~np.isnan(verdict.statistic[shown.start : shown.stop]))
    values = np.append(verdict.statistic[compared], verdict.threshold)
    heights = _BOTTOM - 6 - (_PLOT_HEIGHT - 12) * (values - values.min()) / max(np.ptp(values), 1e-6)
    *ys, level = heights
    points = [f"{_x(at + 0.5, shown):.1f},{y:.1f}" for at, y in zip(compared, ys, strict=True)]
    dots = "".join(f"M{point}h0" for point, at in zip(points, compared, strict=True) if verdict.flagged[at])
    yield f'<path d="M{_LEFT} {_PLOT_TOP}V{_BOTTOM}h{_WIDTH}" fill="none" stroke="{_LEFT_OUT}"/>'
    yield f'<polyline points="{" ".join(points)}" fill="none" {_STROKES["Score"]}/>'
    yield f'<path d="M{_LEFT} {level:.1f}h{_WIDTH}" {_STROKES["Threshold"]}/>'
    yield f'<path aria-label="Flagged" d="{dots}" stroke="{BORDER}" stroke-width="6" stroke-linecap="round"/>'
    yield _text(_LEFT - 4, level + 4, f"{verdict.threshold:z.3g}", 'text-anchor="end"')
    for at in (values.argmin(), values.argmax()):
        if abs(heights[at] - level) > 13:
            yield _text(_LEFT - 4, heights[at] + 4, f"{values[at]:z.2g}", 'text-anchor="end"')


def numbered_borders(verdict: Verdict, shown: range) -> list[tuple[int, int]]:
    """The number and sentence of each border that has room for its number."""
    numbered: list[tuple[int, int]] = []
    free_from = float(shown.start)
    for number, sentence in enumerate(verdict.border_sentences, 1):
        if free_from <= sentence < shown.stop:
            numbered.append((number, sentence))
            free_from = sentence + len(shown) * len(str(number + 1)) / _DIGITS_ACROSS
    return numbered


def _labels(analysis: Analysis, verdict: Verdict, shown: range) -> Iterator[str]:
    for number, sentence in numbered_borders(verdict, shown):
        yield _text(_x(sentence, shown), _MAP_TOP - 5, number)
    for tick in np.unique(np.linspace(shown.start + 1, shown.stop, 5).astype(int)):
        yield _text(_x(tick - 0.5, shown), _BOTTOM + 15, tick)
        yield _text(_LEFT - 4, _y(tick - 0.5, shown) + 4, tick, 'text-anchor="end"')
    yield _text(_LEFT + _WIDTH / 2, _BOTTOM + 30, "Sentence")
    yield _side_label(_MAP_TOP + _MAP_HEIGHT / 2, "Sentence")
    yield _side_label(_PLOT_TOP + _PLOT_HEIGHT / 2, analysis.lens.statistic)


def _columns(analysis: Analysis, verdict: Verdict, shown: range, pool: int) -> Iterator[str]:
    """What the pointer finds: a clear strip over each column of cells."""
    for index in shown[::pool]:
        opening, score = (
            escape(one_line(analysis.sentence(index), _HOVER_CHARACTERS)),
            verdict.statistic[index],
        )
        width = _x(min(index + pool, shown.stop), shown) - _x(index, shown)
        yield (
            f'<rect data-sentence="{index}" x="{_x(index, shown):.2f}" y="{_MAP_TOP}" width="{width:.2f}" '
            f'height="{_BOTTOM - _MAP_TOP}" fill="transparent"><title>Sentence {index + 1:,}'
            f"{'' if np.isnan(score) else f', score {score:z.2f}'}: {opening}</title></rect>"
        )


def _border_strips(verdict: Verdict, shown: range) -> Iterator[str]:
    """Wider than a border's lines, so that the pointer finds them, and reaching up to its number."""
    for number, at in enumerate(verdict.border_sentences, 1):
        if not shown.start < at < shown.stop:
            continue
        path = f"M{_x(at, shown):.1f} 0V{_BOTTOM}M{_LEFT} {_y(at, shown):.1f}h{_WIDTH}"
        yield (
            f'<path data-border="{at}" d="{path}" fill="none" stroke="transparent" stroke-width="{_BORDER_REACH}">'
            f"<title>Border {number}</title></path>"
        )


def _legend(analysis: Analysis, heatmap: Heatmap, names: Iterable[str]) -> str:
    low, high = heatmap.limits
    bar = f"flex:1;min-width:3em;height:0.8em;border:1px solid {_LEFT_OUT}"
    keys = "".join(
        f'<span><svg width="20" height="10"><path d="M0 5h20" {_STROKES[name]}/></svg> {name}</span>'
        for name in names
    )
    row = "display:flex;flex-wrap:wrap;align-items:center;gap:0 0.7em"
    return (
        f'<figcaption style="font-size:0.85em">{analysis.lens.distance} A passage that differs from the rest '
        f'is a dark square in a pale cross.<div style="{row}">Alike ({low:.2f})'
        f'<span style="{bar};background:linear-gradient(90deg,{",".join(SCALE)})"></span>'
        f'Different ({high:.2f})</div><div style="{row}">{keys}</div></figcaption>'
    )


def breach_figure(
    analysis: Analysis,
    verdict: Verdict,
    *,
    window: tuple[int, int] | None = None,
    selected: int | None = None,
    true_borders: Sequence[int] = (),
) -> str:
    """The axes count sentences from 1; `window`, `selected` and each `data-sentence` count from 0."""
    if not (shown := sentence_range(analysis, window)):
        return ""
    heatmap, candidate = pooled_distances(analysis, shown), verdict.candidate
    positions: dict[str, Sequence[float]] = {
        "Border": verdict.border_sentences,
        "Strongest candidate": (candidate.start, candidate.stop) if candidate else (),
        "True border": sentences_at(analysis, true_borders),
        "Selected sentence": () if selected is None else (selected + 0.5,),
    }
    lines = {name: line for name, at in positions.items() if (line := _lines(name, at, shown))}
    parts = [
        _picture(heatmap, shown),
        *lines.values(),
        *_statistic(verdict, shown),
        *_labels(analysis, verdict, shown),
        *_columns(analysis, verdict, shown, heatmap.pool),
        *_border_strips(verdict, shown),
    ]
    keys = [*lines, "Score", "Threshold", *["Left out"] * bool(np.isnan(heatmap.distances).any())]
    return (
        f'<figure style="margin:0;max-width:36em"><svg viewBox="0 0 {_LEFT + _WIDTH + 14} {_BOTTOM + 36}" role="img" '
        'aria-label="Distances between sentences, and their scores" font-size="12" fill="currentColor">'
        f"{''.join(parts)}</svg>{_legend(analysis, heatmap, keys)}</figure>"
    )
