"""What a person says of themes and tags is part of the review."""

import numpy as np
import pytest

from textad import CorpusDetector
from textad.anomaly.review.view import CorpusView
from textad.errors import InputError
from textad.store import tag_review
from textad.store.corpus_review import merge_themes, rename_theme, reviewed, split_theme
from textad.store.corpus_runs import detector_bytes, open_corpus_run


def themes_of(result, **view):
    return reviewed(result, CorpusView(**view)).themes.themes


def rows_named(result, name):
    return set(np.flatnonzero(reviewed(result).table()["anomaly_context"] == name))


def saved(result, folder):
    (folder / "saved.textad").write_bytes(detector_bytes(result.run))
    return CorpusDetector.load(folder / "saved.textad")


def test_names_and_merges_outlast_a_refit_and_go_into_a_detector(finished, sample, tmp_path):
    result = open_corpus_run(finished())
    first, second, *_ = themes_of(result)
    rename_theme(result, first, " Our <b>own</b>  name ")
    merge_themes(result, second, themes_of(result)[0])
    rows, name = {*first.rows, *second.rows}, "Our <b>own</b> name"
    assert rows_named(result, name) == rows <= rows_named(open_corpus_run(finished(seed=1)), name)
    typical = [sample.texts[theme.rows[0]] for theme in (first, second)]
    assert saved(result, tmp_path).explain(typical)["anomaly_context"].tolist() == [name, name]


def test_a_split_can_be_undone(finished):
    result = open_corpus_run(finished())
    before, log = themes_of(result), result.run.data_set.review
    split_theme(result, before[0], [theme.name for theme in before])
    parts = [theme for theme in themes_of(result) if theme.name not in [one.name for one in before]]
    assert len(parts) == 2 and {*parts[0].rows, *parts[1].rows} == set(before[0].rows)
    log.set_undone(log.actions(1)[0].id)
    assert [theme.name for theme in themes_of(result)] == [theme.name for theme in before]


def test_fewer_or_more_themes_hold_the_same_rows(finished):
    result = open_corpus_run(finished())
    found = themes_of(result)
    for count in (1, 2, len(found) + 3):
        themes = themes_of(result, theme_count=count)
        assert len({theme.name for theme in themes}) == count
        assert sorted(np.concatenate([one.rows for one in themes])) == sorted(
            np.concatenate([one.rows for one in found])
        )


def test_a_tag_tells_marks_from_guesses_in_every_run_and_in_a_detector(finished, sample, tmp_path):
    result = open_corpus_run(finished())
    log = result.run.data_set.review
    number = tag_review.add_tags(log, {"Log-in": "password"})
    for _ in range(25):
        tag = reviewed(result).tags[number]
        (row,) = result.search(tag).next()
        tag_review.answer(log, tag, row, [row], "password" in sample.texts[row].lower())
    tag = reviewed(result).tags[number]
    guessed = next(row for row in range(310) if row not in tag.marks)
    tag_review.set_guesses(log, tag, [guessed])

    values = reviewed(open_corpus_run(finished(seed=1))).table()["tag_Log-in"]
    assert values[list(tag.marks)].tolist() == ["yes" if mark else "no" for mark in tag.marks.values()]
    assert values[guessed] == "guessed yes" and (values == "guessed no").sum() == 310 - 26
    new = saved(result, tmp_path).explain(["I forgot my password, please reset it", "Where is my parcel?"])
    assert new["tag_Log-in"].tolist() == ["guessed yes", "guessed no"]
    log.set_undone(log.actions(1)[0].id)
    assert set(reviewed(result).table()["tag_Log-in"]) == {"yes", "no", ""}


def test_a_removed_tag_comes_back_with_its_marks_and_a_new_one_has_none(finished):
    result = open_corpus_run(finished())
    log = result.run.data_set.review
    tag_review.add_tags(log, {"First": ""})
    tag_review.answer(log, reviewed(result).tags[1], 4, [4], True)
    tag_review.remove_tag(log, reviewed(result).tags[1])
    removal = log.actions(1)[0].id
    tag_review.add_tags(log, {"Second": ""})
    log.set_undone(removal)
    assert {tag.name: tag.marks for tag in reviewed(result).tags[1:]} == {"First": {4: True}, "Second": {}}


def test_a_codebook_as_people_paste_it():
    pasted = "1. Refunds: wants money back\n\n- Log-in – can't sign in\r\nRude\tinsults us\nSpam\n"
    assert tag_review.parse_codebook(pasted) == {
        "Refunds": "wants money back",
        "Log-in": "can't sign in",
        "Rude": "insults us",
        "Spam": "Spam",
    }
    with pytest.raises(InputError, match="empty"):
        tag_review.parse_codebook(" \n")
