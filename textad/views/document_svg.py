"""The heatmap and statistic as inline SVG, for a report that runs no scripts."""

import base64
import io
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image, ImageColor

from textad.breach.analysis import Analysis
from textad.breach.verdict import Verdict
from textad.views.document_colours import BORDER, STATISTIC, TRUE_BORDER
from textad.views.document_figure import numbered_borders, sentences_at
from textad.views.document_heatmap import SCALE, Heatmap, pooled_distances

_LEFT, _WIDTH = 60, 620
_MAP_TOP, _MAP_HEIGHT = 20, 330
_PLOT_TOP, _PLOT_HEIGHT = 365, 130
_BOTTOM = _PLOT_TOP + _PLOT_HEIGHT
_DOTTED = 'stroke-width="4" stroke-dasharray="4 6"'


def _picture(heatmap: Heatmap) -> str:
    stops = np.linspace(*heatmap.limits, len(SCALE))
    channels = np.array([ImageColor.getrgb(colour) for colour in SCALE]).T
    pixels = np.stack([np.interp(heatmap.distances, stops, channel) for channel in channels], axis=-1)
    file = io.BytesIO()
    Image.fromarray(np.nan_to_num(pixels, nan=225).astype(np.uint8)).save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def _text(x: float, y: float, text: object, extra: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {extra}>{text}</text>'


def _side_label(y: float, text: str) -> str:
    return _text(14, y, text, f'text-anchor="middle" transform="rotate(-90 14 {y})"')


def _lines(sentences: Iterable[int], count: int, stroke: str) -> list[str]:
    parts = []
    for sentence in sentences:
        x, y = _LEFT + _WIDTH * sentence / count, _MAP_TOP + _MAP_HEIGHT * sentence / count
        parts.append(f'<path d="M{x:.1f} {_MAP_TOP}v{_MAP_HEIGHT}M{_LEFT} {y:.1f}h{_WIDTH}" {stroke}/>')
    return parts


def _statistic(verdict: Verdict, count: int) -> list[str]:
    compared = np.flatnonzero(~np.isnan(verdict.statistic))
    values = np.append(verdict.statistic[compared], verdict.threshold)
    *ys, level = _BOTTOM - 6 - (_PLOT_HEIGHT - 12) * (values - values.min()) / max(np.ptp(values), 1e-6)
    points = list(zip(_LEFT + _WIDTH * (compared + 0.5) / count, ys, verdict.flagged[compared], strict=True))
    curve = " ".join(f"{x:.1f},{y:.1f}" for x, y, _ in points)
    return [
        f'<path d="M{_LEFT} {_PLOT_TOP}V{_BOTTOM}h{_WIDTH}" fill="none" stroke="#ccc"/>',
        f'<polyline points="{curve}" fill="none" stroke="{STATISTIC}" stroke-width="1.5"/>',
        f'<path d="M{_LEFT} {level:.1f}h{_WIDTH}" stroke="#222" stroke-dasharray="5 4"/>',
        _text(_LEFT - 4, level + 4, f"{verdict.threshold:z.3g}", 'text-anchor="end"'),
        *(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{BORDER}"/>'
            for x, y, flagged in points
            if flagged
        ),
    ]


def breach_svg(analysis: Analysis, verdict: Verdict, true_borders: Sequence[int] = ()) -> str:
    count = len(analysis.sentences)
    heatmap = pooled_distances(analysis, range(count))
    # The last cell may hold fewer sentences than the others; the view box crops it to its share.
    cells, filled = len(heatmap.distances), count / heatmap.pool
    parts = [
        f'<svg x="{_LEFT}" y="{_MAP_TOP}" width="{_WIDTH}" height="{_MAP_HEIGHT}" preserveAspectRatio="none" '
        f'viewBox="0 0 {filled} {filled}"><image width="{cells}" height="{cells}" '
        f'style="image-rendering:pixelated" href="{_picture(heatmap)}"/></svg>',
        *_lines(verdict.border_sentences, count, f'stroke="{BORDER}" stroke-width="1.5"'),
        *_lines(sentences_at(analysis, true_borders), count, f'stroke="{TRUE_BORDER}" {_DOTTED}'),
        *(
            _text(_LEFT + _WIDTH * sentence / count, _MAP_TOP - 5, number)
            for number, sentence in numbered_borders(verdict, range(count))
        ),
        *_statistic(verdict, count),
        *(
            _text(_LEFT + _WIDTH * (tick - 0.5) / count, _BOTTOM + 15, tick)
            for tick in np.unique(np.linspace(1, count, 6).astype(int))
        ),
        _text(_LEFT + _WIDTH / 2, _BOTTOM + 32, "Sentence"),
        _side_label(_MAP_TOP + _MAP_HEIGHT / 2, "Sentence"),
        _side_label(_PLOT_TOP + _PLOT_HEIGHT / 2, analysis.lens.statistic),
    ]
    return (
        f'<svg viewBox="0 0 700 {_BOTTOM + 40}" role="img" aria-label="Sentence distances and statistic" '
        f'font-size="12">{"".join(parts)}</svg>'
    )
