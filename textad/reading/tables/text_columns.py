"""Choose the columns that hold the text, and join them."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from textad import limits
from textad.errors import InputError
from textad.reading.markup import without_markup
from textad.reading.messages import CHOICES_LISTED, library_errors, listed
from textad.reading.tables.cell_kinds import LABEL_NAMES, TEXT_NAMES, WORDS, kind_of, name_words, word_count
from textad.reading.tables.cell_text import cell_text
from textad.reading.tables.frames import BATCH_ROWS, cells, object_column
from textad.surrogates import encodable

if TYPE_CHECKING:
    import pandas as pd

SAMPLE_CELLS = 200
NEARLY_EMPTY = 0.05


class NoTextColumnError(InputError):
    """A readable table whose text column has to be chosen from `columns`."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message, option="--text-column")
        self.columns = tuple(columns)


def _cells(column: pd.Series, name: str) -> list[Any]:
    from pyarrow import ArrowException

    # Arrow holds values that Python can't, such as a date in the year 30,000.
    with library_errors(name, ArrowException, OverflowError, ValueError):
        return cells(column)


def _is_nearly_empty(values: list[Any]) -> bool:
    return sum(value is not None and value != "" for value in values) <= NEARLY_EMPTY * len(values)


def has_empty_column(table: pd.DataFrame, name: str) -> bool:
    return any(_is_nearly_empty(_cells(table[column], name)) for column in table.columns)


def guess_text_column(table: pd.DataFrame, name: str, later: Sequence[pd.DataFrame] = ()) -> str:
    """A column is judged by its first rows or, if those are empty, by the `later` ones too."""
    scores = {}
    for column in dict.fromkeys(column for frame in (table, *later) for column in frame.columns):
        values = _cells(table[column].head(BATCH_ROWS), name) if column in table else [None] * len(table)
        for frame in later if _is_nearly_empty(values) else ():
            values += _cells(frame[column], name) if column in frame else [None] * len(frame)
        scores[column] = _text_score(column, values)
    if not any(scores.values()):
        raise NoTextColumnError(
            f"No column of {name} looks like text. Choose the text column from "
            f"{listed(list(scores), CHOICES_LISTED)}.",
            list(scores),
        )
    return str(max(scores, key=scores.__getitem__))


def _text_score(name: str, values: list[Any]) -> float:
    """Higher for many words, few repeats, few gaps and a telling name; 0 for what is not text."""
    filled = [value for value in values if value is not None and value != ""]
    texts = [cell_text(value) for value in filled[:: len(filled) // SAMPLE_CELLS + 1]]
    wordy = [text for text in texts if kind_of(text) == WORDS]
    words_in_name = name_words(name)
    last_word = words_in_name[-1] if words_in_name else ""
    named_text = last_word in TEXT_NAMES
    if not wordy or (len(wordy) < 0.25 * len(texts) and not named_text):
        return 0.01 if texts and name.lower() == "text" else 0.0
    words = sum(map(word_count, wordy)) / len(texts)
    distinct = len(set(wordy)) / len(wordy)
    if words < 1.5 and not named_text and (last_word in LABEL_NAMES or distinct < 0.5):
        return 0.0
    weight = 2.5 if name.lower() == "text" else 1.8 if named_text else 0.5 if last_word in LABEL_NAMES else 1
    return weight * math.log1p(words + 0.1) * distinct**0.3 * (len(filled) / len(values)) ** 0.4


def select_columns(
    table: pd.DataFrame, wanted: Sequence[str], name: str
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Resolve the user's names. A path such as "review.body" adds that nested field as a column."""
    columns = list(table.columns)
    if not wanted:
        raise NoTextColumnError(f"Choose a text column from {listed(columns, CHOICES_LISTED)}.", columns)
    chosen = []
    for one in wanted:
        alike = [column for column in columns if column.strip().casefold() == one.strip().casefold()]
        if one in columns or len(alike) == 1:
            chosen.append(one if one in columns else alike[0])
            continue
        nested = _nested_column(table, one, name)
        if nested is None:
            raise NoTextColumnError(
                f"{name} has no column {listed([one])}. Choose from {listed(columns, CHOICES_LISTED)}.",
                columns,
            )
        table = table.copy(deep=False)
        table[one] = nested
        chosen.append(one)
    return table, tuple(dict.fromkeys(chosen))


def _nested_column(table: pd.DataFrame, path: str, name: str) -> pd.Series | None:
    column, *keys = path.split(".")
    if not keys or column not in table.columns:
        return None
    values = [_follow(value, keys) for value in _cells(table[column], name)]
    return object_column(values) if any(value is not None for value in values) else None


def _follow(value: Any, keys: list[str]) -> Any:
    if not keys:
        return value
    if isinstance(value, list):
        return [found for item in value if (found := _follow(item, keys)) is not None] or None
    return _follow(value.get(keys[0]), keys[1:]) if isinstance(value, dict) else None


def row_texts(table: pd.DataFrame, columns: Sequence[str], name: str, first_row: int = 1) -> list[str]:
    present = [
        (without_markup(cell_text(cell), name) for cell in _cells(table[column], name))
        for column in columns
        if column in table.columns
    ]
    if not present:
        return [""] * len(table)
    rows = zip(*present, strict=True)
    joined = present[0] if len(present) == 1 else ("\n".join(filter(None, parts)) for parts in rows)
    # macOS writes accents as separate characters, which must not make a text look different.
    texts = [text if text.isascii() else unicodedata.normalize("NFC", encodable(text)) for text in joined]
    longest = max(texts, key=len, default="")
    if len(longest) > limits.TEXT_CHARACTERS.value:
        limits.TEXT_CHARACTERS.check(len(longest), f"{name}, row {texts.index(longest) + first_row:,},")
    return texts
