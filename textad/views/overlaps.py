"""Shared passages in words, as escaped HTML and as a matrix."""

import re
from collections.abc import Iterator, Sequence
from html import escape

import plotly.graph_objects as go

from textad.breach.overlaps.matching import LISTED_FROM
from textad.breach.overlaps.results import Holding, Pair, Sharing, Widespread
from textad.breach.verdict import Verdict
from textad.text.words import Span
from textad.views.figures import figure, plain
from textad.wording import counted, joined

CAVEAT = "A shared passage doesn't show who had it first. Both may have it from somewhere else."
CONTEXT_CHARACTERS, QUOTED_CHARACTERS, LONGEST_PASSAGE = 500, 600, 20_000
NEAR_BORDER = 200  # characters
WHOLE_CLASS_UP_TO, MOST_IN_MATRIX = 30, 60
_PART_WORD, _PART_WORD_AT_END = re.compile(r"\A\S{0,20}\s"), re.compile(r"\s\S{0,20}\Z")
_SAME = {"same file": "the same file, handed in twice", "same text": "the same text, word for word"}
WHAT_WAS_CHECKED = (
    f"Checked for passages of {LISTED_FROM} words or more, verbatim or lightly reworded. Quotations and references "
    "are left out. It misses a passage that was rewritten or translated, and one from a text that isn't here."
)
MAY_BE_THE_TASK = "It may be the task, or a text that all were given."


def extent(pair: Pair) -> str:
    return _SAME.get(pair.kind) or f"{pair.words:,} words in {counted(len(pair.passages), 'passage')}"


def widely(passage: Widespread, held: Holding) -> str:
    return f"{held.words:,} words of a passage that {len(passage.holders):,} documents have"


def changes_style(span: Span, verdict: Verdict) -> bool:
    """Whether the style changes at an end of the passage, or most of it lies in a part that reads differently."""
    apart = sum(
        max(min(span[1], one.end) - max(span[0], one.start), 0) for one in verdict.passages if one.group
    )
    at_an_end = any(abs(border - end) <= NEAR_BORDER for border in verdict.borders for end in span)
    return at_an_end or 2 * apart > span[1] - span[0]


def _shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return escape(text)
    opening, ending = _PART_WORD_AT_END.sub("", text[: limit // 2]), _PART_WORD.sub("", text[-limit // 2 :])
    return escape(f"{opening} […] {ending}")


def _side(name: str, text: str, spans: Sequence[Span], side: int) -> str:
    parts, at = [], 0
    for (start, end), number in sorted(zip(spans, range(1, len(spans) + 1), strict=True)):
        parts.append(
            f"{_shortened(text[at:start], CONTEXT_CHARACTERS)}"
            f'<a id="shared-{side}-{number}" href="#shared-{1 - side}-{number}" title="Go to it in the other">'
            f"<b>{number}</b>{_shortened(text[max(start, at) : end], LONGEST_PASSAGE)}</a>"
        )
        at = max(at, end)
    body = "".join(parts) + _shortened(text[at:], CONTEXT_CHARACTERS)
    return (
        f'<div><div class="ta-strong">{escape(name)}</div><div class="ta-side" dir="auto">{body}</div></div>'
    )


def pair_html(pair: Pair, names: Sequence[str], texts: Sequence[str]) -> str:
    """Side by side. Each passage has a number, and links to its twin."""
    sides = (_side(names[at], texts[at], [passage[at] for passage in pair.passages], at) for at in (0, 1))
    return f'<div class="ta-pair">{"".join(sides)}</div>'


def shares_html(text: str, sharing: Sharing, verdict: Verdict) -> str:
    """A section of one document's report."""

    def quoted(spans: Sequence[Span]) -> Iterator[str]:
        for span in spans:
            style = " It coincides with a change of style in this document." * changes_style(span, verdict)
            yield f"<p>“<bdi>{_shortened(text[slice(*span)], QUOTED_CHARACTERS)}</bdi>”{style}</p>"

    parts = []
    for share in sharing.pairs:
        parts.append(f"<h3>With <bdi>{escape(share.other)}</bdi>: {extent(share.pair)}</h3>")
        parts += quoted(() if share.pair.kind in _SAME else share.spans)
    for passage, held in sharing.widespread:
        parts += [f"<h3>{widely(passage, held)}</h3><p>{MAY_BE_THE_TASK}</p>", *quoted(held.spans)]
    body = f"<p>{CAVEAT}</p>{''.join(parts)}" if parts else "<p>None was found in the other texts.</p>"
    if own := escape(joined([share.other for share in sharing.own])):
        body += f"<p>What it shares with <bdi>{own}</bdi> is not counted: one folder is taken for one student.</p>"
    return f"<h2>Shared passages</h2>{body}"


def class_matrix(pairs: Sequence[Pair], names: Sequence[str], source_names: Sequence[str]) -> go.Figure:
    """A square for each pair, whose customdata is its position. A large class shows only those in a pair."""
    ends = [(pair.first, pair.second + len(names) * (pair.kind == "source")) for pair in pairs]
    everyone = [*names, *(f"source: {name}" for name in source_names)]
    involved = list(dict.fromkeys(number for end in ends for number in end))[:MOST_IN_MATRIX]
    shown = range(len(everyone)) if len(everyone) <= WHOLE_CLASS_UP_TO else sorted(involved)
    place = {number: at for at, number in enumerate(shown)}
    cells = [(at, x, y) for at, end in enumerate(ends) for x, y in (end, end[::-1]) if {x, y} <= place.keys()]
    pitch = min(max(420 // len(shown), 13), 34)
    squares = go.Scatter(
        x=[place[x] for _, x, _ in cells],
        y=[place[y] for _, _, y in cells],
        mode="markers",
        customdata=[[at] for at, _, _ in cells],
        hovertext=[
            f"{plain(everyone[y], 40)} and {plain(everyone[x], 40)}: {extent(pairs[at])}"
            for at, x, y in cells
        ],
        hoverinfo="text",
        marker={
            "symbol": "square",
            "size": 0.7 * pitch,
            "color": [pairs[at].words for at, _, _ in cells],
            "cmin": 0,
            "colorscale": [[0, "#F5C98A"], [1, "#B34700"]],
            "colorbar": {"title": "Shared words", "thickness": 12},
        },
    )
    axis = {
        "tickvals": list(range(len(shown))),
        "ticktext": [plain(everyone[number], 22) for number in shown],
        "showgrid": True,
        "zeroline": False,
        "automargin": True,
        "constrain": "domain",
    }
    return figure(
        [squares],
        pitch * len(shown) + 130,
        xaxis=axis | {"range": [-0.5, len(shown) - 0.5], "tickangle": -60, "scaleanchor": "y"},
        yaxis=axis | {"range": [len(shown) - 0.5, -0.5]},
    )
