import ast
import re
from pathlib import Path

import pytest

import textad.reading
from textad.reading.notes import MoreNotes, OddPlaces
from textad.reading.selection import PassedOver


@pytest.mark.parametrize(
    ("note", "words"),
    [
        (OddPlaces("blank", "row", 1, (4,)), "Left out as blank: row 4."),
        (OddPlaces("blank", "row", 3, (4, 6)), "Left out as blank: rows 4, 6 and 1 more."),
        (MoreNotes(1), "And 1 more note."),
        (PassedOver(1, ("a.png",)), 'Passed over 1 other file: "a.png".'),
    ],
)
def test_one_is_singular(note, words):
    assert str(note) == words


def test_no_message_names_a_flag():
    """A flag is only ever a whole string, the `option` of an error."""
    strings = [
        node.value
        for path in Path(textad.reading.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert "--encoding" in strings
    assert [text for text in strings if re.search(r".--[a-z]{3}", text)] == []
