"""What was not compared, in the same words on the page, in the report and from the command."""

from collections import Counter

from textad.breach.analysis import Analysis
from textad.breach.evidence import place
from textad.breach.verdict import Verdict
from textad.wording import joined, one_line

_MUCH = 0.1  # of the words
_MOST_NAMED = 3


def _by_reason(analysis: Analysis) -> Counter[str]:
    counts = Counter[str]()
    for reason, words in zip(analysis.skipped, analysis.sentence_words, strict=True):
        counts[reason] += words
    del counts[""]
    return +counts


def words_left_out(analysis: Analysis) -> int:
    return _by_reason(analysis).total()


def amount_lines(analysis: Analysis) -> list[str]:
    """How much was left out. Empty if nothing was."""
    if not (counts := _by_reason(analysis)):
        return []
    kinds = joined([f"{reason}s" for reason, _ in counts.most_common()])
    return [f"Left out as {kinds}: {counts.total():,} of {sum(analysis.sentence_words):,} words."]


def warning_lines(analysis: Analysis, verdict: Verdict) -> list[str]:
    """Which left-out passages would have been marked. Empty if none would."""
    if not (runs := verdict.marked_if_compared):
        return []
    openings = {run: one_line(analysis.sentence(run.start).lstrip('“"'), 40) for run in runs[:_MOST_NAMED]}
    named = [f"{place(analysis, run)} (“{opening}”)" for run, opening in openings.items()]
    where = joined(named + [f"{len(runs) - _MOST_NAMED:,} more"] * (len(runs) > _MOST_NAMED))
    return [
        "Text that is set as a quotation, but has no lead-in or citation, was left out and would have been "
        f"marked: {where}."
    ]


def limiting_lines(analysis: Analysis, verdict: Verdict) -> list[str]:
    """For where the greyed text is not on show: only what could change the answer."""
    warnings, much = warning_lines(analysis, verdict), _MUCH * sum(analysis.sentence_words)
    return amount_lines(analysis) * (bool(warnings) or words_left_out(analysis) >= much) + warnings
