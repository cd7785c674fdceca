"""Which sentences to set against which, to explain a verdict."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from textad.breach.analysis import Analysis
from textad.breach.lenses.base import Marks
from textad.breach.verdict import Verdict

_SIDE_SENTENCES, _MAIN_SENTENCES = 40, 300


@dataclass(frozen=True)
class StretchPair:
    title: str
    first: int  # the sentence at which it is shown
    here: list[int]
    there: list[int]
    there_name: str  # "elsewhere" or "before"


def place(analysis: Analysis, sentences: range) -> str:
    first, last = sentences.start + 1, sentences.stop
    page = analysis.document.page_at(analysis.sentences[sentences.start][0])
    numbers = f"sentences {first:,} to {last:,}" if last > first else f"sentence {first:,}"
    return numbers + (f", page {page}" if page else "")


def _compared(analysis: Analysis, sentences: Iterable[int]) -> list[int]:
    return [sentence for sentence in sentences if not analysis.skipped[sentence]]


def _passage(analysis: Analysis, name: str, run: range, main: list[int]) -> StretchPair:
    nearest = sorted(main, key=lambda it: max(run.start - it, it - run.stop))[:_MAIN_SENTENCES]
    title = f"{name}: {place(analysis, run)}"
    return StretchPair(title, run.start, _compared(analysis, run), sorted(nearest), "elsewhere")


def _border(analysis: Analysis, name: str, before: range, after: range) -> StretchPair:
    here, there = _compared(analysis, after[:_SIDE_SENTENCES]), _compared(analysis, before[-_SIDE_SENTENCES:])
    return StretchPair(f"{name}: {place(analysis, after[:1])}", after.start, here, there, "before")


def explaining(compared: Sequence[StretchPair], verdict: Verdict, sentence: int) -> StretchPair | None:
    """The comparison for the border at `sentence`, or else for the marked passage that holds it."""
    by_first = {it.first: it for it in compared}
    at = bisect_right(verdict.border_sentences, sentence)
    start = verdict.passages[at].sentences.start
    # The border that ends a passage has that passage's evidence.
    ended = verdict.passages[at - 1].sentences.start if at and sentence == start else None
    return by_first.get(start) or (None if ended is None else by_first.get(ended))


def comparisons(analysis: Analysis, verdict: Verdict) -> list[StretchPair]:
    """One for each passage or border that is marked, or else one for the strongest candidate."""
    everything, passages = range(len(analysis.sentences)), analysis.lens.marks is Marks.PASSAGES
    if run := verdict.candidate:
        name = "Strongest candidate"
        if analysis.lens.marks is Marks.BORDERS:
            return [_border(analysis, name, everything[: run.start], everything[run.start :])]
        return [
            _passage(analysis, name, run, _compared(analysis, (it for it in everything if it not in run)))
        ]
    if passages:
        main = _compared(analysis, chain(*(it.sentences for it in verdict.passages if not it.group)))
        apart = [it.sentences for it in verdict.passages if it.group]
        return [_passage(analysis, f"Passage {number}", run, main) for number, run in enumerate(apart, 1)]
    return [
        _border(analysis, f"Border {number}", before.sentences, after.sentences)
        for number, (before, after) in enumerate(pairwise(verdict.passages), 1)
    ]
