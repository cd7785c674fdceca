"""Sentences that are not the writer's own running prose: quotations, headings and the reference list."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex

from textad.reading import Document
from textad.text.paragraphs import paragraph_spans
from textad.text.words import Span

QUOTATION, HEADING, REFERENCE = "quotation", "heading", "reference"

_HEADING_WORDS = 12
_QUOTED = regex.compile(r"“[^“”]*”|„[^„“”]*[“”]|«[^«»]*»|「[^「」]*」|(?<!\w)\"(?=\S)[^\"]*(?<=\S)\"")
# A single mark is also an apostrophe, so it closes a quotation only where no letter follows.
_SINGLE_QUOTED = regex.compile(r"(?<![\w\p{P}])[‘'](?=\p{L})(?:[^‘’']|[’'](?=\p{L}))*+[’']")
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal},;:…][\p{Pe}\p{Pf}\p{Pi}\"'*_\d\[\]]*$")
_REFERENCES = regex.compile(
    r"[#*\d.\s]*(?:references?(?: list)?|bibliography|works (?:cited|consulted)|literature cited|sources"
    r"|(?:end|foot)notes|literatur(?:verzeichnis)?|bibliographie|références|bibliografía|referencias)[*:\s]*",
    regex.IGNORECASE,
)
_CITATION = regex.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?:|doi|n\.d\.|ibid|\bpp?\.", regex.IGNORECASE)
_LONGEST_CITATION = 600


def _is_heading(paragraph: str) -> bool:
    if len(paragraph) > 120 or len(paragraph.split()) > _HEADING_WORDS:
        return False
    return paragraph.startswith("#") or not (_SENTENCE_END.search(paragraph) or paragraph[0].islower())


def _quotations(text: str, paragraphs: Sequence[Span]) -> Iterator[Span]:
    for start, end in paragraphs:
        paragraph = text[start:end]
        quoted = [match.span() for mark in (_QUOTED, _SINGLE_QUOTED) for match in mark.finditer(paragraph)]
        # A quotation of several paragraphs opens each and closes only the last.
        if paragraph[0] == ">" or (paragraph[0] in '“"' and not any(first == 0 for first, _ in quoted)):
            quoted = [(0, len(paragraph))]
        yield from ((start + first, start + last) for first, last in quoted)


def _references(text: str, paragraphs: Sequence[Span]) -> Iterator[Span]:
    """From a heading such as "References" to the last entry before prose resumes."""
    list_start, misses = None, 0
    for start, end in paragraphs:
        paragraph = text[start:end]
        if len(paragraph) < 60 and _REFERENCES.fullmatch(paragraph):
            list_start, misses = start, 0
        elif list_start is not None:
            if _CITATION.search(paragraph) and (
                len(paragraph) <= _LONGEST_CITATION
                or len(_CITATION.findall(paragraph)) * _LONGEST_CITATION / 2 > len(paragraph)
            ):
                yield list_start, end
                list_start, misses = end, 0
            else:
                misses += 1
                if misses > 2 or len(paragraph) > _LONGEST_CITATION / 2:
                    list_start = None


def borrowed_spans(document: Document) -> list[Span]:
    """What the writer has marked as someone else's: quotations and the reference list."""
    text, paragraphs = document.text, paragraph_spans(document.text)
    return [*document.quotations, *_quotations(text, paragraphs), *_references(text, paragraphs)]


def skip_reasons(document: Document, sentences: Sequence[Span]) -> tuple[str, ...]:
    """For each sentence, why it is left out, or "" if it is compared."""
    text = document.text
    paragraphs = paragraph_spans(text)
    headings = [span for span in paragraphs if _is_heading(text[slice(*span)])]
    reasons = [""] * len(sentences)
    for reason, spans in (
        (QUOTATION, [*document.quotations, *_quotations(text, paragraphs)]),
        (HEADING, [*document.headings, *headings]),
        (REFERENCE, list(_references(text, paragraphs))),
    ):
        covered = np.zeros(len(text), bool)
        for start, end in spans:
            covered[start:end] = True
        for index, (start, end) in enumerate(sentences):
            if 2 * np.count_nonzero(covered[start:end]) > end - start:
                reasons[index] = reason
    return tuple(reasons)
