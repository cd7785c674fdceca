import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.stores import as_from_a_saved_detector
from textad import CorpusDetector, read_corpus
from textad.anomaly.encoding import budget
from textad.batch import streaming

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
ADDED = ["anomaly_score", "anomaly_flag", "anomaly_context", "anomaly_reason"]


@pytest.fixture(scope="module")
def saved(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("detector") / "sample.textad"
    CorpusDetector(encoder="corpus").fit(sample).save(path)
    return path


def test_the_command_the_api_and_a_saved_detector_agree(textad, sample, sample_path, tmp_path):
    first, cached, streamed, model = (
        tmp_path / name for name in ("a.parquet", "b.parquet", "c.parquet", "m")
    )
    assert textad("score", sample_path, "--out", first, "--save-model", model, "--seed", 2)[0] == 0
    assert textad("score", sample_path, "--out", cached, "--seed", 2, "--cache")[0] == 0
    assert textad("score", sample_path, "--out", streamed, "--model", model)[0] == 0
    table = pd.read_parquet(first)
    assert list(table.columns) == ["ticket", "channel", "message", *ADDED] and table["ticket"][0] == "0001"
    assert np.array_equal(table["anomaly_score"], CorpusDetector(seed=2).fit(sample).scores_)
    assert table.equals(pd.read_parquet(cached))
    assert as_from_a_saved_detector(table).equals(pd.read_parquet(streamed))


@pytest.mark.parametrize("name", [name for name, reading in EXPECTED.items() if "texts" in reading])
def test_awkward_files_keep_every_row(textad, saved, tmp_path, name):
    code, output = textad("score", INPUTS / name, "--model", saved, "--out", tmp_path / "out.jsonl")
    assert code == 0, output
    back = read_corpus(tmp_path / "out.jsonl", text_column=read_corpus(INPUTS / name).text_columns)
    assert back.texts == EXPECTED[name]["texts"]
    assert [score is not None for score in back.table["anomaly_score"]] == [bool(text) for text in back.texts]


def test_a_reference_of_another_format(textad, sample, tmp_path):
    (tmp_path / "normal.txt").write_text("\n".join(sample.texts), encoding="utf-8")
    (tmp_path / "new.csv").write_text("id,body\n1,Where is my parcel today?\n2,Saturn has wide icy rings\n")
    arguments = ["--reference", tmp_path / "normal.txt", "--text-column", "body", "--false-alarm-rate", 0.1]
    assert textad("score", tmp_path / "new.csv", "--out", tmp_path / "out.csv", *arguments)[0] == 0
    assert pd.read_csv(tmp_path / "out.csv")["anomaly_flag"].tolist() == [False, True]


def test_a_new_batch_says_how_the_themes_moved(textad, saved, sample, tmp_path):
    themes = CorpusDetector.load(saved).explain(sample)["anomaly_context"]
    one_theme = [text for text, theme in zip(sample.texts, themes, strict=True) if theme == themes[0]]
    pd.DataFrame({"text": one_theme}).to_csv(tmp_path / "new.csv")
    output = textad("score", tmp_path / "new.csv", "--model", saved, "--out", tmp_path / "out.csv")[1]
    before, after, names = zip(*re.findall(r"(\d+)% to +(\d+)%  (.*)", output), strict=True)
    assert sorted(after) == ["0"] * (len(after) - 1) + ["100"] and names[after.index("100")] in themes[0]
    assert sum(map(int, before)) == pytest.approx(100, abs=3)


def test_scoring_an_export_again_keeps_the_old_columns(textad, saved, sample_path, tmp_path):
    textad("score", sample_path, "--model", saved, "--out", tmp_path / "one.csv")
    textad(
        "score",
        tmp_path / "one.csv",
        "--model",
        saved,
        "--out",
        tmp_path / "two.csv",
        "--text-column",
        "message",
    )
    table = pd.read_csv(tmp_path / "two.csv")
    assert table["anomaly_score"].equals(table["anomaly_score_input"])


def test_chunks_do_not_change_the_scores(textad, saved, sample, tmp_path):
    rows = streaming.CHUNK_ROWS + 300
    pd.DataFrame({"text": (sample.texts * 30)[:rows]}).to_csv(tmp_path / "many.csv.gz", index=False)
    assert (
        textad("score", tmp_path / "many.csv.gz", "--model", saved, "--out", tmp_path / "out.parquet")[0] == 0
    )
    expected = np.tile(CorpusDetector.load(saved).decision_function(sample), 30)[:rows]
    np.testing.assert_allclose(
        pd.read_parquet(tmp_path / "out.parquet")["anomaly_score"], expected, atol=1e-4
    )


def test_a_detector_finds_its_word_vectors_from_elsewhere(textad, sample, sample_path, tmp_path, monkeypatch):
    random, vocabulary = (
        np.random.default_rng(0),
        {word.lower() for text in sample.texts for word in text.split()},
    )
    lines = [
        f"{word} {' '.join(map(str, random.normal(size=8)))}"
        for word in sorted(filter(str.isalpha, vocabulary))
    ]
    monkeypatch.chdir(tmp_path)
    Path("vectors.txt").write_text("\n".join(lines), encoding="utf-8")
    _, output = textad(
        "score", sample_path, "--encoder", "vectors.txt", "--out", "a.csv", "--save-model", "m"
    )
    assert "The word vectors cover" in output
    monkeypatch.chdir(tmp_path.parent)
    again = ["score", sample_path, "--model", tmp_path / "m", "--out", tmp_path / "b.csv"]
    assert textad(*again)[0] == 0
    moved = (tmp_path / "vectors.txt").rename(tmp_path / "moved.txt")
    assert textad(*again)[0] == 2 and textad(*again, "--encoder", moved)[0] == 0
    assert as_from_a_saved_detector(pd.read_csv(tmp_path / "a.csv")).equals(pd.read_csv(tmp_path / "b.csv"))


def test_the_command_says_when_a_student_read_for_the_model(textad, sample_path, tmp_path, monkeypatch):
    command = ("score", sample_path, "--out", tmp_path / "out.csv", "--epochs", 1)
    assert "student" not in textad(*command)[1].replace(str(tmp_path), "")
    monkeypatch.setattr(budget, "SAMPLE_CHARACTERS", 8_000)
    monkeypatch.setattr(budget, "MORE_READ_AGAIN", 10)
    assert "student" in textad(*command)[1].replace(str(tmp_path), "")


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("", [], "is empty"),
        ("a,b\n1,2\n3,4\n", [], "column"),
        ("text\nOne cat sat\nTwo dogs ran\nThree mice hid\n", [], "at least 5"),
        ("Nothing to add\n" * 40, [], "duplicates"),
        ("text\nOne cat sat\n", ["--text-column", "body"], "body"),
        ("text\nOne cat sat\n", ["--model", "missing.textad"], "no file"),
        ("text\nOne cat sat\n", ["--model", "a", "--reference", "b"], "not both"),
        ("text\nOne cat sat\n", ["--out", "out.pdf"], ".csv"),
        ("text\nOne cat sat\n", ["--out", "in.csv"], "another name"),
        ("text\nOne cat sat\n", ["--out", "in.csv/out.csv"], "is a file"),
        ("text\nOne cat sat\n", ["--scheduler", "tcp://127.0.0.1:1"], "needs --model"),
    ],
)
def test_bad_input_exits_2_with_a_remedy(textad, tmp_path, monkeypatch, content, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(content)
    code, output = textad("score", "in.csv", "--out", "out.csv", *arguments)
    assert code == 2 and message in output
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]
