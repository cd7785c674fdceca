"""Files as other programs export them, each with its right reading in expected.json."""

import json

import pytest

from tests.reading.makers import EXPORTS
from textad import BreachDetector
from textad.reading import iter_corpus, read_corpus, read_document
from textad.text.paragraphs import paragraph_spans
from textad.text.sentences import sentence_spans

EXPECTED = json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))


def named(kind):
    return [name for name, expected in EXPECTED.items() if expected["kind"] == kind]


def check_contents(text, expected):
    assert [piece for piece in expected.get("contains", ()) if piece not in text] == []
    assert [piece for piece in expected.get("lacks", ()) if piece in text] == []


@pytest.mark.parametrize("name", named("corpus"))
def test_corpus(name):
    texts, expected = read_corpus(EXPORTS / name).texts, EXPECTED[name]
    assert texts == expected.get("texts", texts)
    assert len(texts) == expected.get("rows", len(texts))
    check_contents("\n".join(texts), expected)
    assert [text for chunk in iter_corpus(EXPORTS / name, rows=5) for text in chunk.texts] == texts


@pytest.mark.parametrize("name", named("document"))
def test_document(name):
    text, expected = read_document(EXPORTS / name).text, EXPECTED[name]
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    assert sentences == expected.get("sentences", sentences)
    assert len(sentences) == expected.get("sentence_count", len(sentences)) > 0
    if "paragraphs" in expected:
        assert len(paragraph_spans(text)) == expected["paragraphs"]
    check_contents(text, expected)


@pytest.mark.parametrize("name", ["indented_quotation.docx", "indented_quotation.pdf"])
def test_an_indented_block_is_the_only_quotation(name):
    document = read_document(EXPORTS / name)
    ((start, end),) = document.quotations
    assert document.text[start:].startswith("In the earlier phase")
    assert document.text[end:].startswith("\n\nIn time one came to")
    assert list(BreachDetector().fit(document).borders_) == EXPECTED[name]["borders"]
