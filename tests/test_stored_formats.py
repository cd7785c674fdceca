"""What format 1 stored must open, and give its recorded results, in every later version.

The texts are model-written.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from textad import CorpusDetector
from textad.anomaly.storage import FORMATS
from textad.breach import storage as analyses
from textad.breach.verdict import decide
from textad.encoders.skip_thoughts import model_file
from textad.migrations import corpus
from textad.store import document_runs, request, review
from textad.store.corpus_review import reviewed
from textad.store.corpus_runs import detector_of, open_corpus_run
from textad.store.document_runs import open_document_run
from textad.store.evaluation_runs import open_evaluation
from textad.store.startup import open_store
from textad.store.workspace import Workspace

FORMAT_1 = Path(__file__).parent / "fixtures" / "format_1"
RECORDED = json.loads((FORMAT_1 / "recorded.json").read_text(encoding="utf-8"))


@pytest.fixture
def workspace(home):
    shutil.copytree(FORMAT_1 / "runs", home / "runs")
    open_store()
    return Workspace.of()


def test_a_corpus_run_with_its_marks_and_name(workspace):
    run = workspace.run(RECORDED["corpus_run"])
    result = open_corpus_run(run)
    table = reviewed(result).table()
    assert table["anomaly_score"][:-1].tolist() == pytest.approx(RECORDED["scores"], abs=1e-5)
    assert result.model.threshold() == pytest.approx(RECORDED["threshold"], abs=1e-5)
    assert (run.name, table["ticket"][24], table["anomaly_mark"][8]) == ("First week", "0099", "real problem")


def test_a_detector_that_holds_its_own_vectors(workspace):
    detector = CorpusDetector.load(detector_of(workspace.run(RECORDED["corpus_run"])))
    assert detector.decision_function(RECORDED["new_texts"]) == pytest.approx(
        RECORDED["new_scores"], abs=1e-3
    )


def test_a_detector_that_names_a_model():
    # 8-bit rounding differs a little between processors, and from a GPU's float32.
    scores = CorpusDetector.load(FORMAT_1 / "minilm.textad").decision_function(RECORDED["new_texts"])
    assert scores == pytest.approx(RECORDED["minilm_scores"], abs=0.25)


def test_document_and_evaluation_runs(workspace):
    (analysis,) = open_document_run(workspace.run(RECORDED["document_run"])).analyses
    assert list(decide(analysis).borders) == RECORDED["borders"]
    assert open_evaluation(workspace.run(RECORDED["evaluation_run"])).outcomes[0].auroc == RECORDED["auroc"]


def test_the_manual_gives_each_formats_number():
    page = (Path(__file__).parents[1] / "docs" / "storage.md").read_text(encoding="utf-8")
    assert {name: int(number) for name, number in re.findall(r"(?m)^\| ([\w -]+) \| (\d+) \|", page)} == {
        "run": request.FORMAT,
        "table": corpus.VERSION,
        "review": review.FORMAT,
        **FORMATS,
        "document analysis": analyses.FORMAT_VERSION,
        "shared passages": document_runs.OVERLAPS_FORMAT,
        "skip-thought model": model_file.FORMAT_VERSION,
    }
