from dataclasses import replace

import pytest

from tests.breach.test_overlaps import PASSAGE, essays
from tests.breach.test_present_day import MIXED
from tests.stores import upgraded
from textad.breach.analysis import BreachSettings
from textad.breach.verdict import decide
from textad.evaluation.truths import read_with_truths
from textad.progress import silent
from textad.reading import Upload
from textad.store import document_runs
from textad.store.class_review import marks_of, notes_of, set_mark, set_note
from textad.store.execution import run_here
from textad.store.workspace import Workspace
from textad.views.class_table import class_table
from textad.views.overlaps import pair_html

SETTINGS = BreachSettings(encoder="corpus")


def handed_in(texts):
    return read_with_truths([Upload(name, text.encode()) for name, text in texts.items()])


def made(given, settings=SETTINGS, data_set=""):
    request = document_runs.documents_request(given, settings, data_set)
    return document_runs.open_document_run(Workspace.of().run(run_here(Workspace.of(), request, silent)))


@pytest.fixture
def first():
    texts = {f"{name}.txt": text for name, text in essays(3, e1=PASSAGE, e2=PASSAGE).items()}
    return made(handed_in(texts | {"late.md": "\0\1\2" * 9, "photo.jpg": "x"}))


def test_every_file_has_a_row_and_empty_cells_sort_last(first):
    set_mark(first, 2, "fine")

    def table(*order):
        return class_table(first, list(map(decide, first.analyses)), *order)

    assert table()["Document"].tolist() == ["e0.txt", "e1.txt", "e2.txt", "late.md", "photo.jpg"]
    assert table()["Words shared"][:3].tolist() == [0, 60, 60] and "passed over" in table()["Answer"][4]
    assert table("Words shared").index.tolist() == [1, 2, 0, 3, 4]
    assert table("Words shared", True).index.tolist() == [0, 1, 2, 3, 4]
    assert table("Mark").index[0] == table("Mark", True).index[0] == 2


def test_a_late_essay_keeps_the_marks_and_is_the_only_one_read(first, monkeypatch):
    set_mark(first, 1, "follow up")
    set_note(first, 1, "Ask about it")
    read, analyse = [], document_runs.analyse_class
    monkeypatch.setattr(
        document_runs,
        "analyse_class",
        lambda some, *rest: read.extend(one.name for one in some) or analyse(some, *rest),
    )
    late = handed_in({"late.md": f"It opens so. {PASSAGE}", "e0.txt": "A second go."})
    second = made(first.given.with_late(late), data_set=first.run.data_set.id)
    assert read == ["late.md", "e0 (2).txt"] and list(second.unread) == ["photo.jpg"]
    assert (marks_of(second), notes_of(second)) == ({1: "follow up"}, {1: "Ask about it"})
    assert [pair.documents for pair in second.overlaps.pairs] == [(1, 2), (1, 3), (2, 3)]


def test_a_mark_or_note_has_one_value_under_every_lens(first):
    set_mark(first, 0, "fine")
    set_note(first, 0, "At first")
    other = made(first.given, replace(SETTINGS, lens="outliers"))
    set_mark(other, 0, None)
    set_note(other, 0, "On second thoughts")
    set_mark(first, 1, "follow up")
    for result in (first, other, made(first.given)):
        assert (marks_of(result), notes_of(result)) == ({1: "follow up"}, {0: "On second thoughts"})


def test_a_folder_uploaded_again_with_one_more_essay_is_the_same_class(first):
    set_mark(first, 1, "follow up")
    texts = {document.name: document.text for document in first.given.documents}
    again = made(handed_in({"a late one.txt": "It came on Monday."} | texts))
    assert again.run.data_set == first.run.data_set and marks_of(again) == {2: "follow up"}
    assert made(handed_in({"e1.txt": texts["e1.txt"]})).run.data_set != first.run.data_set


def test_side_by_side_text_stays_text(first):
    (pair,) = first.overlaps.pairs
    html = pair_html(pair, ["<i>a", "b"], [f"{side.text} <img src=x>" for side in first.sides(pair)])
    assert "<img" not in html and "<i>" not in html and html.count(PASSAGE[:-1]) == 2


def test_a_note_on_an_unreadable_file_passes_to_the_file_that_mends_it(first):
    set_note(first, 3, "Asked for it again")
    assert class_table(first, list(map(decide, first.analyses)))["Note"].tolist()[3:] == [
        "Asked for it again",
        "",
    ]
    second = made(
        first.given.with_late(handed_in({"late.md": "Here it is."})), data_set=first.run.data_set.id
    )
    assert (second.names[3:], notes_of(second)) == (["late.md", "photo.jpg"], {3: "Asked for it again"})
    set_note(second, 3, "")
    assert notes_of(second) == {}


def test_exported_scores_are_rounded():
    result = made(handed_in({"a.txt": "\n\n".join(MIXED)}))
    verdict = decide(*result.analyses)
    (score,) = class_table(result, [verdict])["Highest score"]
    assert score == round(verdict.statistic.max(), 2) != verdict.statistic.max()


def test_only_the_style_lens_counts_its_marks_in_the_headline(first):
    assert first.run.manifest()["summary"].startswith("Changes found in")
    other = made(first.given, replace(SETTINGS, lens="any"))
    assert other.run.manifest()["summary"] == "3 documents read for style or subject; shared passages in 2"


def test_a_released_run_keeps_its_pair_and_learns_who_has_its_widely_shared_passage():
    (run,) = upgraded("classes/format_2").runs()
    result = document_runs.open_document_run(run)
    assert [(pair.documents, pair.words) for pair in result.overlaps.pairs] == [((6, 7), 36)]
    (passage,) = result.overlaps.widespread
    assert [held.document for held in passage.holders] == list(range(6)) and passage.words == 35
    assert result.given.documents[5].text[slice(*passage.holders[5].spans[0])] == passage.text
