"""More of what format 1 stored, with the results that it recorded. The texts are model-written."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.stores import read_marks, upgraded
from textad import CorpusDetector
from textad.anomaly.storage import load_model
from textad.breach.analysis import BreachSettings
from textad.encoders.skip_thoughts import load_skip_thoughts
from textad.store.adopted import adopted_threshold
from textad.store.corpus_runs import detector_of, open_corpus_run
from textad.store.evaluation_runs import open_evaluation
from textad.store.skip_thought_runs import trained_encoders

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format_1" / "more"
RECORDED = json.loads((FIXTURES / "recorded.json").read_text(encoding="utf-8"))


@pytest.fixture
def workspace(home):
    return upgraded("format_1/more")


@pytest.mark.parametrize("kind", ["known_normal", "saved_detector"])
def test_a_new_batch_and_its_detector_saved_again(workspace, kind, tmp_path):
    recorded = RECORDED[kind]
    result = open_corpus_run(workspace.run(recorded["id"]))
    assert result.model.threshold() == pytest.approx(recorded["threshold"])
    assert [str(note) for note in result.model.notes] == recorded["notes"]
    for method, scores in recorded["scores"].items():
        assert result.scored.scores.by(method) == pytest.approx(scores, abs=1e-5)
    CorpusDetector.load(detector_of(result.run)).save(tmp_path / "again")
    again = CorpusDetector.load(tmp_path / "again")
    assert again.decision_function(result.corpus) == pytest.approx(recorded["scores"][again.method], rel=0.2)


def test_marks_a_name_and_a_false_alarm_rate(workspace):
    run = workspace.run(RECORDED["known_normal"]["id"])
    assert (run.name, read_marks(run)) == ("Second week", {0: "fine", 1: "real problem"})
    detector = CorpusDetector.load(detector_of(run), false_alarm_rate=0.2)
    assert detector.threshold_ == pytest.approx(RECORDED["known_normal"]["threshold_at_0.2"])


def test_the_stop_list_is_still_format_1s():
    stop_list = load_model(FIXTURES.parent / "minilm.textad").word_filter.stop_list
    assert hashlib.sha256(" ".join(stop_list).encode()).hexdigest() == RECORDED["english_stop_words_sha256"]


def test_threshold_curves_and_an_adopted_threshold(workspace):
    (curve,) = open_evaluation(workspace.run(RECORDED["curves"]["id"])).curves
    assert (curve.best, list(curve.metrics[curve.best])) == (
        RECORDED["curves"]["best"],
        RECORDED["curves"]["metrics"],
    )
    assert adopted_threshold(workspace, BreachSettings("any", "corpus")) == 4.25


def test_a_skip_thought_run(workspace):
    workspace.run(RECORDED["skip_thoughts"]["id"]).verify()
    (name,) = (name for name in trained_encoders(workspace) if name.endswith(":combined"))
    (vector,) = load_skip_thoughts(name).embed(["It was the first of them."])
    assert vector == pytest.approx(RECORDED["skip_thoughts"]["vector"], abs=1e-5)
