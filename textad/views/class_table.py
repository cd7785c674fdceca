"""A class as a table: one row for each file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textad.breach.overlaps.pairs import Share
from textad.breach.verdict import Verdict
from textad.store.class_review import marks_of, notes_of
from textad.store.document_runs import DocumentRun
from textad.wording import distinct_labels

MOST_NAMED = 5


def _words_shared(shares: Sequence[Share]) -> int:
    """A passage counts once, however many others have it."""
    covered = np.zeros(max((end for share in shares for _, end in share.spans), default=0), bool)
    words = 0.0
    for share in shares:
        own = np.concatenate([np.arange(*span) for span in share.spans])
        words += share.pair.words * (~covered[own]).mean()
        covered[own] = True
    return round(words)


def _others(shares: Sequence[Share]) -> str:
    names = [share.other + f" ({share.pair.kind})" * (share.pair.kind != "passages") for share in shares]
    return ", ".join(names[:MOST_NAMED]) + f" and {len(names) - MOST_NAMED:,} more" * (
        len(names) > MOST_NAMED
    )


def class_table(
    result: DocumentRun,
    verdicts: Sequence[Verdict],
    sort: str = "",
    reverse: bool = False,
) -> pd.DataFrame:
    """Indexed by the document's number; the files that weren't analysed have the numbers after the last."""
    numbers, marks, notes = range(len(verdicts)), marks_of(result), notes_of(result)
    read = {
        "Document": distinct_labels(analysis.document.name for analysis in result.analyses),
        "Answer": [verdict.answer for verdict in verdicts],
        "Words shared": list(map(_words_shared, result.shares)),
        "Shared with": list(map(_others, result.shares)),
        "Mark": [marks.get(number, "") for number in numbers],
        "Note": [notes.get(number, "") for number in numbers],
        "Highest score": [pd.Series(verdict.statistic).max() for verdict in verdicts],
        "Threshold": [verdict.threshold for verdict in verdicts],
        "Borders": [len(verdict.borders) for verdict in verdicts],
        "Sentences": [len(analysis.sentences) for analysis in result.analyses],
    }
    unread = [{"Document": name, "Answer": f"Not read. {cause}"} for name, cause in result.unread.items()]
    table = pd.DataFrame(pd.DataFrame(read).to_dict("records") + unread)
    table = table.fillna(dict.fromkeys(("Shared with", "Mark", "Note"), ""))
    table = table.astype(dict.fromkeys(("Words shared", "Borders", "Sentences"), "Int64"))
    if not sort:
        return table
    # At first the largest numbers lead, and empty cells always come last.
    is_text = pd.api.types.is_string_dtype(table[sort])
    keys = table[sort].str.casefold().replace("", None) if is_text else table[sort]
    return table.loc[keys.sort_values(ascending=is_text != reverse, kind="stable").index]
