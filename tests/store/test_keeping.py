"""Deleting can be undone, and then leaves nothing behind."""

import json
import signal
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import psutil
import pytest

from tests.stores import holding, read_marks, set_marks, worker_of
from textad.errors import StorageError
from textad.files import remove_leftovers, replacing
from textad.progress import silent
from textad.reading import Upload, read_corpus
from textad.store import jobs, trash
from textad.store.corpus_runs import (
    baseline_of,
    corpus_request,
    detector_bytes,
    open_corpus_run,
    run_that_fitted,
)
from textad.store.execution import run_here
from textad.store.startup import open_store

# Killed while it saves: a class in the data directory, and a table beside an output.
KILLED = """
import os, signal, sys
from pathlib import Path
from textad.evaluation.truths import read_with_truths
from textad.files import replacing
from textad.reading import Upload
from textad.store.document_runs import BreachSettings, documents_request
from textad.store.execution import run_here
from textad.store.workspace import Workspace

def progress(stage, *rest):
    if stage == "Saving":
        with replacing(Path(sys.argv[1])) as temporary:
            temporary.write_text("A private essay")
            os.kill(os.getpid(), signal.SIGKILL)

given = read_with_truths(Upload("essay.txt", b"A private essay. It is short. It has three sentences."))
run_here(Workspace.of(), documents_request(given, BreachSettings(encoder="corpus")), progress)
"""
# Windows' rule, for the worker. The first refusals stand for a page that is reading the job's state.
AS_ON_WINDOWS = """
import os, psutil
rename, refusals = os.rename, [1, 2]
def renamed(source, target):
    inside = any(file.path.startswith(f"{source}/") for file in psutil.Process().open_files())
    if inside or (".tmp-done" in str(target) and refusals and refusals.pop()):
        raise PermissionError(13, "Access is denied")
    rename(source, target)
os.rename = renamed
"""


def expire(workspace):
    for deletion in trash.deletions(workspace):
        record = deletion.folder / "deleted.json"
        record.write_text(json.dumps(json.loads(record.read_text()) | {"time": 0}))
    trash.erase_expired(workspace)


def test_a_deleted_run_comes_back_until_it_is_erased_and_its_marks_stay(workspace, of_rows):
    first, second = of_rows(40), of_rows(40, seed=1)
    set_marks(first, [3], "fine")
    trash.delete_analysis(workspace, first.folder)
    trash.erase_expired(workspace)
    assert workspace.runs() == [second] and read_marks(second) == {3: "fine"}
    trash.deletions(workspace)[0].undo()
    assert len(open_corpus_run(first).scored) == 40 and trash.deletions(workspace) == []

    trash.delete_analysis(workspace, first.folder)
    (deletion,) = trash.deletions(workspace)
    expire(workspace)
    with pytest.raises(StorageError, match="erased"):
        deletion.undo()
    assert len(open_corpus_run(second).scored) == 40


def test_a_data_set_that_was_uploaded_again_meanwhile_gets_both_reviews(workspace, of_rows):
    first = of_rows(40)
    set_marks(first, [1, 2], "fine")
    jobs.delete_data_set(workspace, first.data_set)
    again = of_rows(40, seed=1)
    assert read_marks(again) == {}
    set_marks(again, [2, 3], "real problem")
    trash.deletions(workspace)[0].undo()
    assert read_marks(first) == read_marks(again) == {1: "fine", 2: "real problem", 3: "real problem"}


def test_the_last_run_takes_its_texts_and_encodings_along(workspace, of_rows, sample, home):
    run = of_rows(40, encoder="auto")
    assert run.data_set.encodings.stat().st_size > 100_000 and holding(sample.texts[5])
    trash.delete_analysis(workspace, run.folder)
    expire(workspace)
    assert [path for path in home.rglob("*") if path.is_file() and path.stat().st_size] == []


def test_a_discarded_job_comes_back(workspace, ask, wait):
    job = jobs.Job(workspace, jobs.submit(workspace, ask()))
    job.cancel()
    job.discard()
    assert workspace.data_sets() == [] and not job.exists
    trash.deletions(workspace)[0].undo()
    job.restart()
    wait(lambda: not job.exists)
    assert len(open_corpus_run(workspace.run(job.id)).scored) == 310


def test_a_batch_shows_the_nearest_normal_texts_only_while_their_data_set_is_here(workspace, of_rows, sample):
    first = of_rows(60, "week 1.csv")
    detector = Upload(baseline_of(first), detector_bytes(first))
    batch = read_corpus(Upload("week 2.txt", b"Where has my parcel got to?\nPlease refund my order.\n"))
    request = replace(
        corpus_request(batch, None, detector=detector), baseline=run_that_fitted(workspace, detector)
    )
    second = workspace.run(run_here(workspace, request, silent))
    excerpts = open_corpus_run(second).model.excerpts
    assert baseline_of(second) == "week 1.csv" and excerpts and set(excerpts) <= set(sample.texts)
    jobs.delete_data_set(workspace, first.data_set)
    expire(workspace)
    assert open_corpus_run(second).model.excerpts == () and not any(map(holding, excerpts))


def test_the_command_keeps_encodings_only_when_asked(
    textad, sample_path, home, tmp_path, workspace, finished
):
    (home / "encodings.sqlite").write_text("of an earlier release")
    home.chmod(0o755)
    arguments = ("score", sample_path, "--out", tmp_path / "out.csv", "--epochs", 1)
    assert textad(*arguments)[0] == textad(*arguments, "--no-cache")[0] == 0
    assert list(home.rglob("*.sqlite")) == [] and home.stat().st_mode & 0o777 == 0o700
    assert textad(*arguments, "--cache")[0] == 0
    open_store()
    assert list(home.rglob("*.sqlite")) == [finished().data_set.encodings]


def test_the_next_start_removes_what_a_kill_left_but_not_what_is_being_written(home, tmp_path, textad):
    killed = subprocess.run([sys.executable, "-c", KILLED, tmp_path / "out.csv"])
    (home / ".tmp-x1y2z3").mkdir()  # as an earlier release named them
    (home / ".tmp-x1y2z3" / "documents.json").write_text("A private essay")
    (tmp_path / ".tmp-of-another-program").touch()
    assert killed.returncode == -signal.SIGKILL and len(holding("A private essay")) > 2
    assert holding("A private essay", tmp_path)
    with replacing(home / "written") as temporary:
        temporary.write_text("under way")
        assert textad("export", "0" * 24, "--out", tmp_path / "other.csv")[0] == 2
        remove_leftovers([home])
    assert holding("A private essay") == [] and (home / "written").exists()
    assert [path.name for path in tmp_path.iterdir()] == [".tmp-of-another-program"]


def test_a_run_starts_where_processes_disagree_about_start_times(workspace, ask, wait, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import itertools, psutil; steps = itertools.count(0, 60)\n"
        "psutil.Process.create_time = lambda self: next(steps)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(psutil.Process, "create_time", lambda self: 1e6)
    job = jobs.Job(workspace, jobs.submit(workspace, ask()))
    assert worker_of(job).pid and job.failure() is None
    wait(lambda: job.failure() or not job.exists, 60)
    assert workspace.run(job.id).exists


def test_export_writes_a_stored_run_with_its_review(textad, of_rows, tmp_path):
    run, out = of_rows(40), tmp_path / "out.csv"
    set_marks(run, [7], "real problem")
    for named in (run.id, f"http://127.0.0.1:8501/corpus?run={run.id}&tab=Texts"):
        assert textad("export", named, "--out", out)[0] == 0
        table = pd.read_csv(out)
        assert len(table) == 40 and table["anomaly_mark"].dropna().to_dict() == {7: "real problem"}
    code, output = textad("export", "f" * 24, "--out", out)
    assert code == 2 and "There is no run" in output


def test_a_run_finishes_where_a_folder_with_an_open_file_cannot_be_renamed(
    workspace, ask, wait, tmp_path, monkeypatch
):
    (tmp_path / "sitecustomize.py").write_text(AS_ON_WINDOWS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    job = jobs.Job(workspace, jobs.submit(workspace, ask()))
    wait(lambda: job.failure() or not job.exists)
    assert job.failure() is None and workspace.run(job.id).exists


def test_a_worker_that_ends_by_itself_is_not_said_to_be_out_of_memory(
    workspace, ask, wait, tmp_path, monkeypatch
):
    (tmp_path / "sitecustomize.py").write_text("import os; os._exit(1)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    job = jobs.Job(workspace, jobs.submit(workspace, ask()))
    wait(job.failure)
    assert "stopped unexpectedly" in job.failure() and job.log.exists()
