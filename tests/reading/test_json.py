import json

import pandas as pd
import pytest

from tests.reading.makers import TEXTS, read
from textad.errors import InputError
from textad.reading import Upload, iter_corpus

RECORDS = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]
LINES = "\n".join(map(json.dumps, RECORDS))
SHAPES = {
    "records": RECORDS,
    "strings": TEXTS,
    "wrapped": {"status": "ok", "tags": ["a"], "result": {"count": 3, "items": RECORDS}},
    "lists by column": {"id": [0, 1, 2], "text": TEXTS},
    "texts by id": dict(zip("abc", TEXTS, strict=True)),
    "records by id": dict(zip("abc", RECORDS, strict=True)),
    "rows under a header": [["id", "text"], *enumerate(TEXTS)],
    "nested": [{"id": 1, "review": {"stars": 5, "by": "Ann Lee", "body": text}} for text in TEXTS],
    "conversations": [[{"from": "human", "value": text}] for text in TEXTS],
    **{
        f"pandas {orient}": json.loads(pd.DataFrame(RECORDS).to_json(orient=orient))
        for orient in ("columns", "index", "split", "table", "values")
    },
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_texts(shape, indent):
    assert read("a.json", json.dumps(SHAPES[shape], indent=indent)).texts == TEXTS


@pytest.mark.parametrize("name", ["a.json", "a.JSONL", "a.txt", "a.csv", "a"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", "\r"),
        json.dumps(RECORDS),
        "".join(json.dumps(r, indent=1) for r in RECORDS),
    ],
    ids=["lines", "CR", "list", "indented objects"],
)
def test_the_content_counts_more_than_the_extension(name, content):
    assert read(name, content).texts == TEXTS


def test_one_record_is_one_row():
    record = {"text": TEXTS[0], "tags": ["a", "b"]}
    assert read("a.json", json.dumps(record)).table.to_dict("records") == [record]


def test_several_lists_are_offered_as_sheets():
    content = json.dumps({"test": RECORDS[:1], "train": RECORDS})
    corpus = read("a.json", content)
    assert (corpus.texts, corpus.detected.sheet, corpus.detected.sheets) == (
        TEXTS,
        "train",
        ("test", "train"),
    )
    assert read("a.json", content, sheet="test").texts == TEXTS[:1]


def test_content_parts_are_joined_without_images_or_tool_calls():
    parts = [{"type": "text", "text": "What is this?"}, {"type": "image_url", "image_url": {"url": "a b"}}]
    messages = [
        {"role": "user", "content": parts},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "c1", "function": {"name": "look up"}}]},
        {"role": "model", "parts": [{"text": "A cat."}]},
    ]
    assert read("a.jsonl", json.dumps({"messages": messages})).texts == ["What is this?\nA cat."]


def test_a_nested_field_can_be_chosen_by_its_path():
    content = "\n".join(json.dumps({"review": {"title": f"Title {n}", "body": "Same"}}) for n in range(2001))
    corpus = read("a.jsonl", content + '\n{"other": 1}', text_column="review.title")
    assert (corpus.text_columns, corpus.texts[-2:]) == (("review.title",), ["Title 2000", ""])


def test_values_keep_their_types():
    corpus = read("a.jsonl", '{"id": 12345678901234567890123, "n": 1, "text": "Half \\ud83d"}\n{"id": "007"}')
    assert corpus.table.to_numpy().tolist() == [
        [12345678901234567890123, 1, "Half \ud83d"],
        ["007", None, None],
    ]
    assert corpus.texts == ["Half \ufffd", ""]


def test_a_key_may_first_appear_in_a_late_chunk():
    upload = Upload("a.jsonl", ('{"text": "Some words"}\n' * 2500 + '{"text": "Last", "late": 1}').encode())
    chunks = list(iter_corpus(upload, rows=1000))
    assert [len(chunk.texts) for chunk in chunks] == [1000, 1000, 501]
    assert chunks[-1].table["late"].tolist()[-2:] == [None, 1]


@pytest.mark.parametrize(("name", "content"), [("a.jsonl", LINES[:-5]), ("a.json", '[\n"a",\n"b" "c"\n]')])
def test_damage_names_the_line(name, content):
    with pytest.raises(InputError, match="line 3, is not valid JSON"):
        read(name, content)


def piece(text, **more):
    return {"type": "text", "text": text, **more}


def paragraph(*pieces):
    return {"type": "paragraph", "content": list(pieces)}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (["Un", {"type": "bold", "text": "believ"}, "able"], "Unbelievable"),
        ([{"type": "bold", "text": "Stop"}, {"type": "plain", "text": "!"}], "Stop!"),
        (
            [
                paragraph(
                    piece("请"),
                    piece("注意", marks=[{"type": "strong"}]),
                    {"type": "hardBreak"},
                    piece("Two "),
                ),
                {"type": "rule"},
                paragraph({"type": "mention", "attrs": {"id": "5b", "text": "@Ann"}}, piece(", look")),
                {"type": "mediaSingle", "content": [{"type": "media", "attrs": {"id": "a b"}}]},
            ],
            "请注意\nTwo \n@Ann, look",
        ),
        (
            [
                {
                    "type": "p",
                    "children": [
                        {"text": "See "},
                        {"type": "a", "children": [{"text": "this"}]},
                        {"text": "."},
                    ],
                }
            ],
            "See this.",
        ),
        (
            [{"nodeType": "text", "value": "One "}, {"nodeType": "text", "value": "two", "marks": []}],
            "One two",
        ),
        ([piece("A question"), piece("Another")], "A question\nAnother"),
        ([{"id": 1, "text": "A comment "}, {"id": 2, "text": "Another"}], "A comment \nAnother"),
        ([{"role": "user", "text": "Hello "}, {"role": "model", "text": "Yes"}], "Hello \nYes"),
        (["One ", "two"], "One \ntwo"),
    ],
)
def test_marked_up_pieces_are_one_text_and_other_lists_are_lines(value, text):
    assert read("a.json", json.dumps([{"id": 1, "text": value}])).texts == [text]


def test_only_a_file_that_is_mostly_stored_byte_by_byte_is_repaired():
    texts = ["Le café 😊", r"C:\u00c3\u00a9"]
    garbled = [text.encode().decode("latin-1") for text in texts]
    corpus = read("a.json", json.dumps(garbled))
    assert (corpus.texts, [note.kind for note in corpus.notes]) == (texts, ["json_bytes_repaired"])
    assert read("a.json", json.dumps(garbled), encoding="utf-8").texts == garbled
    assert read("a.json", json.dumps(garbled, ensure_ascii=False)).texts == texts
    for right in ("Un été", "It’s"):
        assert read("a.json", json.dumps([*garbled, right])).texts == [*garbled, right]
