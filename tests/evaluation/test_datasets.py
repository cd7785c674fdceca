"""The texts are model-written; only the layouts are the real ones."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.test_downloads import serving
from textad.errors import InputError, LimitError, ModelUnavailableError
from textad.evaluation.dataset_layouts import LAYOUTS
from textad.evaluation.datasets import DATASETS, from_corpus, load_dataset
from textad.reading import read_corpus

POST = "From: ann\nSubject: hello\n\nBob wrote:\n> a quoted line\n{}\n--\nAnn's signature"
FILES = {
    "newsgroups": {
        "20news-bydate-test/comp.os.ms-windows.misc/7": POST.format("It crashed."),
        "20news-bydate-test/talk.politics.misc/8": POST.format("Vote."),
        "20news-bydate-test/talk.religion.misc/9": POST.format("Pray."),
        "20news-bydate-train/alt.atheism/1": POST.format("Doubt."),
        "20news-bydate-train/misc.forsale/2": POST.format("Sofa for sale."),
        "20news-bydate-train/rec.autos/3": POST.format("My coupé."),
        "20news-bydate-train/sci.med/4": POST.format("Rest."),
        "20news-bydate-train/sci.med/.DS_Store": "",
    },
    "reuters": {
        "reuters/cats.txt": "test/1 ship\ntest/2 ship crude\ntraining/3 cocoa\ntraining/4 money-fx\n",
        "reuters/README": "Not a story.",
        "reuters/test/1": "PORT SHUT",
        "reuters/test/2": "TANKER LATE",
        "reuters/training/3": "BEANS DEAR",
        "reuters/training/4": "YEN FALLS",
    },
    "imdb": {
        "aclImdb/test/neg/0_2.txt": "Dull.<br />Very.",
        "aclImdb/train/pos/0_9.txt": "Superb.",
        "aclImdb/train/unsup/0_0.txt": "Unlabelled.",
        "aclImdb/train/urls_pos.txt": "Not a review.",
    },
}
EXPECTED = {
    "newsgroups": [
        ("It crashed.", "comp", True),
        ("Vote.", "pol", True),
        ("Pray.", "rel", True),
        ("Doubt.", "rel", False),
        ("Sofa for sale.", "misc", False),
        ("My coupé.", "rec", False),
        ("Rest.", "sci", False),
    ],
    "reuters": [("PORT SHUT", "ship", True), ("YEN FALLS", "money-fx", False)],
    "imdb": [("Dull.\nVery.", "neg", True), ("Superb.", "pos", False)],
}


@pytest.fixture(autouse=True)
def fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTAD_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "datasets"


def unpacked(name, tmp_path):
    for path, text in FILES[name].items():
        file = tmp_path / "unpacked" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode("latin-1"))
    return tmp_path / "unpacked"


def archived(name, tmp_path):
    archive = tmp_path / "archived" / LAYOUTS[name].archive
    stem = archive.with_name(archive.name.partition(".")[0])
    shutil.make_archive(stem, "zip" if archive.suffix == ".zip" else "gztar", unpacked(name, tmp_path))
    return archive


def rows(corpus):
    return list(zip(corpus.texts, corpus.labels, corpus.is_test.tolist(), strict=True))


@pytest.mark.parametrize("name", DATASETS)
def test_archive_and_unpacked_folder_give_the_papers_classes(tmp_path, name):
    archive, folder = archived(name, tmp_path), tmp_path / "unpacked"
    for source in (
        archive.parent,
        archive,
        folder,
        folder if name == "newsgroups" else next(folder.iterdir()),
    ):
        corpus = load_dataset(name, source)
        assert rows(corpus) == EXPECTED[name]
        assert corpus.paper == name
    assert list(archive.parent.iterdir()) == [archive]


@pytest.mark.parametrize("name", DATASETS)
def test_fetched_once_by_name(tmp_path, monkeypatch, name):
    with serving(archived(name, tmp_path).read_bytes()) as (address, asked):
        monkeypatch.setitem(LAYOUTS, name, replace(LAYOUTS[name], url=address))
        assert rows(load_dataset(name)) == rows(load_dataset(name)) == EXPECTED[name]
    assert len(asked) == 1


def test_a_damaged_download_is_not_kept(fetched, monkeypatch):
    with serving(b"junk") as (address, _):
        monkeypatch.setitem(LAYOUTS, "reuters", replace(LAYOUTS["reuters"], url=address))
        with pytest.raises(ModelUnavailableError, match="by hand"):
            load_dataset("reuters")
    assert not (fetched / "reuters.zip").exists()


def test_parquet_keeps_its_split_and_its_empty_texts(tmp_path):
    table = {"text": ["a", None], "label": ["earn", "acq"], "split": ["train", "test"]}
    pd.DataFrame(table).to_parquet(tmp_path / "reuters.parquet")
    corpus = load_dataset("reuters", tmp_path)
    assert rows(corpus) == [("a", "earn", False), ("", "acq", True)]
    assert corpus.paper == "reuters"


def test_movie_reviews_stand_in_for_imdb_but_not_as_the_papers(tmp_path):
    table = {"text": list("abcdefghij"), "label": ["pos", "neg"] * 5}
    pd.DataFrame(table).to_parquet(tmp_path / "movie_reviews.parquet")
    corpus = load_dataset("imdb", tmp_path)
    assert corpus.paper is None
    assert corpus.is_test.sum() == 4
    assert rows(corpus) == rows(load_dataset("imdb", tmp_path))


def test_wrong_names_and_folders_are_explained(tmp_path):
    with pytest.raises(InputError, match="newsgroups, reuters, imdb"):
        load_dataset("yelp", tmp_path)
    with pytest.raises(InputError, match="no folder"):
        load_dataset("imdb", tmp_path / "missing")
    with pytest.raises(InputError, match=r"aclImdb_v1\.tar\.gz.*movie_reviews\.parquet"):
        load_dataset("imdb", tmp_path)
    pd.DataFrame({"text": ["a"]}).to_parquet(tmp_path / "newsgroups.parquet")
    with pytest.raises(InputError, match="text, label, split"):
        load_dataset("newsgroups", tmp_path)
    (unpacked("reuters", tmp_path) / "reuters/test/1").unlink()
    with pytest.raises(InputError, match="lacks the file 'test/1'"):
        load_dataset("reuters", tmp_path / "unpacked")


@pytest.mark.parametrize("name", ["reuters", "imdb"])
def test_a_cut_archive(tmp_path, name):
    archive = archived(name, tmp_path)
    archive.write_bytes(archive.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        load_dataset(name, archive.parent)


def test_an_archive_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTAD_MAX_UNPACKED_MB", "1")
    monkeypatch.setitem(FILES["imdb"], "aclImdb/test/neg/1_1.txt", "a" * 2_000_000)
    with pytest.raises(LimitError):
        load_dataset("imdb", archived("imdb", tmp_path))


@pytest.fixture
def upload(tmp_path):
    def upload(label, **columns):
        texts = [f"This is text number {row}" for row in range(len(label))]
        pd.DataFrame({"text": texts, "label": label, **columns}).to_parquet(tmp_path / "upload.parquet")
        return read_corpus(tmp_path / "upload.parquet").with_text_columns("text")

    return upload


def test_an_upload_is_split_by_class_and_by_seed(upload):
    corpus = upload(["a"] * 50 + ["b"] * 10 + ["c"])
    is_test = from_corpus(corpus, "label").is_test
    assert [part.sum() for part in np.split(is_test, [50, 60])] == [20, 4, 1]
    assert (from_corpus(corpus, "label").is_test == is_test).all()
    assert (from_corpus(corpus, "label", seed=1).is_test != is_test).any()


def test_a_split_column_is_followed_and_unlabelled_rows_are_left_out(upload):
    corpus = upload([0, 1, None, 0, 1], part=["Train", " test", "test", "test", "validation"])
    labelled = from_corpus(corpus, "label", "part")
    assert [text[-1] for text in labelled.texts] == ["0", "1", "3"]
    assert labelled.labels == ["0", "1", "0"]
    assert labelled.is_test.tolist() == [False, True, True]
    assert labelled.paper is None


@pytest.mark.parametrize(
    ("labels", "columns", "message"),
    [
        (list("aabb"), ["kind"], "no column.*kind.*label"),
        (list("aabb"), ["label", "fold"], "no column.*fold"),
        (list("aaaa"), ["label"], "only one class"),
        ([""] * 4, ["label"], "no labels"),
        (list("aabb"), ["text"], "too many classes"),
        (list(range(101)) * 2, ["label"], "too many classes: 101"),
        (list("aabb"), ["label", "label"], "Row 1 .* 'a', not train or test"),
        (list("aabb"), ["label", "part"], "both train and test"),
    ],
)
def test_unusable_columns_are_explained(upload, labels, columns, message):
    with pytest.raises(InputError, match=message):
        from_corpus(upload(labels, part="train"), *columns)


def test_a_class_is_the_same_in_any_letter_case(upload):
    corpus = upload(["Billing", "billing", "Billing ", "Login", "login", "Login"])
    assert from_corpus(corpus, "label").labels == ["Billing"] * 3 + ["Login"] * 3
