"""Block quotations that only their margin marks."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import Literal, NamedTuple

from textad.reading.attribution import is_attributed

Role = Literal["body", "heading", "quotation"]
QUOTATION_INDENT = 14  # points: half a centimetre
# In characters. A longer indented stretch is a section, or was pasted in and must be compared.
_SHORTEST, _LONGEST, _LONGEST_ATTRIBUTED = 60, 2500, 6000
_LEAST_OWN_TEXT = 0.1  # a title and a name alone don't set the margin


class Paragraph(NamedTuple):
    start: int
    end: int
    role: Role
    indent: float | None  # its left margin in points; None for a list item or a table's cell


def _margin(paragraphs: Sequence[Paragraph], share: float) -> float:
    """The indent that `share` of the running text doesn't exceed."""
    body = sorted(
        (one.indent, one.end - one.start)
        for one in paragraphs
        if one.role == "body" and one.indent is not None
    )
    counted = list(accumulate(length for _, length in body))
    return body[bisect_left(counted, counted[-1] * share)][0] if body else 0


def _indented(paragraphs: Sequence[Paragraph], margin: float) -> list[list[Paragraph]]:
    """The runs of paragraphs that stand in from `margin` and follow running text."""

    def stands_in(one: Paragraph) -> bool:
        return one.role == "body" and one.indent is not None and one.indent - margin >= QUOTATION_INDENT

    runs = [list(run) for _, run in groupby(paragraphs, stands_in)]
    return [run for before, run in pairwise(runs) if stands_in(run[0]) and before[-1].role == "body"]


def block_quotations(text: str, paragraphs: Sequence[Paragraph]) -> list[tuple[int, int]]:
    """The paragraphs that stand further in than the writer's own."""

    def attributed(run: list[Paragraph]) -> bool:
        return is_attributed(text, run[0].start, run[-1].end)

    # Quotations can be most of a text, but it takes a lead-in or a citation to believe so.
    runs = _indented(paragraphs, _margin(paragraphs, _LEAST_OWN_TEXT))
    if not any(map(attributed, runs)):
        runs = _indented(paragraphs, _margin(paragraphs, 0.5))
    return [
        (one.start, one.end)
        for run in runs
        if _SHORTEST <= run[-1].end - run[0].start < (_LONGEST_ATTRIBUTED if attributed(run) else _LONGEST)
        for one in run
    ]
