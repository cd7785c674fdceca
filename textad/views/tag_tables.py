"""Counting tags."""

from html import escape

import numpy as np
import pandas as pd

from textad.anomaly.review.review import Review
from textad.anomaly.review.tags import Tag
from textad.anomaly.search.tags import GUESSED_YES, NO, YES
from textad.wording import counted, distinct_labels, one_line

MOST_VALUES, LAST_ANSWERS, RECENT = 30, 60, 20


def tag_counts(review: Review) -> pd.DataFrame:
    kinds = {"Marked yes": YES, "Guessed yes": GUESSED_YES, "Marked no": NO}
    return pd.DataFrame(
        [
            {"Tag": name} | {heading: int((values == kind).sum()) for heading, kind in kinds.items()}
            for name, values in review.tag_values.items()
        ]
    )


def tags_by(review: Review, column: int | None) -> pd.DataFrame:
    """The rows of each tag, marked or guessed, by a column's commonest values or, for None, by period."""
    result = review.result
    if column is None and result.periods:
        heading, codes, names = "Period", result.periods.of_row, result.periods.names
        shown = np.arange(len(names))
    else:
        heading, values = result.other_columns[column or 0], result.column(column or 0)
        codes, names = values.codes, [one_line(value, 60) or "(empty)" for value in values.values]
        shown = np.argsort(-np.bincount(codes), kind="stable")[:MOST_VALUES]

    def counts(rows: np.ndarray) -> np.ndarray:
        own = np.bincount(codes[rows] + 1, minlength=len(names) + 1)[1:][shown]
        return np.append(own, rows.sum() - own.sum())

    tagged = [(values == YES) | (values == GUESSED_YES) for values in review.tag_values.values()]
    columns = [[*(names[at] for at in shown), "(others)"], *map(counts, [result.scored.has_score, *tagged])]
    headings = distinct_labels([heading, "All texts", *review.tag_values])
    table = pd.DataFrame(dict(zip(headings, columns, strict=True)))
    return table if table.iloc[-1, 1] else table[:-1]


def finds_so_far(tag: Tag) -> str:
    """The latest answers in their order, as HTML. The sample's aren't the search's own finds."""
    drawn = set(tag.draw.rows if tag.draw else ())
    answers = [mark for row, mark in tag.marks.items() if row not in drawn]
    if not answers:
        return '<div class="ta-small">Nothing is marked yet. Each answer teaches the search.</div>'
    recent = answers[-RECENT:]
    words = f"{sum(tag.marks.values()):,} found in {counted(len(tag.marks), 'marked text')}"
    words += f"; {sum(recent)} in the last {RECENT}." if len(answers) > RECENT else "."
    dots = "".join("●" if mark else "○" for mark in answers[-LAST_ANSWERS:])
    return (
        f'<div class="ta-strong">{escape(words)}</div><div class="ta-finds" aria-hidden="true">{dots}</div>'
        '<div class="ta-small">● yes, ○ no, the latest last</div>'
    )
