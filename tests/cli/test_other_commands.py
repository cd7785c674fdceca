import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from textad import BreachDetector, read_document
from textad.app_files import ASSETS

ESSAY = ASSETS / "sample_document.txt"
INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"


@pytest.fixture
def essays(tmp_path):
    folder = tmp_path / "essays"
    folder.mkdir()
    shutil.copy(ESSAY, folder / "one.txt")
    borders = BreachDetector(encoder="corpus").fit(read_document(ESSAY)).borders_
    (folder / "one.truth").write_text(json.dumps({"borders": borders}))
    return folder


def test_breaches_writes_what_the_api_gives_and_passes_over_the_rest(textad, essays, tmp_path):
    for name in ("paged.pdf", "no_text.pdf", "markup.csv"):
        shutil.copy(INPUTS / name, essays)
    for name in ("empty.txt", "empty.md"):
        (essays / name).write_text("")
    code, output = textad("breaches", essays, "--out", tmp_path / "out")
    assert code == 0 and "OCR" in output and "paged.pdf: Too short to tell" in output
    written = {path.name: json.loads(path.read_text()) for path in (tmp_path / "out").iterdir()}
    assert set(written) == {"one.truth", "paged.truth", "empty.txt.truth", "empty.md.truth"}
    assert written["one.truth"]["borders"] == BreachDetector().fit(read_document(ESSAY)).borders_ != []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([INPUTS / "no_text.pdf"], "OCR"),
        ([ESSAY, "--lens", "x"], "style"),
        ([ESSAY, "--threshold", "nan"], "finite"),
    ],
)
def test_breaches_refuses_bad_input(textad, tmp_path, arguments, message):
    code, output = textad("breaches", *arguments, "--out", tmp_path)
    assert code == 2 and message in output


def test_a_trained_skip_thought_model_is_an_encoder(textad, essays, tmp_path):
    model, out = tmp_path / "own.skipthoughts", tmp_path / "curves.csv"
    assert textad("skip-thoughts", "train", essays, "--out", model, "--epochs", 2)[0] == 0
    code, output = textad(
        "evaluate", "documents", essays, "--lens", "outliers", "--encoder", f"{model}:bi", "--out", out
    )
    assert code == 0 and "own.skipthoughts:bi" in output and "baseline: no borders" in output
    assert pd.read_csv(out)["WinF"].nunique() > 3


def test_evaluating_documents_finds_the_threshold_that_gives_the_truth(textad, essays, tmp_path):
    textad(
        "evaluate",
        "documents",
        essays,
        "--lens",
        "style",
        "--encoder",
        "corpus",
        "--out",
        tmp_path / "out.csv",
    )
    table = pd.read_csv(tmp_path / "out.csv")
    assert table["WinF"].max() == 1 and table.loc[table["WinF"].idxmax(), "WindowDiff"] == 0


def test_evaluating_a_labelled_table(textad, sample, tmp_path):
    cues = {
        "delivery": "parcel|deliver|courier",
        "money": "refund|charge|invoice|pay",
        "login": "password|log|account",
    }
    texts = pd.Series(sample.texts)
    parts = [
        pd.DataFrame({"text": texts[texts.str.contains(cue)], "kind": kind}) for kind, cue in cues.items()
    ]
    pd.concat(parts).to_csv(tmp_path / "labelled.csv", index=False)
    arguments = ["evaluate", "corpus", tmp_path / "labelled.csv", "--label-column", "kind"]
    methods = [part for method in ("auto", "cvdd-2", "svm-tfidf") for part in ("--method", method)]
    code, output = textad(*arguments, *methods, "--top-words", "--out", tmp_path / "out.csv")
    assert code == 0 and "c*" in output and "Chosen with the test labels" in output and "parcel" in output
    table = pd.read_csv(tmp_path / "out.csv")
    assert len(table) == 9 and table["AUROC"].min() > 75
    assert "Choose from: delivery" in textad(*arguments, "--normal", "cats")[1]


def test_evaluating_the_papers_data_shows_the_papers_figures(textad, shared_data):
    vectors = shared_data / "vectors_300d.txt.gz"
    arguments = ["--folder", shared_data, "--encoder", vectors, "--normal", "trade", "--method", "cvdd-3"]
    code, output = textad("evaluate", "corpus", "reuters", *arguments)
    ours, glove = (line.split() for line in output.splitlines()[1:3])
    assert code == 0 and float(ours[-2]) > 90 and glove[-3:] == ["GloVe", "98.3", "97.9"]
