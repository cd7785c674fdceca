"""What a table has beside its texts, as far as the user has named it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from textad.anomaly.preparing.dates import ORDERS, Dates, are_dates, read_dates
from textad.anomaly.preparing.fields import SYSTEM, answer_among, fields_of, questions_of
from textad.anomaly.preparing.labels import Labels
from textad.anomaly.preparing.partitions import are_partitions, is_partition, partitions_of
from textad.errors import InputError
from textad.reading import Corpus, cell_text, cells
from textad.reading.messages import CHOICES_LISTED, listed
from textad.reading.tables.cell_kinds import name_words
from textad.surrogates import encodable

TRIAL_ROWS, ROWS_PER_LABEL = 2_000, 5
_TIME_NAMES = {"date", "time", "timestamp", "datetime", "ts", "created", "sent", "posted", "datum", "fecha"}
_LABEL_NAMES = {"label", "category", "class", "topic", "intent", "rating", "stars", "sentiment", "kategorie"}
_LABEL_NAMES |= {"labels", "categories", "topics", "tag", "tags"}
_LEVEL_NAMES = {"level", "loglevel", "levelname", "severity"}
_PLAIN_DATE = re.compile(r"\b\d{1,4}([-/. ])(\d\d?|[^\W\d]{3,9})\1\d{2,4}(?!\d)")


@dataclass(frozen=True)
class ColumnChoice:
    time: str | None = None
    label: str | None = None
    date_order: str | None = None  # one of dates.ORDERS; None takes it from the dates
    answer: str | None = None  # one of the fields; None takes it from their names
    partition: str | None = None

    def __post_init__(self) -> None:
        if self.date_order not in (None, *ORDERS):
            raise InputError(
                f"The date order can't be {self.date_order!r}. Choose from: {', '.join(ORDERS)}."
            )
        if self.date_order and self.time is None:
            raise InputError("A date order was given, but no time column. Name that too.", "--time-column")


def _column(corpus: Corpus, wanted: str) -> tuple[str, list[str]]:
    names = list(corpus.table.columns)
    alike = [name for name in names if name.strip().casefold() == str(wanted).strip().casefold()]
    if wanted not in names and len(alike) != 1:
        raise InputError(
            f"{corpus.name} has no column {listed([str(wanted)])}. Choose from {listed(names, CHOICES_LISTED)}."
        )
    name = wanted if wanted in names else alike[0]
    if name in corpus.text_columns:
        raise InputError(f"The column {listed([name])} holds the texts. Choose another for this.")
    return encodable(name), [encodable(cell_text(cell)) for cell in cells(corpus.table[name])]


def dates_in(corpus: Corpus, choice: ColumnChoice) -> Dates | None:
    return None if choice.time is None else read_dates(*_column(corpus, choice.time), choice.date_order)


def labels_in(corpus: Corpus, choice: ColumnChoice) -> Labels | None:
    return None if choice.label is None else Labels.of(*_column(corpus, choice.label))


def partitions_in(corpus: Corpus, choice: ColumnChoice) -> Labels | None:
    return None if choice.partition is None else partitions_of(*_column(corpus, choice.partition))


def _answer(fields: dict[str, list[str]], wanted: str | None) -> str | None:
    if wanted is None:
        return answer_among(fields)
    names = [name for name in fields if name != SYSTEM]
    if len(names) < 2:
        raise InputError(
            "An answer needs its question beside it. Name both as text columns.", "--text-column"
        )
    if not (alike := [name for name in names if name.strip().casefold() == wanted.strip().casefold()]):
        raise InputError(
            f"The answer can't be {listed([wanted])}. Choose from {listed(names, CHOICES_LISTED)}."
        )
    return wanted if wanted in alike else alike[0]


@dataclass(frozen=True)
class OtherColumns:
    dates: Dates | None = None
    labels: Labels | None = None
    fields: dict[str, list[str]] = field(default_factory=dict)
    answer: str | None = None  # the field that answers the others
    levels: Sequence[str] = ()  # of a log's lines
    partitions: Labels | None = None
    questions: Sequence[str] = ()

    @classmethod
    def of(cls, corpus: Corpus, choice: ColumnChoice) -> "OtherColumns":
        fields, others = fields_of(corpus), corpus.table.columns.difference(corpus.text_columns)
        levels = [_column(corpus, name)[1] for name in others if "".join(name_words(name)) in _LEVEL_NAMES]
        return cls(
            dates_in(corpus, choice),
            labels_in(corpus, choice),
            fields,
            answer := _answer(fields, choice.answer),
            levels[0] if levels else (),
            partitions_in(corpus, choice),
            questions_of(corpus, fields, answer),
        )


def _partition_column(corpus: Corpus, names: Iterable[str]) -> str | None:
    """The first whose values are named like train and test. They often come in order, so all rows count."""
    for name in (name for name in names if name in corpus.table and name not in corpus.text_columns):
        column = corpus.table[name]
        is_named = all(is_partition(text) for cell in cells(column.head(3)) if (text := cell_text(cell)))
        if is_named and are_partitions([cell_text(cell) for cell in cells(column)]):
            return name
    return None


def with_files_as_partitions(corpus: Corpus, choice: ColumnChoice) -> ColumnChoice:
    """Where nobody confirms a proposal, only the names of the input's own files are taken unasked."""
    return replace(choice, partition=choice.partition or _partition_column(corpus, ["source_file", "file"]))


def proposed(corpus: Corpus) -> ColumnChoice:
    """The first column that looks like each, for a person to confirm. Bare numbers are dates only by their name."""
    time = label = None
    trial = corpus.table.iloc[:: len(corpus.table) // TRIAL_ROWS + 1]
    for name in (name for name in trial.columns if name not in corpus.text_columns):
        filled = [text for cell in cells(trial[name]) if (text := cell_text(cell).strip())]
        words, different = set(name_words(name)), len(set(filled))
        if different < 2:
            continue
        if time is None and (words & _TIME_NAMES or _PLAIN_DATE.search(filled[0][:40])) and are_dates(filled):
            time = name
        elif label is None and words & _LABEL_NAMES:
            tags = Labels.of(name, filled).tags
            label = name if ROWS_PER_LABEL * (len(tags.names) if tags else different) <= len(filled) else None
    return ColumnChoice(time, label, partition=_partition_column(corpus, corpus.table.columns))
