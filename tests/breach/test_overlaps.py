import json
import random
import string

import docx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.overlaps import class_set
from textad import TextadError, find_overlaps
from textad.breach.analysis import plain_document
from textad.breach.overlaps.pairs import overlaps


def prose(seed, words=120):
    """Made-up words, so that nothing is shared by chance."""
    rng = random.Random(seed)
    return " ".join("".join(rng.choices(string.ascii_lowercase, k=6)) for _ in range(words)) + "."


PASSAGE, TASK = prose("passage", 60), prose("task", 45)


def essays(count, **insertions):
    names = [f"e{number}" for number in range(count)]
    return {name: f"{prose(name)} {insertions.get(name, '')} {prose(name + 'end')}" for name in names}


def names(pairs):
    return [tuple(pair["documents"]) for pair in pairs]


def reworded(text, every):
    return " ".join("changed" if at % every == 3 else word for at, word in enumerate(text.split()))


DISGUISES = {
    "verbatim": (str, 60),
    "every tenth word": (lambda text: reworded(text, 10), 54),
    "every fifth word": (lambda text: reworded(text, 5), 45),
    "words put in": (
        lambda text: " ".join(
            f"very {word}" if at % 9 == 8 else word for at, word in enumerate(text.split())
        ),
        60,
    ),
    "Cyrillic letters": (lambda text: text.translate(str.maketrans("aeopcxi", "аеорсхі")), 60),
    "invisible characters": (lambda text: text.replace("a", "a\u200b").replace("e", "\u00ade\u2060"), 60),
    "capitals and line ends": (lambda text: text.upper().replace(" ", "\n"), 60),
}


@pytest.mark.parametrize(("disguise", "words"), DISGUISES.values(), ids=DISGUISES)
def test_a_passage_is_found_with_its_offsets_in_both(disguise, words):
    texts = essays(6, e1=PASSAGE, e4=disguise(PASSAGE))
    (pair,) = find_overlaps(texts)
    assert pair["documents"] == ["e1", "e4"] and words <= pair["words"] <= 60
    ((here, there),) = pair["passages"]
    assert texts["e1"][slice(*here)] in PASSAGE and texts["e4"][slice(*there)] in disguise(PASSAGE)
    assert here[1] - here[0] > 0.9 * len(PASSAGE) and there[1] - there[0] > 0.9 * len(disguise(PASSAGE))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.text("\u200b\u00ad😀é \n", max_size=30), st.integers(30, 60))
def test_offsets_count_characters_whatever_comes_before(before, words):
    passage = " ".join(PASSAGE.split()[:words]).rstrip(".")
    texts = {"a": f"{before} one {passage} two", "b": f"three {passage} four"}
    ((here, there),) = find_overlaps(texts)[0]["passages"]
    assert texts["a"][slice(*here)] == texts["b"][slice(*there)] == passage


def test_the_task_is_left_out_and_said_but_a_ring_of_five_is_found():
    ring = dict.fromkeys(["e0", "e2", "e3", "e5", "e7"], PASSAGE)
    found = overlaps([plain_document(f"{TASK} {text}") for text in essays(9, **ring).values()])
    assert len(found.pairs) == 10 and {pair.words for pair in found.pairs} == {60}
    assert [(one.text, len(one.holders)) for one in found.widespread] == [(TASK[:-1], 9)]


@pytest.mark.parametrize(
    "marked",
    [f"“{PASSAGE}”", f'"{PASSAGE}"', f"\n\n> {PASSAGE}\n\n", f"\n\nReferences\n\n{PASSAGE} 2019.\n\n"],
)
def test_quotations_and_references_are_left_out(marked):
    assert find_overlaps(essays(3, e0=marked, e1=marked)) == []


def test_a_task_sheet_is_ignored_and_a_source_is_compared_with_every_essay():
    texts = essays(8, e0=TASK, e1=reworded(TASK, 10), **{f"e{number}": PASSAGE for number in range(2, 8)})
    with pytest.warns(UserWarning, match="6 of 8 documents"):
        assert names(find_overlaps(texts)) == [("e0", "e1")]
    pairs = find_overlaps(texts, task={"sheet": TASK}, sources={"book": f"{prose('book')} {PASSAGE}"})
    assert names(pairs) == [(f"e{number}", "book") for number in range(2, 8)]
    assert {pair["kind"] for pair in pairs} == {"source"}


def test_pairs_come_by_words_and_copies_are_named(tmp_path):
    texts = essays(
        4,
        e0=PASSAGE,
        e1=PASSAGE,
        e2=f"{prose(1, 40)} {prose(3)} {prose(2, 40)}",
        e3=f"{prose(2, 40)} {prose(4)} {prose(1, 40)}",
    )
    for name, text in (texts | {"twice": texts["e0"]}).items():
        (tmp_path / f"{name}.txt").write_text(text)
    word_file = docx.Document()
    word_file.add_paragraph(f"   {texts['e3']}".replace(" ", "  "))
    word_file.save(tmp_path / "word.docx")
    (tmp_path / "broken.pdf").write_text("%PDF-1.4")
    with pytest.warns(UserWarning, match="broken.pdf"):
        pairs = find_overlaps(tmp_path)
    assert [(*pair["documents"], pair["kind"], pair["words"], len(pair["passages"])) for pair in pairs] == [
        ("e3.txt", "word.docx", "same text", 440, 1),
        ("e0.txt", "twice.txt", "same file", 300, 1),
        ("e2.txt", "e3.txt", "passages", 80, 2),
        ("e2.txt", "word.docx", "passages", 80, 2),
        ("e0.txt", "e1.txt", "passages", 60, 1),
        ("e1.txt", "twice.txt", "passages", 60, 1),
    ]


def test_one_essay_empty_ones_and_sixty_alike():
    assert find_overlaps({"a": PASSAGE}) == find_overlaps({"a": "", "b": "", "c": "Two words"}) == []
    assert find_overlaps({"a": "", "b": " "}) == []
    pairs = find_overlaps({str(number): PASSAGE for number in range(60)})
    assert names(pairs) == [("0", str(number)) for number in range(1, 60)]


def test_texts_in_place_of_paths_are_refused():
    with pytest.raises(TextadError, match="dict of name to text"):
        find_overlaps([prose(1, 300), prose(2, 300)])


def test_the_command_gives_the_same_pairs_and_reports_them(textad, tmp_path):
    folder, out = tmp_path / "class", tmp_path / "pairs.json"
    folder.mkdir()
    for name, text in essays(
        3, e0=f"{TASK} {prose(5)} {PASSAGE}", e1=f"<b>{PASSAGE} {prose(6)} {TASK}"
    ).items():
        (folder / f"{name}.txt").write_text(text)
    (tmp_path / "task.txt").write_text(TASK)
    options = ["breaches", folder, "--overlaps", out, "--task", tmp_path / "task.txt"]
    code, said = textad(*options)
    assert code == 0 and "e0.txt and e1.txt: 60 words in 1 passage" in said
    assert json.loads(out.read_text()) == find_overlaps(folder, task=tmp_path / "task.txt")
    assert textad(*options, "--out", tmp_path / "out", "--report", "--encoder", "corpus")[0] == 0
    reports = [
        (tmp_path / "out" / f"e{number}.report.html").read_text(encoding="utf-8") for number in range(3)
    ]
    assert (
        "With <bdi>e1.txt" in reports[0]
        and "With <bdi>e0.txt" in reports[1]
        and "None was found" in reports[2]
    )
    for wrong in (
        ["--overlaps", folder / "e0.txt"],
        [],
        ["--out", tmp_path, "--task", tmp_path / "task.txt"],
    ):
        assert textad("breaches", folder, *wrong)[0] == 2


def test_planted_pairs_lead_in_a_class_of_real_essays(shared_data):
    texts, planted = class_set(
        pd.read_parquet(shared_data / "school_essays.parquet"), seed=0, one_subject=False
    )
    assert {(pair.first, pair.second) for pair in overlaps(list(map(plain_document, texts))).pairs} == planted
