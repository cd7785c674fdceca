import copy
import json
import pickle
import re
import shutil
from collections import Counter
from zlib import crc32

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.base import clone

from tests.stores import FIXTURES
from textad import CorpusDetector, TextadError, read_corpus
from textad.anomaly import fitting, training
from textad.encoders.base import DEFAULT_ENCODER
from textad.encoders.transformer.hub import model_folder
from textad.text import content_words

NEW = ["My parcel still hasn't been delivered.", "Jupiter has dozens of moons."]


class Hashing:
    """A caller's own model, which counts what it is given."""

    def __init__(self, salt=0):
        self.salt, self.seen = salt, Counter()

    def encode(self, texts):
        self.seen.update(texts)
        columns = [[crc32(f"{word}{self.salt}".encode()) % 61 for word in text.split()] for text in texts]
        return np.array([np.bincount(row, minlength=61) for row in columns])


@pytest.fixture(scope="module")
def texts(sample):
    return sample.texts[:60]


@pytest.fixture(scope="module")
def fitted(texts):
    return CorpusDetector(known_normal=True, false_alarm_rate=0.2, epochs=1).fit(texts)


@pytest.fixture
def saved(fitted, tmp_path):
    fitted.save(tmp_path / "saved.textad")
    return tmp_path / "saved.textad"


def test_no_text_is_encoded_twice_also_past_the_samples(texts, monkeypatch):
    monkeypatch.setattr(training, "TRAINING_SIZE", 20)
    monkeypatch.setattr(fitting, "REFERENCE_SIZE", 40)
    encoder = Hashing()
    CorpusDetector(encoder=encoder, epochs=1).fit(texts)
    assert {encoder.seen[text] for text in texts if " " in text} == {1}


@pytest.mark.parametrize("name", ["emails_shared_disclaimer.csv", "templated_logs.csv"])
@pytest.mark.parametrize("encoder", ["auto", "corpus"])
def test_a_saved_detector_holds_no_passage_and_scores_as_before(name, encoder, tmp_path):
    texts = read_corpus(FIXTURES / "inputs" / "exports" / name).texts
    detector = CorpusDetector(encoder=encoder, epochs=1).fit(texts)
    detector.save(tmp_path / "saved")

    def runs_of_four(text):
        found = re.findall("[a-z]+", text.lower())
        return {tuple(found[at : at + 4]) for at in range(len(found) - 3)}

    held = runs_of_four((tmp_path / "saved").read_bytes().decode("latin-1"))
    assert not held & set().union(*map(runs_of_four, texts))
    loaded = CorpusDetector.load(tmp_path / "saved")
    assert loaded.decision_function(texts) == pytest.approx(detector.scores_, abs=1e-4)
    shared = [
        [one["title"] for one in found if one["key"].startswith("block")]
        for found in (loaded.find(texts), detector.findings_)
    ]
    assert shared[0] == shared[1] and len(shared[0]) == ("disclaimer" in name)


def test_a_fitted_detector_can_be_copied_and_pickled(fitted):
    for other in (copy.deepcopy(fitted), pickle.loads(pickle.dumps(fitted))):
        pd.testing.assert_frame_equal(other.explain(NEW), fitted.explain(NEW))
    assert clone(fitted).get_params() == fitted.get_params()


def test_join_keeps_a_filtered_tables_index(fitted, texts):
    table = pd.DataFrame({"text": texts}, index=range(500, 380, -2))
    joined = fitted.join(table)
    assert joined.index.equals(table.index) and joined.loc[498, "anomaly_score"] == fitted.scores_[1]
    with pytest.raises(TextadError, match="has 1 row, but 60"):
        fitted.join(table[:1])


def test_the_false_alarm_rate_is_saved(fitted, saved, texts, textad, tmp_path):
    loaded = CorpusDetector.load(saved)
    assert (loaded.false_alarm_rate, loaded.threshold_) == (0.2, fitted.threshold_)
    assert CorpusDetector.load(saved, false_alarm_rate=0.01).threshold_ > fitted.threshold_
    source, out = tmp_path / "in.csv", tmp_path / "out.csv"
    pd.DataFrame({"text": texts}).to_csv(source)
    options = ["--reference", source, "--encoder", "corpus", "--epochs", 1, "--false-alarm-rate", 0.3]
    assert textad("score", source, "--out", out, "--save-model", saved, *options)[0] == 0
    assert CorpusDetector.load(saved).false_alarm_rate == 0.3


def test_overwritten_bytes_are_noticed(saved, textad, sample_path, tmp_path):
    data = bytearray(saved.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 4096] = bytes(4096)
    saved.write_bytes(data)
    code, output = textad("score", sample_path, "--model", saved, "--out", tmp_path / "out.csv")
    assert code == 2 and "checksum" in output


def test_a_moved_model_works_and_another_as_wide_is_refused(fitted, saved, textad, sample_path, tmp_path):
    moved = shutil.copytree(model_folder(DEFAULT_ENCODER), tmp_path / "moved")
    scores = CorpusDetector.load(saved, encoder=moved).decision_function(NEW)
    assert scores.tolist() == fitted.decision_function(NEW).tolist()
    (moved / "model.safetensors").chmod(0o600)
    with (moved / "model.safetensors").open("r+b") as weights:
        weights.seek(-4096, 2)
        weights.write(bytes(4096))
    code, output = textad(
        "score", sample_path, "--model", saved, "--encoder", moved, "--out", tmp_path / "o.csv"
    )
    assert code == 2 and "not the encoder that this detector was fitted with" in output


def test_an_encoder_object_must_be_given_again(texts, tmp_path):
    detector, path = CorpusDetector(encoder=Hashing(), epochs=1).fit(texts), tmp_path / "saved"
    detector.save(path)
    for other in (CorpusDetector.load(path, encoder=Hashing()), copy.deepcopy(detector)):
        assert other.decision_function(NEW).tolist() == detector.decision_function(NEW).tolist()
    with pytest.raises(TextadError, match="Give that object again"):
        CorpusDetector.load(path)
    with pytest.raises(TextadError, match="not the encoder"):
        CorpusDetector.load(path, encoder=Hashing(salt=1))


def test_the_stored_stop_list_is_used(fitted, saved, monkeypatch):
    monkeypatch.setattr(content_words, "stop_words", lambda language: frozenset({"parcel", "moons"}))
    loaded, own = (one.explain(NEW)["anomaly_reason"] for one in (CorpusDetector.load(saved), fitted))
    assert own[1].startswith(f"{loaded[1]} Nearest normal text")
    assert (
        CorpusDetector.load(saved).decision_function(NEW).tolist() == fitted.decision_function(NEW).tolist()
    )


@pytest.mark.parametrize(("name", "least"), [("skimmed", 0.85), ("log", 0.95)])
def test_a_detector_of_format_2_ranks_nearly_as_it_did(name, least, tmp_path):
    recorded = json.loads((FIXTURES / "format_2" / "detectors.json").read_text(encoding="utf-8"))[name]
    old = CorpusDetector.load(FIXTURES / "format_2" / f"{name}.textad")
    old.save(tmp_path / "again")
    results = old.explain(recorded["texts"])
    assert spearmanr(results["anomaly_score"], recorded["scores"]).statistic > least
    assert (
        abs(results["anomaly_flag"].sum() - recorded["flags"]) <= 2
        and old.top_words_ == recorded["top_words"]
    )
    again = CorpusDetector.load(tmp_path / "again").decision_function(recorded["texts"])
    assert again.tolist() == results["anomaly_score"].tolist()
