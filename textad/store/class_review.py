"""Reading and changing what people said of a class's documents, each given by its number in a run."""

import json

from textad.store.document_runs import DocumentRun, unread_key
from textad.store.review import MARK, NOTE, TRUTH
from textad.surrogates import encodable


def _keys(result: DocumentRun, number: int) -> tuple[str, str]:
    """What was said of a file that couldn't be read passes to the one that takes its place."""
    return result.keys[number], unread_key(result.names[number])


def _by_number(result: DocumentRun, field: str) -> dict[int, str]:
    values = result.run.data_set.review.values(field)
    numbers = range(len(result.keys))
    return {number: values[key] for number in numbers for key in _keys(result, number)[::-1] if key in values}


def marks_of(result: DocumentRun) -> dict[int, str]:
    return _by_number(result, MARK)


def notes_of(result: DocumentRun) -> dict[int, str]:
    return _by_number(result, NOTE)


def true_borders_of(result: DocumentRun, number: int) -> list[int] | None:
    if (said := _by_number(result, TRUTH).get(number)) is not None:
        return json.loads(said)
    return result.given.truths.get(result.analyses[number].document.name)


def _record(result: DocumentRun, number: int, field: str, value: str | None, shown: object) -> None:
    own, earlier = _keys(result, number)
    changes = {earlier: None} | {own: value}
    result.run.data_set.review.record(field, changes, value=shown, document=result.names[number])


def set_mark(result: DocumentRun, number: int, mark: str | None) -> None:
    _record(result, number, MARK, mark or None, mark)


def set_note(result: DocumentRun, number: int, note: str) -> None:
    _record(result, number, NOTE, encodable(note) or None, bool(note))


def set_true_borders(result: DocumentRun, number: int, borders: list[int] | None) -> None:
    """None removes them, also where a truth file came with the document."""
    _record(result, number, TRUTH, json.dumps(borders), borders is not None)
