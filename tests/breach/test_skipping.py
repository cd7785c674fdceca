import pytest

from textad.breach.skipping import skip_reasons
from textad.reading import Document
from textad.text.sentences import sentence_spans


def reasons(text, **marked):
    return list(skip_reasons(Document("essay", text, **marked), sentence_spans(text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2. Methods\n\nWe counted them.", ["heading", ""]),
        ('She wrote back. "It is late. Go home now."', ["", "quotation", "quotation"]),
        ("‘It isn’t late, and we aren’t going home,’ he said.", ["quotation"]),
        ('The so-called "plan" was never written down by anyone.', [""]),
        ("The boys' bikes and the girls' bikes aren't here.", [""]),
        ("> Quoted from a letter.\n\nOur reply.", ["quotation", ""]),
        ("The end.\n\nReferences\n\nLee, Lakes, 2019. Leeds.", ["", *["reference"] * 3]),
        ("Sources\n\nThe river has three.", ["heading", ""]),
    ],
)
def test_what_is_left_out(text, expected):
    assert reasons(text) == expected


def test_prose_after_the_reference_list_is_compared():
    found = reasons("Bibliography\n\nLee, Lakes, 2019.\n\nAppendix\n\n" + "We counted the fish twice. " * 20)
    assert found == ["reference", "reference", "heading", *[""] * 20]


def test_the_file_formats_own_marks_count():
    assert reasons("Why trees?\n\nThey cool us.", headings=((0, 10),), quotations=((12, 25),)) == [
        "heading",
        "quotation",
    ]
