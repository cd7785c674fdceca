import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textad.text.paragraphs import paragraph_spans
from textad.text.sentences import LONGEST_SENTENCE, sentence_spans

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
PIECES = [
    *'aZé9 .?!"”()。؟।\n\t\u2028\xa0\x1c',
    "\r\n",
    "\n\n",
    "e\u0301",
    "👩‍👩‍👧",
    "Dr. ",
    "word ",
    "订单",
    "1. ",
]


def sentences(text):
    return [" ".join(text[start:end].split()) for start, end in sentence_spans(text)]


def paragraphs(text):
    return [" ".join(text[start:end].split()) for start, end in paragraph_spans(text)]


@pytest.mark.parametrize("name", ["academic.txt", "hard_wrapped.txt"])
def test_awkward_files(name):
    expected = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))[name]["sentences"]
    assert sentences((INPUTS / name).read_bytes().decode()) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["订单没有送到。", "我很生气！", "怎么办？"],
        ["ऑर्डर नहीं पहुँचा।", "मैं नाराज़ हूँ।"],
        ["أين الطلب؟", "لم يصل."],
        ["She said “Stop.”", "He did."],
        ["J. R. Firth moved to the U.S.", "The rest stayed."],
        ["He said no.", "See No. 5 for why."],
        ["it broke.", "nobody came."],
        ["Well . . . perhaps.", "So did I.", "Fine 👍."],
    ],
)
def test_sentence_ends(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_blank_line_ends_a_sentence():
    assert sentences("A title\n\nand then text") == ["A title", "and then text"]


def test_single_line_breaks_divide_unwrapped_paragraphs():
    long = "This line goes on and on. " * 10
    assert paragraphs(f"Title\n{long}\n{long}") == ["Title", long.strip(), long.strip()]


def test_a_wrap_before_a_capital_is_not_a_break():
    text = "The committee met twice in the town of\nLeeds and agreed on nothing, as was usual\nthen."
    assert len(sentences(text)) == 1


def test_list_items_are_paragraphs():
    assert paragraphs("Bring:\n- bread\n- milk") == ["Bring:", "- bread", "- milk"]


@pytest.mark.parametrize("unit", ["word ", "订", "e\u0301"])
def test_text_without_sentence_marks_is_cut(unit):
    text = unit * 3000
    spans = sentence_spans(text)
    assert max(end - start for start, end in spans) <= LONGEST_SENTENCE
    assert all(text[start] == unit[0] for start, _ in spans)


@pytest.mark.parametrize("split", [sentence_spans, paragraph_spans])
@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(text=st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text())
def test_spans_are_ordered_trimmed_and_lose_only_white_space(split, text):
    position = 0
    for start, end in split(text):
        assert position <= start < end <= len(text)
        assert not text[position:start].strip()
        assert text[start:end] == text[start:end].strip()
        position = end
    assert not text[position:].strip()
