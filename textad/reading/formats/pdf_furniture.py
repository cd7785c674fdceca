"""Find a PDF's running headers, footers and page numbers."""

import re
from collections import Counter

from textad.reading.formats.pdf_lines import Line

EDGE_LINES = 3
PAGE_NUMBER = re.compile(
    r"[-–— \[(]*((page|seite|página|p\.) ?)?(\d{1,4}|[ivx]{1,5})( ?(/|of|von|de) ?\d+)?[-–— \])]*", re.I
)


def without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    edges = [_edges(page) for page in pages]
    counts = Counter(key for page in edges for key in {_key(line) for edge in page for line in edge})
    # A header may change with the chapter, or stand on every other page only.
    enough = 2 if len(pages) <= 5 else 3
    numberings = Counter(
        numbering
        for index, page in enumerate(edges)
        for numbering in {_numbering(edge[0], index) for edge in page if edge} - {None}
    )
    kept = []
    for index, (page, page_edges) in enumerate(zip(pages, edges, strict=True)):
        furniture: list[Line] = []
        for edge in page_edges:
            for place, line in enumerate(edge):
                numbered = PAGE_NUMBER.fullmatch(line.text) or numberings[_numbering(line, index)] > enough
                outermost = abs(line.bottom - edge[0].bottom) < line.height
                if not (numbered and outermost) and counts[_key(line)] < enough:
                    break
                if _stands_apart(edge[: place + 1], page):
                    furniture += edge[: place + 1]
        kept.append([line for line in page if line not in furniture])
    return kept if any(kept) else pages


def _edges(page: list[Line]) -> tuple[list[Line], list[Line]]:
    """The top lines and the bottom lines, each from the outside in."""
    upwards = sorted(page, key=lambda line: line.bottom)
    return upwards[::-1][:EDGE_LINES], upwards[:EDGE_LINES]


def _key(line: Line) -> tuple[str, int]:
    """Numbers may differ from page to page, except in a sentence or a chapter's title."""
    exact = line.text.endswith(".") or re.match(r"(chapter|section|part|table|figure) \d", line.text, re.I)
    return line.text if exact else re.sub(r"\d+", "#", line.text), round(line.bottom / 8)


def _numbering(line: Line, page_index: int) -> tuple[int, int] | None:
    """The same for all lines at one height that begin or end with their page's number."""
    number = re.search(r"(?<!\S)\d{1,4}$", line.text) or re.match(r"\d{1,4}(?= .*[^.]$)", line.text)
    if not number or re.fullmatch(r"\w{4,} \d+", line.text):
        return None
    return int(number[0]) - page_index, round(line.bottom / 8)


def _stands_apart(group: list[Line], page: list[Line]) -> bool:
    last = group[-1]
    others = (abs(line.bottom - last.bottom) for line in page if line not in group)
    gap = min((distance for distance in others if distance >= last.height / 2), default=None)
    if gap is None:
        return len(page) > len(group) or len(last.text) < 20
    return gap > 1.5 * last.height
