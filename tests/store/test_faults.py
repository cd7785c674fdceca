"""Real workers, really killed and starved."""

import json
import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from tests.stores import read_marks, set_marks, worker_of
from textad import CorpusDetector
from textad.errors import LimitError, StorageError
from textad.store import jobs
from textad.store.corpus_runs import open_corpus_run
from textad.store.eviction import evict
from textad.store.request import FORMAT
from textad.store.workspace import Workspace

linux_only = pytest.mark.skipif(not psutil.LINUX, reason="sets limits on another process")


def test_a_killed_worker_says_so_and_the_restart_matches_the_api(workspace, ask, wait, sample):
    job = jobs.Job(workspace, jobs.submit(workspace, ask(epochs=60)))
    wait(lambda: job.state().losses)
    assert len(job.preview().texts) == 20 and job.failure() is None
    worker_of(job).kill()
    wait(job.failure)
    assert "killed" in job.failure() and workspace.runs() == []

    job.restart()
    wait(lambda: not job.exists)
    result = open_corpus_run(workspace.run(job.id))
    expected = CorpusDetector(encoder="corpus", epochs=60).fit(sample)
    np.testing.assert_allclose(result.scored.scores.auto, expected.scores_, atol=1e-5)
    assert [list(theme.words) for theme in result.model.themes] == list(expected.top_words_.values())
    assert jobs.submit(workspace, ask(epochs=60)) == job.id and not job.exists


@linux_only
def test_a_worker_out_of_memory_says_so(workspace, ask, wait):
    job = jobs.Job(workspace, jobs.submit(workspace, ask(epochs=10_000)))
    wait(job.preview)
    worker_of(job).rlimit(resource.RLIMIT_AS, (worker_of(job).memory_info().vms + 2**22,) * 2)
    wait(job.failure)
    assert "memory" in job.failure() and workspace.runs() == []


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("needs the right to mount a small disk")
    monkeypatch.setenv("TEXTAD_HOME", str(disk))
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_loses_nothing(small_disk, workspace, finished, ask, wait):
    kept = finished()
    set_marks(kept, [3], "fine")
    job = jobs.Job(workspace, jobs.submit(workspace, ask(seed=1)))
    with pytest.raises(OSError, match="No space"):
        (small_disk / "ballast").write_bytes(bytes(2**23))
    wait(job.failure)
    assert "disk is full" in job.failure() and workspace.runs() == [kept]
    with pytest.raises(OSError, match="No space"):
        (small_disk / "ballast").write_bytes(bytes(2**23))
    for attempt in (
        lambda: set_marks(kept, [4], "fine"),
        lambda: jobs.submit(workspace, ask(seed=2)),
        job.restart,
    ):
        with pytest.raises(StorageError, match="disk is full"):
            attempt()
    assert read_marks(kept) == {3: "fine"} and len(open_corpus_run(kept).scored)

    (small_disk / "ballast").unlink()
    job.restart()
    wait(lambda: not job.exists)
    assert len(workspace.runs()) == 2


def test_a_corrupt_run_is_noticed_and_redone_with_its_marks(workspace, finished, wait):
    run = finished()
    set_marks(run, [1, 2], "real problem")
    files = [*run.folder.iterdir(), *run.data_set.folder.glob("input/*")]
    for path in files:
        whole = path.read_bytes()
        path.write_bytes(whole[:-2] + bytes([whole[-2] ^ 1]) + whole[-1:])
        with pytest.raises(StorageError, match="damaged"):
            open_corpus_run(run)
        path.write_bytes(whole)
    (run.folder / "manifest.json").unlink()
    jobs.redo(workspace, run.id)
    wait(lambda: not jobs.jobs_of(workspace))
    assert len(files) == 7 and len(open_corpus_run(run).scored) and list(read_marks(run)) == [1, 2]


def test_a_newer_run_is_left_alone(workspace, finished, ask, monkeypatch):
    run, other = finished(), finished(seed=1)
    manifest = run.folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": FORMAT + 1}))
    for attempt in (lambda: open_corpus_run(run), lambda: jobs.submit(workspace, ask())):
        with pytest.raises(StorageError, match="newer textad"):
            attempt()
    (run.folder / "padding").write_bytes(bytes(2**21))
    monkeypatch.setenv("TEXTAD_CACHE_MB", "1")
    evict(spare=other)
    assert run.exists


def test_two_tabs_share_one_job_and_ten_jobs_queue(workspace, ask, wait, monkeypatch):
    monkeypatch.setenv("TEXTAD_MAX_JOBS", "10")
    before = set(psutil.Process().children())
    with ThreadPoolExecutor(10) as pool:
        assert (
            len(set(pool.map(lambda request: jobs.submit(workspace, request), [ask(epochs=10_000)] * 4))) == 1
        )
        assert len(set(psutil.Process().children()) - before) == 1
        others = [ask(epochs=10_000, seed=seed) for seed in range(1, 10)]
        list(pool.map(lambda request: jobs.submit(Workspace.of("a visitor"), request), others))
    waiting = jobs.queue()
    assert [job.jobs_ahead() for job in waiting] == list(range(10))
    with pytest.raises(LimitError, match="queue is full"):
        jobs.submit(workspace, ask(seed=99))
    wait(waiting[0].preview)
    assert {job.state().stage for job in waiting[1:]} == {"Starting"}
    waiting[0].cancel()
    wait(waiting[1].preview)
    assert "cancelled" in waiting[0].failure() and waiting[9].jobs_ahead() == 8


def test_marks_from_many_tabs_all_land(finished):
    run = finished()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda row: set_marks(run, [row], "fine"), range(40)))
    assert sorted(read_marks(run)) == list(range(40))


def test_eviction_takes_the_least_recently_used_and_never_marks_or_names(workspace, of_rows, monkeypatch):
    marked, named, old, recent, newest = runs = [of_rows(count) for count in range(40, 45)]
    set_marks(marked, [0], "fine")
    named.data_set.rename("Keep me")
    for age, run in enumerate(runs):
        (run.folder / "padding").write_bytes(bytes(3 * 2**20))
        os.utime(run.folder, (age, age))
    monkeypatch.setenv("TEXTAD_CACHE_MB", "15")
    evict(spare=newest)
    assert not old.exists and recent.exists
    monkeypatch.setenv("TEXTAD_CACHE_MB", "1")
    evict(spare=newest)
    assert set(workspace.runs()) == {marked, named, newest} and len(workspace.data_sets()) == 3


def test_no_worker_outlives_the_process_that_started_it(workspace, sample_path, wait):
    script = (
        "import time; from textad import read_corpus; from textad.store import jobs, workspace, corpus_runs as c;"
        f"request = c.corpus_request(read_corpus({str(sample_path)!r}), c.CorpusSettings('corpus', epochs=10_000));"
        "jobs.submit(workspace.Workspace.of(), request); time.sleep(600)"
    )
    parent = subprocess.Popen([sys.executable, "-c", script])
    try:
        wait(lambda: jobs.queue() and jobs.queue()[0].preview())
        (job,) = jobs.queue()
        worker = worker_of(job)
    finally:
        parent.kill()
        parent.wait()
    wait(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE, 20)
    assert "interrupted" in job.failure()
