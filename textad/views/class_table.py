"""A class as a table: one row for each file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textad.breach.left_out import words_left_out
from textad.breach.overlaps.results import Sharing
from textad.breach.verdict import Verdict
from textad.store.class_review import marks_of, notes_of
from textad.store.document_runs import DocumentRun
from textad.wording import distinct_labels

MOST_NAMED = 5


def _words_shared(sharing: Sharing) -> int:
    """A passage counts once, however many others have it."""
    shares = [(share.pair.words, share.spans) for share in sharing.pairs]
    shares += [(held.words, held.spans) for _, held in sharing.widespread]
    covered = np.zeros(max((end for _, spans in shares for _, end in spans), default=0), bool)
    total = 0.0
    for words, spans in shares:
        own = np.concatenate([np.arange(*span) for span in spans])
        total += words * (~covered[own]).mean()
        covered[own] = True
    return round(total)


def _others(sharing: Sharing) -> str:
    names = [it.other + f" ({it.pair.kind})" * (it.pair.kind != "passages") for it in sharing.pairs]
    more = len(names) - MOST_NAMED
    widely = [f"{len(passage.holders) - 1:,} others (widely shared)" for passage, _ in sharing.widespread[:1]]
    return "; ".join(
        filter(None, [", ".join(names[:MOST_NAMED]) + f" and {more:,} more" * (more > 0), *widely])
    )


def class_table(
    result: DocumentRun,
    verdicts: Sequence[Verdict],
    sort: str = "",
    reverse: bool = False,
) -> pd.DataFrame:
    """Indexed by the document's number; the files that weren't analysed have the numbers after the last."""
    numbers, marks, notes = range(len(result.names)), marks_of(result), notes_of(result)
    columns: dict[str, Sequence[object]] = {
        "Document": distinct_labels(result.names),
        "Answer": [it.answer for it in verdicts] + [f"Not read. {cause}" for cause in result.unread.values()],
        "Words shared": list(map(_words_shared, result.shares)),
        "Shared with": list(map(_others, result.shares)) + [""] * len(result.unread),
        "Mark": [marks.get(number, "") for number in numbers],
        "Note": [notes.get(number, "") for number in numbers],
        "Highest score": [round(pd.Series(verdict.statistic).max(), 2) for verdict in verdicts],
        "Threshold": [round(verdict.threshold, 3) for verdict in verdicts],
        "Borders": [len(verdict.borders) for verdict in verdicts],
        "Sentences": [len(analysis.sentences) for analysis in result.analyses],
        "Words left out": list(map(words_left_out, result.analyses)),
        "Left-out passages that read differently": [len(it.marked_if_compared) for it in verdicts],
    }
    table = pd.DataFrame({name: pd.Series(values) for name, values in columns.items()})
    table = table.astype({name: "Int64" for name, values in columns.items() if isinstance(values[0], int)})
    if not sort:
        return table
    # At first the largest numbers lead, and empty cells always come last.
    is_text = pd.api.types.is_string_dtype(table[sort])
    keys = table[sort].str.casefold().replace("", None) if is_text else table[sort]
    return table.loc[keys.sort_values(ascending=is_text != reverse, kind="stable").index]
