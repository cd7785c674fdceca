import gzip
import json
import subprocess
import sys

import pytest

from tests.reading.makers import INPUTS, read
from textad.errors import InputError
from textad.reading import iter_corpus, read_corpus, read_document

EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
CORPORA = [name for name, expected in EXPECTED.items() if "texts" in expected]
DOCUMENTS = [name for name, expected in EXPECTED.items() if "sentences" in expected]


@pytest.mark.parametrize("name", CORPORA)
def test_corpus_reads_as_expected_whole_gzipped_and_in_chunks(name):
    texts = EXPECTED[name]["texts"]
    assert read_corpus(INPUTS / name).texts == texts
    assert read(f"{name.upper()}.GZ", gzip.compress((INPUTS / name).read_bytes())).texts == texts
    assert [text for chunk in iter_corpus(INPUTS / name, rows=2) for text in chunk.texts] == texts


@pytest.mark.parametrize("name", CORPORA)
def test_what_was_detected_can_be_given_back(name):
    corpus = read_corpus(INPUTS / name)
    options = {key: getattr(corpus.detected, key) for key in ("encoding", "separator", "header", "split")}
    again = read_corpus(INPUTS / name, text_column=corpus.text_columns, **options)
    assert (again.texts, again.detected) == (corpus.texts, corpus.detected)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_document_reads_as_expected(name):
    assert " ".join(read_document(INPUTS / name).text.split()) == " ".join(EXPECTED[name]["sentences"])


def test_ids_keep_their_zeros():
    assert read_corpus(INPUTS / "literal_na.csv").table["id"].tolist()[:2] == ["001", "002"]


def test_chat_keeps_the_nested_field():
    assert read_corpus(INPUTS / "chat.jsonl").table["messages"][1][1] == {
        "role": "assistant",
        "content": "The Nile.",
    }


def test_copies_are_all_kept():
    assert read_corpus(INPUTS / "identical.txt").texts == ["Nothing to add"] * 40


def test_a_scan_asks_for_ocr():
    with pytest.raises(InputError, match=r"no text layer.*OCR"):
        read_document(INPUTS / "no_text.pdf")


def test_importing_loads_no_format_library():
    names = "pandas pyarrow pypdfium2 python_calamine xlsxwriter markdown_it chardet lxml selectolax striprtf"
    heavy = {*names.split(), "babel", "pygments", "pylatexenc", "webvtt"}
    code = f"import sys, textad.reading, textad.export; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
