import numpy as np
import pandas as pd
import pytest

from textad import CorpusDetector, TextadError
from textad.anomaly.search.estimate import Draw, remaining


@pytest.fixture(scope="module")
def detector(sample):
    return CorpusDetector(epochs=1).fit(sample)


@pytest.fixture(scope="module")
def sought(sample):
    return np.array(["password" in text.lower() for text in sample.texts])


def read(search, sought, count):
    for _ in range(count):
        search.mark({row: bool(sought[row]) for row in search.next()})
    return sought[list(search.marks)].sum() / sought.sum()


def test_a_description_finds_texts_in_other_words(detector, sought):
    search = detector.search("forgot the secret word for signing in")
    assert read(search, sought, 2 * sought.sum()) >= 0.9
    assert not set(search.next(50)) & set(search.marks)


def test_one_marked_text_is_enough_to_start_from(detector, sought):
    search = detector.search()
    assert search.next() == [int(detector.scores_.argmax())]
    search.mark({int(sought.argmax()): True})
    assert read(search, sought, 2 * sought.sum()) >= 0.8


def test_words_alone_serve_the_corpus_encoder(sample, sought):
    search = CorpusDetector(encoder="corpus", epochs=1).fit(sample).search("Password")
    (row,) = search.next()
    assert "password" in [sample.texts[row][start:end].lower() for start, end in search.telling_spans(row)]
    assert read(search, sought, 2 * sought.sum()) >= 0.9


def test_a_mark_can_be_taken_off(detector):
    search = detector.search("refund")
    before = search.next(10)
    search.mark({before[0]: False})
    assert search.next(10) != before
    search.mark({before[0]: None})
    assert search.next(10) == before


def test_noes_alone_guess_nothing_and_a_far_description_says_so(detector):
    search = detector.search("恐龙化石")
    assert search.prior.matches_nothing and not detector.search("a refund").prior.matches_nothing
    search.mark(dict.fromkeys(search.next(12), False))
    assert len(search.next(5)) == 5 and not search.matches().any()


def test_nothing_is_claimed_without_a_sample_and_the_interval_holds_the_rest(detector, sought):
    search = detector.search("password")
    read(search, sought, 3)
    with pytest.raises(TextadError, match="sample"):
        search.remaining()
    search.mark({row: bool(sought[row]) for row in search.sample(100)})
    low, high = search.remaining()
    assert low <= (sought & search.unmarked).sum() <= high < 40


@pytest.mark.parametrize("matches", [0, 7, 60, 500])
def test_the_interval_holds_the_truth_95_times_in_100(matches):
    random, truth, held = np.random.default_rng(0), np.arange(1_000) < matches, 0
    for _ in range(200):
        rows = random.permutation(1_000)[:100].tolist()
        low, high = remaining(Draw(tuple(rows), ()), {row: truth[row] for row in rows}, np.ones(1_000, bool))
        held += low <= matches - truth[rows].sum() <= high
    assert held >= 186


@pytest.mark.parametrize("marks", [{-1: True}, {10**6: True}, {"3": True}, {3: "yes"}])
def test_a_bad_mark_is_refused_and_changes_nothing(detector, marks):
    search = detector.search()
    with pytest.raises(TextadError):
        search.mark({0: True} | marks)
    assert not search.marks


def test_a_saved_detector_tags_a_new_batch(sample, sought, textad, tmp_path):
    detector = CorpusDetector(epochs=1).fit(sample)
    read(detector.search("a forgotten password", name="Log-in"), sought, 2 * sought.sum())
    detector.save(tmp_path / "tags.textad")
    batch = ["I forgot my password and need to reset it.", "My parcel has not arrived yet.", "?"]
    expected = ["guessed yes", "guessed no", ""]
    assert CorpusDetector.load(tmp_path / "tags.textad").explain(batch)["tag_Log-in"].tolist() == expected
    pd.DataFrame({"text": batch}).to_csv(tmp_path / "new.csv", index=False)
    options = ("--model", tmp_path / "tags.textad", "--out", tmp_path / "out.csv", "--text-column", "text")
    assert textad("score", tmp_path / "new.csv", *options)[0] == 0
    assert pd.read_csv(tmp_path / "out.csv", keep_default_na=False)["tag_Log-in"].tolist() == expected
