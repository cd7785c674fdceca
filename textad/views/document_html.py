"""The document as escaped HTML, with its passages coloured and its borders marked."""

from collections.abc import Iterator, Sequence
from html import escape

from textad.breach.analysis import Analysis
from textad.breach.lenses.base import Marks
from textad.breach.verdict import Passage, Verdict
from textad.views.document_colours import BORDER, SELECTED, TRUE_BORDER, group_colour
from textad.views.document_heatmap import sentence_range, sentences_at

_TAG = "font-size:0.75em;font-weight:600;padding:0 0.4em;border-radius:0.3em;white-space:nowrap"
_SKIPPED = "font-style:italic;background:rgba(128,128,128,0.22)"
_FLAGGED = f"text-decoration:underline wavy {BORDER};text-underline-offset:0.2em"
_CANDIDATE = f"text-decoration:underline dashed {BORDER} 1px;text-underline-offset:0.25em"
_SELECTED = f"outline:2px solid {SELECTED};outline-offset:1px;border-radius:0.2em"


def _tag(text: str, colour: str) -> str:
    return f'<span style="{_TAG};border:1px solid {colour}">{text}</span> '


def _heading(analysis: Analysis, verdict: Verdict, number: int) -> str:
    passage = verdict.passages[number]
    border = _tag(f"Border {number}", BORDER) if number else ""
    label = f"Group {passage.label}"
    if analysis.lens.marks is Marks.PASSAGES:
        label = f"Reads differently ({passage.label})" if passage.group else "Main text (A)"
    page = analysis.document.page_at(passage.start) if analysis.document.page_starts else None
    place = f", page {page}" if page else ""
    return (
        f'<div data-border="{passage.sentences.start}" style="font-size:0.85em;font-weight:600;margin-bottom:0.3em">'
        f"{border}{label}{place}</div>"
    )


def _sentences(
    analysis: Analysis, verdict: Verdict, shown: range, selected: int | None, truth: set[int]
) -> Iterator[str]:
    text = analysis.document.text
    for index in shown:
        start, end = analysis.sentences[index]
        reason = analysis.skipped[index]
        if index > shown.start:
            yield "\n\n" if analysis.starts_paragraph[index] else " " * text[start - 1].isspace()
        if index in truth:
            yield _tag("True border", TRUE_BORDER)
        if reason and (index == shown.start or analysis.skipped[index - 1] != reason):
            yield _tag(f"{reason}, left out", group_colour(0, 0.6))
        if any(run.start == index for run in verdict.marked_if_compared):
            yield _tag("No lead-in or citation, and it reads differently", BORDER)
        candidate = verdict.candidate or range(0)
        if candidate and index == candidate.start:
            yield _tag("Strongest candidate, under the threshold", group_colour(0, 0.6))
        outlier = analysis.lens.marks is Marks.SENTENCES and verdict.flagged[index]
        marks = (
            (_SKIPPED, reason),
            (_FLAGGED, outlier),
            (_CANDIDATE, index in candidate),
            (_SELECTED, index == selected),
        )
        style = ";".join(mark for mark, applies in marks if applies)
        sentence = escape(" ".join(text[start:end].split()))
        yield f'<span data-sentence="{index}" style="{style}">{sentence}</span>'


def _box(passage: Passage) -> str:
    tint = group_colour(passage.group, 0.2 if passage.group else 0.06)
    return f"background:{tint};border-left:4px solid {group_colour(passage.group)};padding:0.6em 0.9em"


def document_html(
    analysis: Analysis,
    verdict: Verdict,
    *,
    window: tuple[int, int] | None = None,
    selected: int | None = None,
    true_borders: Sequence[int] = (),
) -> str:
    """`window` is a range of sentences and `selected` one sentence, both counted from 0."""
    visible = sentence_range(analysis, window)
    truth = set(sentences_at(analysis, true_borders))
    parts = []
    for number, passage in enumerate(verdict.passages):
        shown = range(max(passage.sentences.start, visible.start), min(passage.sentences.stop, visible.stop))
        if shown:
            heading = _heading(analysis, verdict, number) if verdict.borders else ""
            paragraphs = "".join(_sentences(analysis, verdict, shown, selected, truth)).split("\n\n")
            body = "".join(f'<p dir="auto" style="margin:0.5em 0">{text}</p>' for text in paragraphs)
            parts.append(f'<div style="{_box(passage)};margin-bottom:0.5em">{heading}{body}</div>')
    return f'<div style="line-height:1.6;overflow-wrap:anywhere">{"".join(parts)}</div>'
