"""Reading and changing what people said of a corpus's rows."""

from collections.abc import Sequence

import numpy as np

from textad.anomaly.review.review import Review
from textad.anomaly.review.themes import ListedTheme, halves
from textad.anomaly.review.view import CorpusView
from textad.errors import InputError
from textad.store.corpus_runs import CorpusRun
from textad.store.review import MARK, THEME, Changes, Values, label_column, label_field
from textad.store.tag_review import read_tags
from textad.surrogates import encodable


def reviewed(result: CorpusRun, view: CorpusView | None = None) -> Review:
    """The run with its data set's review as it is now."""
    fields = result.run.data_set.review.fields()
    labels = {
        column: values
        for field, values in fields.items()
        if values and (column := label_column(field)) is not None
    }
    return Review(
        result, view or CorpusView(), fields.get(MARK, {}), labels, fields.get(THEME, {}), read_tags(fields)
    )


def mark_rows(result: CorpusRun, rows: Sequence[int], mark: str | None, overwrite: bool = True) -> None:
    """None takes the marks off. Without `overwrite`, rows that have a mark keep it."""

    def changes(now: Values) -> Changes:
        return {int(row): mark for row in rows if overwrite or row not in now}

    result.run.data_set.review.record(MARK, changes, value=mark)


def mark_with_duplicates(result: CorpusRun, row: int, mark: str | None) -> None:
    """A duplicate that was marked otherwise than `row` keeps its mark."""
    leaders = result.scored.leaders
    duplicates = np.flatnonzero(leaders == leaders[row]).tolist()

    def changes(now: Values) -> Changes:
        return {other: mark for other in duplicates if now.get(other) in (None, now.get(row))}

    result.run.data_set.review.record(
        MARK, changes, value=mark, row=row, lines=result.model.ranker.ranks == "line"
    )


def accept_labels(result: CorpusRun, rows: Sequence[int], accept: bool = True) -> None:
    """Accept the labels that the texts of `rows` suggest, or take them back."""
    changes = {int(row): result.likelier[row] if accept else None for row in rows}
    result.run.data_set.review.record(label_field(result.choice.label or ""), changes, value=accept)


def rename_theme(result: CorpusRun, theme: ListedTheme, name: str) -> None:
    """Its rows get the name, so that it outlasts a refit. An empty one gives them back the names that were found."""
    name = " ".join(encodable(name).split())
    changes = dict.fromkeys(theme.rows.tolist(), name or None)
    result.run.data_set.review.record(THEME, changes, change="rename", old=theme.name, new=[name])


def merge_themes(result: CorpusRun, theme: ListedTheme, into: ListedTheme) -> None:
    changes = dict.fromkeys([*theme.rows.tolist(), *into.rows.tolist()], into.name)
    result.run.data_set.review.record(THEME, changes, change="merge", old=theme.name, new=[into.name])


def split_theme(result: CorpusRun, theme: ListedTheme, taken: Sequence[str]) -> None:
    if not (parts := halves(result.model, result.scored, result.corpus.texts, theme, taken)):
        raise InputError("This theme has too few different texts to be split.")
    changes = {row: name for name, rows in parts.items() for row in rows.tolist()}
    result.run.data_set.review.record(THEME, changes, change="split", old=theme.name, new=list(parts))
