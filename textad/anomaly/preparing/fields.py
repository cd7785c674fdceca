"""The parts that a row's text was joined from: several text columns, or the roles of a chat."""

import unicodedata
from collections.abc import Iterator
from typing import Any

from textad.reading import Corpus, cell_text, cells
from textad.reading.tables.cell_text import SPEAKER_KEYS
from textad.surrogates import encodable

SYSTEM, ASSISTANT = "system", "assistant"
_ROLES = {"human": "user", "developer": SYSTEM} | dict.fromkeys(("gpt", "model", "bot", "ai"), ASSISTANT)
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
    return [part for column in columns for part in _parts(column, cells(corpus.table[column].iloc[[row]])[0])]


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
