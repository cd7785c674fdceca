"""What a class shares besides plain pairs. The fixtures' texts are model-written."""

import json
import random
from itertools import combinations
from pathlib import Path

import pytest

from tests.breach.test_overlaps import PASSAGE, TASK, essays, names, prose, reworded
from textad import find_overlaps
from textad.breach.analysis import plain_document
from textad.breach.overlaps.pairs import overlaps
from textad.breach.overlaps.students import students_of

CLASSES = Path(__file__).parents[1] / "fixtures" / "classes"
EXPECTED = json.loads((CLASSES / "expected.json").read_text(encoding="utf-8"))
SIX = [f"e{number}" for number in (1, 2, 4, 7, 8, 11)]
pytestmark = pytest.mark.filterwarnings("ignore:A passage of", "ignore:Each folder")


def compared(texts):
    return overlaps([plain_document(text, name) for name, text in texts.items()])


@pytest.mark.parametrize("name", EXPECTED)
def test_the_pairs_of_a_reported_class(name):
    assert sorted(pair["documents"] for pair in find_overlaps(CLASSES / name)) == EXPECTED[name]["pairs"]


def test_a_widely_shared_passage_comes_once_with_everyone_who_has_it_also_beside_the_task():
    texts = {name: f"{TASK} {PASSAGE * (name in SIX)} {text}" for name, text in essays(15).items()}
    texts["e4"] = texts["e4"].upper()
    found = compared(texts)
    assert not found.pairs
    assert [(one.text.lower(), len(one.holders)) for one in found.widespread] == [
        (PASSAGE[:-1], 6),
        (TASK[:-1], 15),
    ]
    with pytest.warns(UserWarning, match="is in 6 of 15 documents: e1, e2, e4, e7, e8 and e11"):
        assert find_overlaps(texts, task={"sheet": TASK}) == []
    (record,) = find_overlaps(texts, task={"sheet": TASK}, everything=True)
    assert (record["kind"], record["documents"]) == ("widely shared", SIX)
    assert {
        texts[name][slice(*span)].lower() for name, span in zip(SIX, *record["passages"], strict=True)
    } == {PASSAGE[:-1]}
    assert find_overlaps(texts, task={"sheet": TASK, "too": PASSAGE}, everything=True) == []


def test_the_command_names_them_and_no_report_says_that_none_was_found(textad, tmp_path):
    (folder := tmp_path / "class").mkdir()
    for name, text in essays(12, **dict.fromkeys(SIX, PASSAGE)).items():
        (folder / f"{name}.txt").write_text(text)
    out = ["--overlaps", tmp_path / "all.json", "--all-overlaps", "--out", tmp_path / "out", "--report"]
    code, said = textad("breaches", folder, *out, "--encoder", "corpus")
    assert code == 0 and "is in 6 of 12 documents: e1.txt, e11.txt" in said
    assert json.loads((tmp_path / "all.json").read_text()) == find_overlaps(folder, everything=True)
    report = (tmp_path / "out" / "e7.report.html").read_text(encoding="utf-8")
    assert "60 words of a passage that 6 documents have" in report and "None was found" not in report


@pytest.mark.parametrize(
    "change", [lambda text, name: text, lambda text, name: f"{name} {reworded(text, 20)}"]
)
@pytest.mark.parametrize("count", [7, 14])
def test_essays_that_are_nearly_the_same_are_always_pairs(change, count):
    copies = {f"c{number}": change(prose("one", 200), f"c{number}") for number in range(count)}
    texts = {name: f"{TASK} {text}" for name, text in (copies | essays(8)).items()}
    assert set(names(find_overlaps(texts))) == set(combinations(copies, 2))


def test_of_very_many_near_copies_each_is_in_a_pair():
    pairs = find_overlaps({str(number): f"Candidate {number}. {PASSAGE}" for number in range(60)})
    assert len(pairs) == 59 and len({name for pair in names(pairs) for name in pair}) == 60


def test_a_long_task_does_not_make_short_answers_pairs():
    assert (
        find_overlaps({str(number): f"{prose('task', 150)} {prose(number, 60)}" for number in range(9)}) == []
    )


@pytest.mark.parametrize(
    "letters", ["กขคงจชดตทนบปพมยรลวสหอา", "あいうえおかきくけこさしすせそ山川日本語学校"]
)
@pytest.mark.parametrize("inserted", [1, 2, 3])
def test_an_edit_of_any_length_in_a_script_without_spaces(letters, inserted):
    def text(seed, length):
        return "".join(random.Random(seed).choices(letters, k=length))

    passage = text(0, 180)
    edited = text(1, inserted).join(["", passage[:60], passage[60:120], passage[120:]])
    (pair,) = find_overlaps({"a": passage + text(2, 500), "b": edited + text(3, 500), "c": text(4, 700)})
    (((start, end), _),) = pair["passages"]
    assert pair["documents"] == ["a", "b"] and end - start > 160


def test_a_copy_that_is_merely_indented_is_found_but_a_block_that_both_set_off_is_not():
    def indented(name, lead_in=""):
        return f"{prose(name)}{lead_in}\n\n\t{PASSAGE}\n\n{prose(name + 'end')}\n\n{prose(name + 'more')}"

    assert names(find_overlaps(essays(2, e0=PASSAGE) | {"e1": indented("e1")})) == [("e0", "e1")]
    assert find_overlaps(essays(2, e0=PASSAGE) | {"e1": indented("e1", " She writes:")}) == []
    assert find_overlaps({"e0": indented("e0"), "e1": indented("e1")}) == []


def test_a_draft_and_its_final_are_no_pair_and_count_as_one_student():
    texts = {
        f"class/{name}/{version}.txt": f"{text} {prose(name + version)}"
        for name, text in essays(4, e0=PASSAGE, e1=PASSAGE, e2=PASSAGE).items()
        for version in ("draft", "final")
    }
    found = compared(texts)
    assert (len(found.pairs), len(found.own), found.widespread) == (12, 4, ())
    with pytest.warns(UserWarning, match="Each folder was taken for one student. That leaves out 4 pairs"):
        assert all(one.split("/")[1] != other.split("/")[1] for one, other in names(find_overlaps(texts)))
    assert [pair["kind"] for pair in find_overlaps(texts, everything=True)][12:] == ["same student"] * 4


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        ("ann/1 ann/2 ben/1 late", 3),
        ("ann/drafts/1 ann/2 ben/1 cy/1", 3),
        ("a/ann/1 a/ann/2 a/ben/1 a/cy/1 b/di/1 b/di/2 b/ed/1 b/flo/1", 6),
        ("A_1_assignsubmission_file_/1 A_1_assignsubmission_onlinetext_/1 B_2_assignsubmission_file_/1", 2),
        ("class/ann class/ben", 2),
        ("a/ann a/ben a/cy b/di b/ed b/flo", 6),
        ("ann ben cy di ed late/flo late/gus resits/hal", 8),
    ],
)
def test_only_a_class_with_a_folder_each_is_read_so(paths, students):
    assert len(set(students_of(paths.split()))) == students
