"""The parts that a data set is split into, such as train and test."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from textad.anomaly.preparing.labels import Labels
from textad.reading.tables.cell_kinds import name_words

_SPELLINGS = {
    "train": "train training",
    "validation": "validation valid val dev development",
    "test": "test testing eval evaluation holdout",
}
_PARTITION_OF = {word: name for name, spellings in _SPELLINGS.items() for word in spellings.split()}


def _named(path: str) -> str | None:
    """By the file's name, or else by its folder's."""
    words = (word for part in PurePosixPath(path).parts[::-1] for word in name_words(part))
    return next(filter(None, map(_PARTITION_OF.get, words)), None)


def is_partition(value: str) -> bool:
    return len(value.split()) < 4 and _named(value) is not None


def are_partitions(values: Sequence[str]) -> bool:
    """Whether they are all named like train and test, with more than one of those."""
    filled = [value for value in set(values) if value.strip()]
    return all(map(is_partition, filled)) and len(set(map(_named, filled))) > 1


def partitions_of(name: str, cells: Sequence[str]) -> Labels:
    """The shards train-00001.parquet and train-00002.parquet are one partition."""
    distinct = set(cells)
    if any("." in cell for cell in distinct) and are_partitions(list(distinct)):
        names = {cell: _named(cell) or "" for cell in distinct}
        cells = [names[cell] for cell in cells]
    return Labels.of(name, cells)
