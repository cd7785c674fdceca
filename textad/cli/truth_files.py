"""Writing NAME.truth where a person's own file of that name may lie."""

import json
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from pathlib import Path

from textad.errors import InputError
from textad.evaluation.truths import LARGEST_TRUTH_FILE
from textad.evaluation.windows import read_truth
from textad.files import storage_error, write_json


def _kept_names(path: Path) -> Iterator[Path]:
    """They stay truth files, which no later run takes for documents."""
    return (path.with_suffix(f".kept-{number}.truth") for number in count(1))


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(LARGEST_TRUTH_FILE)


def _borders(path: Path, text_length: int) -> list[int] | None:
    try:
        return read_truth(_content(path), text_length)
    except (OSError, InputError):
        return None


def write_truth(path: Path, borders: Sequence[int], text_length: int) -> Path | None:
    """If another file was in the way, gives its new name. One with the same borders is left as it is."""
    if _borders(path, text_length) == list(borders):
        return None
    kept = None
    try:
        if path.is_file():
            kept = path.rename(next(name for name in _kept_names(path) if not name.exists()))
    except OSError as error:
        raise storage_error(error, path) from error
    write_json(path, {"borders": list(borders)})
    return kept


def given_truth(path: Path, text_length: int, among_answers: bool) -> tuple[Path, list[int]] | None:
    """A person's truth file, at `path` or moved aside from there, and its borders.

    `among_answers`, one that is laid out to the byte as `write_truth` does may be an answer, and never counts.
    """
    for file in (path, *reversed(list(takewhile(Path.exists, _kept_names(path))))):
        borders = _borders(file, text_length)
        if borders is not None and _content(file) != json.dumps({"borders": borders}).encode():
            return file, borders
    borders = None if among_answers else _borders(path, text_length)
    return None if borders is None else (path, borders)
