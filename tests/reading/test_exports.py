"""Files as other programs export them, each with its right reading in expected.json."""

import json

import pytest

from tests.reading.makers import EXPORTS
from textad import BreachDetector
from textad.reading import iter_corpus, read_corpus, read_document
from textad.text.paragraphs import paragraph_spans
from textad.text.sentences import sentence_spans

REPORTED = EXPORTS.parent / "reported"
EXPECTED, EXPECTED_REPORTED = (
    json.loads((folder / "expected.json").read_text(encoding="utf-8")) for folder in (EXPORTS, REPORTED)
)


def named(kind):
    return [
        pytest.param(folder / name, expected, id=name)
        for folder, entries in ((EXPORTS, EXPECTED), (REPORTED, EXPECTED_REPORTED))
        for name, expected in entries.items()
        if expected["kind"] == kind
    ]


def check_contents(text, expected):
    assert [piece for piece in expected.get("contains", ()) if piece not in text] == []
    assert [piece for piece in expected.get("lacks", ()) if piece in text] == []


@pytest.mark.parametrize(("path", "expected"), named("corpus"))
def test_corpus(path, expected):
    texts = read_corpus(path).texts
    assert texts == expected.get("texts", texts)
    assert len(texts) == expected.get("rows", len(texts))
    check_contents("\n".join(texts), expected)
    assert [text for chunk in iter_corpus(path, rows=5) for text in chunk.texts] == texts


@pytest.mark.parametrize(("path", "expected"), named("document"))
def test_document(path, expected):
    text = read_document(path).text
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


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [name for name, expected in EXPECTED_REPORTED.items() if "finding" in expected]
)
def test_the_dates_are_read_and_the_late_subject_is_found(name, textad, tmp_path):
    expected, findings = EXPECTED_REPORTED[name], tmp_path / "findings.json"
    outputs = ["--out", tmp_path / "a.csv", "--findings", findings]
    assert textad("score", REPORTED / name, *outputs, *expected["options"])[0] == 0
    found = [
        set(one["rows"])
        for one in json.loads(findings.read_text())
        if one["kind"] == expected["finding"]["kind"]
    ]
    assert any(rows >= set(expected["finding"]["rows"]) for rows in found)
