"""Texts with a class each, split into training and test."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from textad.anomaly.preparing.labels import NO_LABEL, Labels
from textad.errors import InputError

if TYPE_CHECKING:
    from textad.reading import Corpus

MOST_CLASSES = 100
TEST_SHARE = 0.4
_TRAIN = ("train", "training")
_TEST = ("test", "testing")
_LEFT_OUT = ("validation", "valid", "val", "dev", "")


@dataclass(frozen=True, eq=False)
class LabelledCorpus:
    name: str
    texts: list[str] = field(repr=False)
    labels: list[str] = field(repr=False)
    is_test: np.ndarray = field(repr=False)
    paper: str | None = None  # its name in DATASETS, if it is a data set of the CVDD paper


def stratified_split(labels: Sequence[str], seed: int = 0) -> np.ndarray:
    """Which texts are for testing. Unlike scikit-learn's, it allows a class of one text, which is tested."""
    random = np.random.default_rng(seed)
    classes = np.unique(labels, return_inverse=True)[1]
    is_test = np.zeros(len(labels), bool)
    for label in np.unique(classes):
        members = random.permutation(np.flatnonzero(classes == label))
        is_test[members[: max(1, round(TEST_SHARE * len(members)))]] = True
    return is_test


def _column(corpus: Corpus, name: str) -> list[str]:
    from textad.reading.tables.frames import cells
    from textad.reading.tables.text_columns import row_texts, select_columns

    table, columns = select_columns(corpus.table, [name], corpus.name)
    texts = row_texts(table, columns, corpus.name)
    # A spreadsheet, or a column with gaps, turns the label 1 into 1.0.
    return [
        text.removesuffix(".0") if isinstance(cell, float) else text.strip()
        for cell, text in zip(cells(table[columns[0]]), texts, strict=True)
    ]


def _splits(corpus: Corpus, column: str) -> list[str]:
    splits = [value.lower() for value in _column(corpus, column)]
    for row, split in enumerate(splits, 1):
        if split not in _TRAIN + _TEST + _LEFT_OUT:
            raise InputError(
                f"Row {row} of the split column {column!r} says {split[:40]!r}, not train or test. "
                "Choose another column, or none for a random split."
            )
    return splits


def _check_classes(labels: list[str], column: str) -> None:
    count = len(set(labels))
    if count < 2:
        raise InputError(
            f"The label column {column!r} has {'only one class' if count else 'no labels'}. "
            "An evaluation needs at least two classes: choose another column."
        )
    if count > MOST_CLASSES or count == len(labels):
        raise InputError(
            f"The label column {column!r} has too many classes: {count:,} in {len(labels):,} rows. "
            f"Choose a column of at most {MOST_CLASSES} classes, with several texts in each."
        )


def from_corpus(
    corpus: Corpus, label_column: str, split_column: str | None = None, seed: int = 0
) -> LabelledCorpus:
    """Rows with no label are left out, as are those whose split is empty or "validation"."""
    spelt = Labels.of(label_column, _column(corpus, label_column))
    all_labels = ["" if code == NO_LABEL else spelt.values[code] for code in spelt.codes]
    splits = None if split_column is None else _splits(corpus, split_column)
    rows = [
        row for row, label in enumerate(all_labels) if label and not (splits and splits[row] in _LEFT_OUT)
    ]
    labels = [all_labels[row] for row in rows]
    if splits is None:
        is_test = stratified_split(labels, seed)
    else:
        is_test = np.array([splits[row] in _TEST for row in rows], bool)
        if any(all_labels) and (is_test.all() or not is_test.any()):
            raise InputError(
                f"The split column {split_column!r} needs both train and test among the labelled rows. "
                "Choose another column, or none for a random split."
            )
    _check_classes(labels, label_column)
    return LabelledCorpus(corpus.name, [corpus.texts[row] for row in rows], labels, is_test)
