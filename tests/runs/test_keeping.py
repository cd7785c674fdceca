"""What a person adds to a run is not lost."""

import os
import time
from dataclasses import replace

import numpy as np
import pytest

from textad.errors import StorageError
from textad.progress import silent
from textad.reading import Upload
from textad.runs import jobs
from textad.runs.corpus_runs import baseline_of, corpus_request, detector_of, open_corpus_run
from textad.runs.execution import run_here
from textad.runs.following import last_marked
from textad.runs.marks import read_marks, set_marks
from textad.runs.store import UNDO_SECONDS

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


def test_undoing_restores_earlier_marks_and_spares_later_ones(finished):
    run = finished()
    set_marks(run, [1], "fine")
    assert set_marks(run, [1, 2], "real problem", overwrite=False).replaced == {2: None}
    bulk = set_marks(run, [1, 2, 3, 4], "real problem")
    set_marks(run, [4], "fine")
    bulk.undo()
    assert read_marks(run) == {1: "fine", 2: "real problem", 4: "fine"}


def test_marks_follow_their_texts_into_a_part_of_the_corpus_and_back(workspace, finished, ask):
    result = open_corpus_run(finished())
    set_marks(result.run, [2, 50], "fine")
    assert last_marked(workspace, ask(seed=5)) == result.run.id
    request = result.again(result.without(np.arange(10)), result.asked_for, result.choice)
    part = open_corpus_run(workspace.run(run_here(workspace, request, silent)))
    assert read_marks(part.run) == {40: "fine"} and part.corpus.texts[40] == result.corpus.texts[50]
    assert last_marked(workspace, ask(seed=5)) == result.run.id

    set_marks(part.run, [40], "real problem")
    assert jobs.submit(workspace, replace(ask(), follows=part.run.id)) == result.run.id
    assert read_marks(result.run) == {2: "fine", 50: "real problem"}


def test_a_deleted_run_comes_back_until_it_is_erased(workspace, finished):
    run = finished()
    run.rename("Mine")
    os.utime(run.folder, (0, 0))
    aside = run.set_aside()
    workspace.erase_deleted()
    assert workspace.runs() == []
    finished()
    run.bring_back(aside)
    assert run.name == "Mine"

    aside = run.set_aside()
    os.utime(aside, (time.time() - UNDO_SECONDS - 1,) * 2)
    workspace.erase_deleted()
    with pytest.raises(StorageError, match="erased"):
        run.bring_back(aside)


def test_a_batch_names_the_texts_that_its_detector_came_from(workspace, finished, sample):
    first = finished()
    batch = replace(sample, name="week 2.csv")
    request = corpus_request(
        batch, None, detector=Upload(baseline_of(first), detector_of(first).read_bytes())
    )
    assert baseline_of(workspace.run(run_here(workspace, request, silent))) == "sample_tickets.csv"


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
