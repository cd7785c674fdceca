"""The parts that a row's text was joined from: several text columns, or the roles of a chat."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from textad.reading import Corpus, cell_text, cells
from textad.reading.tables.cell_kinds import name_words
from textad.reading.tables.cell_text import SPEAKER_KEYS
from textad.surrogates import encodable

SYSTEM, ASSISTANT = "system", "assistant"
_ROLES = {"human": "user", "developer": SYSTEM} | dict.fromkeys(("gpt", "model", "bot", "ai"), ASSISTANT)
_ANSWERS = {ASSISTANT, "answer", "output", "response", "completion", "reply", "solution", "chosen"}
_QUESTIONS = {SYSTEM, "user", "instruction", "input", "context", "prompt", "question", "query", "task"}
MOST_FIELDS = 12  # more are speakers' names, not roles


def _role(message: Any) -> str | None:
    speaker = (
        next((message[key] for key in SPEAKER_KEYS if key in message), None)
        if isinstance(message, dict)
        else None
    )
    return _ROLES.get(role := speaker.strip().lower(), role) if isinstance(speaker, str) else None


def _parts(column: str, cell: Any) -> Iterator[tuple[str, str]]:
    is_chat = isinstance(cell, list) and cell and all(map(_role, cell))
    for name, part in zip(map(_role, cell), cell, strict=True) if is_chat else [(column, cell)]:
        yield encodable(str(name)), unicodedata.normalize("NFC", encodable(cell_text(part)))


def parts_of(corpus: Corpus, row: int) -> list[tuple[str, str]]:
    """Names and texts, in the order in which the row's text has them."""
    columns = [column for column in corpus.text_columns if column in corpus.table]
    return [
        part
        for column in columns
        for part in _parts(column, cells(corpus.table[column].iloc[row : row + 1])[0])
    ]


def fields_of(corpus: Corpus) -> dict[str, list[str]]:
    """Each field's text in every row, in the table's order; nothing if there is only one. A role's turns are joined."""
    fields: dict[str, list[str]] = {}
    columns = [column for column in corpus.table.columns if column in corpus.text_columns]
    for column in columns:
        values = cells(corpus.table[column])
        if len(columns) == 1 and not any(isinstance(value, list) for value in values):
            return {}
        for row, cell in enumerate(values):
            for name, text in _parts(column, cell):
                if name not in fields:
                    if len(fields) == MOST_FIELDS and len(columns) == 1:
                        return {}
                    fields[name] = [""] * len(values)
                fields[name][row] += "\n" * bool(fields[name][row] and text) + text
    return fields if len(fields) > 1 else {}


def _is_named(name: str, names: set[str]) -> bool:
    return any(word.removesuffix("s") in names for word in name_words(name)[-1:])


def answer_among(fields: Mapping[str, Sequence[str]]) -> str | None:
    """The field that answers the others: by its name, or else the longest that isn't named as a question."""
    if len(names := [name for name in fields if name != SYSTEM]) < 2:
        return None
    return max(
        names,
        key=lambda name: (
            _is_named(name, _ANSWERS),
            not _is_named(name, _QUESTIONS),
            sum(map(len, fields[name])),
        ),
    )


def questions_of(corpus: Corpus, fields: Mapping[str, Sequence[str]], answer: str | None) -> Sequence[str]:
    """What each row was asked: in a field, in a column that is named so, or as the text column's own name."""
    # An answer may well repeat the material that it was given, such as a text to correct.
    asking = _QUESTIONS - {SYSTEM, "input", "context"}
    if answer:
        others = [
            name
            for name in fields
            if name not in (answer, SYSTEM) and not _is_named(name, _QUESTIONS - asking)
        ]
        return fields[others[0]] if others else ()
    for name in corpus.table.columns.difference(corpus.text_columns, sort=False):
        if _is_named(name, asking):
            return [cell_text(cell) for cell in cells(corpus.table[name])]
    name = "".join(corpus.text_columns[:1])
    return [name] * len(corpus.texts) if " " in name or not name.isascii() else ()


def instruction_fields(corpus: Corpus) -> list[str]:
    """The columns of an instruction set or of questions with their answers; none for another table."""
    head = corpus.table.head(200)
    names = [
        name
        for name in head.columns
        if _is_named(name, _QUESTIONS | _ANSWERS)
        and any(" " in cell_text(cell) for cell in cells(head[name]))
    ]
    is_pair = all(any(_is_named(name, kind) for name in names) for kind in (_QUESTIONS, _ANSWERS))
    return names if is_pair and set(corpus.text_columns) <= set(names) else []
