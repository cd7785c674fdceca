from dataclasses import replace

import pytest

from tests.breach.test_overlaps import PASSAGE, essays
from textad.breach.analysis import BreachSettings
from textad.breach.verdict import decide
from textad.evaluation.truths import read_with_truths
from textad.progress import silent
from textad.reading import Upload
from textad.runs import document_runs
from textad.runs.execution import run_here
from textad.runs.marks import change_marks, read_marks
from textad.runs.store import NOTES, Workspace
from textad.views.class_table import class_table
from textad.views.overlaps import pair_html

SETTINGS = BreachSettings(encoder="corpus")


def handed_in(texts):
    return read_with_truths([Upload(name, text.encode()) for name, text in texts.items()])


def made(given, settings=SETTINGS, follows=""):
    request = replace(document_runs.documents_request(given, settings), follows=follows)
    return document_runs.open_document_run(Workspace.of().run(run_here(Workspace.of(), request, silent)))


@pytest.fixture
def first():
    texts = {f"{name}.txt": text for name, text in essays(3, e1=PASSAGE, e2=PASSAGE).items()}
    return made(handed_in(texts | {"late.md": "\0\1\2" * 9, "photo.jpg": "x"}))


def test_every_file_has_a_row_and_empty_cells_sort_last(first):
    def table(*order):
        return class_table(first, list(map(decide, first.analyses)), {2: "fine"}, {}, *order)

    assert table()["Document"].tolist() == ["e0.txt", "e1.txt", "e2.txt", "late.md", "photo.jpg"]
    assert table()["Words shared"][:3].tolist() == [0, 60, 60] and "passed over" in table()["Answer"][4]
    assert table("Words shared").index.tolist() == [1, 2, 0, 3, 4]
    assert table("Words shared", True).index.tolist() == [0, 1, 2, 3, 4]
    assert table("Mark").index[0] == table("Mark", True).index[0] == 2


def test_a_late_essay_keeps_the_marks_and_is_the_only_one_read(first, monkeypatch):
    change_marks(first.run, lambda now: {1: "follow up"})
    change_marks(first.run, lambda now: {1: "Ask about it"}, NOTES)
    read, analyse = [], document_runs.analyse_class
    monkeypatch.setattr(
        document_runs,
        "analyse_class",
        lambda some, *rest: read.extend(one.name for one in some) or analyse(some, *rest),
    )
    late = handed_in({"late.md": f"It opens so. {PASSAGE}", "e0.txt": "A second go."})
    second = made(first.given.with_late(late), follows=first.run.id)
    assert read == ["late.md", "e0 (2).txt"] and list(second.unread) == ["photo.jpg"]
    assert (read_marks(second.run), read_marks(second.run, NOTES)) == ({1: "follow up"}, {1: "Ask about it"})
    assert [pair.documents for pair in second.overlaps.pairs] == [(1, 2), (1, 3), (2, 3)]


def test_a_mark_taken_off_under_one_lens_stays_off_under_another(first):
    change_marks(first.run, lambda now: {0: "fine"})
    other = made(first.given, replace(SETTINGS, lens="outliers"), first.run.id)
    change_marks(other.run, lambda now: {0: ""})
    assert read_marks(made(first.given, follows=other.run.id).run) == {0: ""}


def test_side_by_side_text_stays_text(first):
    (pair,) = first.overlaps.pairs
    html = pair_html(pair, ["<i>a", "b"], [f"{side.text} <img src=x>" for side in first.sides(pair)])
    assert "<img" not in html and "<i>" not in html and html.count(PASSAGE[:-1]) == 2
