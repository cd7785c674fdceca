"""Stores that 1c3525b and 2a9c008 wrote open whole. Their texts are model-written."""

import json
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.stores import FIXTURES, copy_store, read_marks
from textad.anomaly.settings import CorpusSettings
from textad.errors import StorageError
from textad.progress import silent
from textad.reading import load_corpus
from textad.store import jobs
from textad.store.class_review import marks_of, notes_of, true_borders_of
from textad.store.corpus_review import reviewed
from textad.store.corpus_runs import corpus_request, detector_bytes, open_corpus_run
from textad.store.document_runs import open_document_run
from textad.store.execution import run_here
from textad.store.startup import open_store
from textad.store.workspace import Workspace

# Killed at its Nth change to a file or a review.
KILLED = """
import os, signal, sys
from textad.store.startup import open_store
left = int(sys.argv[1])
def count(event, arguments):
    global left
    left -= event in ("os.rename", "shutil.rmtree", "sqlite3.connect")
    if not left:
        left = -1
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
open_store()
"""


def check_format_2(recorded):
    workspace = Workspace.of()
    runs = {name: workspace.run(one) for name, one in recorded.items() if isinstance(one, str)}
    assert len(workspace.data_sets()) == 4 and len(workspace.runs()) == 7
    whole, part, smallest = (open_corpus_run(runs[name]) for name in ("whole", "part", "part of part"))
    assert [one.rows for one in (*part.set_aside, *smallest.set_aside)] == [(0, 1, 10), (0, 1, 3, 4, 10, 39)]
    assert part.scored.scores.auto[part.analysed] == pytest.approx(recorded["part scores"], abs=1e-4)
    for result in (whole, part, smallest):
        table = reviewed(result).table()
        assert table["ticket"].equals(whole.corpus.table["ticket"])
        assert table["anomaly_mark"][table["anomaly_mark"] != ""].to_dict() == (
            dict.fromkeys([1, 2, 6], "fine") | dict.fromkeys([20, 33], "real problem")
        )
        # That release had copied the label to row 39, which has the same text.
        assert table["anomaly_label"][table["anomaly_label"] != ""].to_dict() == {3: "chat"}
    log = whole.run.data_set.review
    said_of_20 = [log.changes_of(action.id).get(20) for action in log.actions()]
    assert list(filter(None, said_of_20)) == ["real problem", "fine"] and whole.run.name == "All of week 1"

    alone = open_corpus_run(runs["part without source"])
    assert (len(alone.scored), read_marks(alone.run)) == (29, {4: "fine"})
    batch = open_corpus_run(runs["batch"])
    assert batch.scored.scores.auto == pytest.approx(recorded["batch scores"], abs=1e-4)
    assert batch.compared_with == "All of week 1" and batch.model.excerpts == whole.model.excerpts != ()

    first, late = (open_document_run(runs[name]) for name in ("class", "late class"))
    assert (marks_of(first), marks_of(late)) == ({0: "follow up"}, {0: "follow up", 2: "follow up"})
    assert notes_of(first) == notes_of(late) == {0: "Asked; her own work"}
    assert true_borders_of(late, 1) == [120]
    job = jobs.Job(workspace, recorded["job"])
    assert "cancelled" in job.failure() and job.data_set == whole.run.data_set
    assert not [*workspace.root.glob("*/*/marks.json"), *workspace.root.glob("runs/*/input")]


def test_format_2(home, wait):
    recorded = copy_store("format_2/store")
    (home / "encodings.sqlite").write_text("words")
    for _ in range(2):
        open_store()
        check_format_2(recorded)
    assert not (home / "encodings.sqlite").exists()

    workspace = Workspace.of()
    part = open_corpus_run(workspace.run(recorded["part"]))
    assert part.model.excerpts[0].encode() not in detector_bytes(part.run)
    jobs.Job(workspace, recorded["job"]).restart()
    jobs.redo(workspace, part.run.id)
    wait(lambda: not jobs.queue())
    assert jobs.jobs_of(workspace) == [] and open_corpus_run(part.run).set_aside == part.set_aside
    assert read_marks(workspace.run(recorded["job"])) == read_marks(part.run)


@pytest.mark.parametrize("changes", [3, 9, 16, 30, 47])
def test_a_kill_in_the_middle_loses_nothing(changes):
    recorded = copy_store("format_2/store")
    assert subprocess.run([sys.executable, "-c", KILLED, str(changes)]).returncode == -signal.SIGKILL
    open_store()
    check_format_2(recorded)


def test_format_1_and_the_same_table_uploaded_today(textad, tmp_path):
    recorded = copy_store("format_1/store")
    assert textad("export", recorded["second"], "--out", tmp_path / "out.csv")[0] == 0
    table, workspace = pd.read_csv(tmp_path / "out.csv"), Workspace.of()
    marks = {1: "fine", 2: "real problem", 7: "real problem"}
    assert table["anomaly_mark"].dropna().to_dict() == marks
    np.testing.assert_allclose(table["anomaly_score"], recorded["scores"], atol=1e-4)
    first = open_corpus_run(workspace.run(recorded["first"]))
    assert (
        first.run.name == "First try"
        and len(open_document_run(workspace.run(recorded["class"])).analyses) == 2
    )

    request = corpus_request(first.corpus, CorpusSettings(encoder="corpus", epochs=1))
    assert read_marks(workspace.run(run_here(workspace, request, silent))) == marks
    log = first.run.data_set.review
    log.set_undone(next(action.id for action in log.actions() if action.details["replaces"]))
    assert read_marks(first.run) == {1: "fine", 2: "fine"}


def test_a_visitors_store_is_upgraded_too():
    recorded = copy_store("format_1/store", Workspace.of("someone").root)
    open_store()
    assert len(read_marks(Workspace.of("someone").run(recorded["first"]))) == 3


def test_what_is_damaged_or_newer_is_kept(home):
    recorded = copy_store("format_2/store")
    name = f"runs/{recorded['part without source']}/input/corpus.parquet"
    (home / name).write_bytes(b"damaged")
    (home / "runs" / recorded["late class"] / "notes.json").write_text('{"0": "Asked; her o')
    newer = home / "runs" / recorded["batch"] / "manifest.json"
    newer.write_text(json.dumps(json.loads(newer.read_text()) | {"format": 99}))
    open_store()
    workspace = Workspace.of()
    damaged, late = (workspace.run(recorded[name]) for name in ("part without source", "late class"))
    with pytest.raises(StorageError, match="Upload the same file again"):
        open_corpus_run(damaged)
    request = corpus_request(
        load_corpus(FIXTURES / "format_2/store" / name), CorpusSettings("corpus", epochs=1)
    )
    assert read_marks(workspace.run(run_here(workspace, request, silent))) == {4: "fine"}
    assert len(open_corpus_run(damaged).scored) == 29
    assert [path.read_text() for path in late.data_set.folder.glob("unreadable/*")] == ['{"0": "Asked; her o']
    assert (newer.parent / "input" / "corpus.parquet").exists()
