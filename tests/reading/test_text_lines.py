import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.makers import TEXTS, in_words, read, seeded

PARAGRAPH = textwrap.fill("The river rose through the night and took the bridge. " * 3, 60).strip()


@pytest.mark.parametrize(
    "lines",
    [
        ["Yes, it works", "No, it broke", "Well, it is late"],
        ["\tAn indented line", "\tAnother one", "\tA third"],
        [
            "2024-03-01 10:00:00,123 started up",
            "2024-03-01 10:00:01,456 shut down",
            "2024-03-01 10:00:02,7 ok",
        ],
        ['"Quoted" words', "[1] a reference", "{braces} too"],
        ["[1] a reference", "[2] another"],
    ],
)
def test_lines_are_not_mistaken_for_a_table(lines):
    assert read("a.txt", "\n".join(lines)).texts == lines


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_may_be_named_txt(separator):
    assert read("a.txt", f"id{separator}text\n1{separator}One thing\n").texts == ["One thing"]


def test_wrapped_paragraphs_are_detected():
    content = f"{PARAGRAPH}\n\n{PARAGRAPH}\n"
    assert read("a.txt", content).texts == [PARAGRAPH] * 2
    assert read("a.txt", content, split="line").texts == PARAGRAPH.split("\n") * 2
    assert read("a.txt", content, split="file").texts == [content]


def test_a_stray_blank_line_does_not_make_paragraphs():
    corpus = read("a.txt", "\n".join([*TEXTS, "", *TEXTS]))
    assert (corpus.texts, in_words(corpus)) == (TEXTS * 2, ("Left out as blank: line 4.",))


def test_one_document_is_split_into_paragraphs():
    assert read("a.md", "# Title\n\nOne *thing*\nwrapped.\n").texts == ["Title", "One thing wrapped."]


@seeded
@given(
    lines=st.lists(st.text('ab é漢👍,"\t\x85\u2028', min_size=1).filter(str.strip), min_size=1, max_size=6),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_written_lines_read_back(lines, end):
    assert read("a.txt", end.join(lines), split="line").texts == lines
