"""Sentences that are not the writer's own running prose: quotations, headings and references."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np
import regex

from textad.breach.quotations import indented_quotations, marked_quotations
from textad.breach.references import reference_spans
from textad.reading import Document
from textad.reading.attribution import is_attributed
from textad.text.paragraphs import paragraph_spans
from textad.text.words import Span, word_spans

QUOTATION, HEADING, REFERENCE = "quotation", "heading", "reference"

_HEADING_WORDS = 12
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal},;:…][\p{Pe}\p{Pf}\p{Pi}\"'*_\d\[\]]*$")
PASSAGE_WORDS = 50  # fewer have too little style to be marked


def _is_heading(paragraph: str) -> bool:
    if len(paragraph) > 120 or len(paragraph.split()) > _HEADING_WORDS:
        return False
    return paragraph.startswith("#") or not (_SENTENCE_END.search(paragraph) or paragraph[0].islower())


def _blocks(document: Document, paragraphs: Sequence[Span]) -> list[Span]:
    """Quotations that their layout marks."""
    return [*document.quotations, *indented_quotations(document.text, paragraphs)]


def _covered(text: str, spans: Iterable[Span]) -> np.ndarray:
    covered = np.zeros(len(text), bool)
    for start, end in spans:
        covered[start:end] = True
    return covered


def _joined(text: str, spans: Iterable[Span]) -> list[Span]:
    """Spans with only white space between them become one."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def borrowed_spans(document: Document) -> tuple[list[Span], list[Span]]:
    """What the writer has marked as someone else's, and the blocks that only their layout says so of."""
    text, paragraphs = document.text, paragraph_spans(document.text)
    borrowed, doubtful = (
        [*marked_quotations(text, paragraphs), *reference_spans(text, paragraphs)],
        list[Span](),
    )
    for block in _joined(text, _blocks(document, paragraphs)):
        (borrowed if is_attributed(text, *block) else doubtful).append(block)
    return borrowed, doubtful


def skip_reasons(document: Document, sentences: Sequence[Span]) -> tuple[str, ...]:
    """For each sentence, why it is left out, or "" if it is compared."""
    text = document.text
    paragraphs = paragraph_spans(text)
    headings = [span for span in paragraphs if _is_heading(text[slice(*span)])]
    reasons = [""] * len(sentences)
    for reason, spans in (
        (QUOTATION, [*_blocks(document, paragraphs), *marked_quotations(text, paragraphs)]),
        (HEADING, [*document.headings, *headings]),
        (REFERENCE, reference_spans(text, paragraphs)),
    ):
        covered = _covered(text, spans)
        for index, (start, end) in enumerate(sentences):
            if 2 * np.count_nonzero(covered[start:end]) > end - start:
                reasons[index] = reason
    return tuple(reasons)


def unattributed(document: Document, sentences: Sequence[Span], skipped: Sequence[str]) -> Iterator[range]:
    """The runs of quoted sentences that are long enough to have a style, and have no lead-in or citation."""
    if QUOTATION not in skipped:
        return
    text, paragraphs = document.text, paragraph_spans(document.text)
    quoted = _covered(text, [*_blocks(document, paragraphs), *marked_quotations(text, paragraphs)])
    for reason, numbers in groupby(range(len(sentences)), skipped.__getitem__):
        run = list(numbers)
        start, end = sentences[run[0]][0], sentences[run[-1]][1]
        words = word_spans(text[start:end]) if reason == QUOTATION else []
        # Words outside the marks, such as "she said", are a lead-in too.
        whole = all(quoted[start + first] for first, _ in words)
        if len(words) >= PASSAGE_WORDS and whole and not is_attributed(text, start, end):
            yield range(run[0], run[-1] + 1)
