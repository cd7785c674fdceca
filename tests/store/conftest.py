import time
from dataclasses import replace

import pytest

from textad.anomaly.settings import CorpusSettings
from textad.progress import silent
from textad.store import jobs
from textad.store.corpus_runs import corpus_request
from textad.store.execution import run_here
from textad.store.workspace import Workspace


@pytest.fixture
def workspace(home):
    yield Workspace.of()
    for job in jobs.queue():
        job.cancel()


@pytest.fixture
def ask(sample):
    """A request for the sample; `epochs=10_000` makes one that lasts."""
    return lambda **settings: corpus_request(
        sample, CorpusSettings(**{"encoder": "corpus", "epochs": 2} | settings)
    )


@pytest.fixture
def finished(workspace, ask):
    return lambda **settings: workspace.run(run_here(workspace, ask(**settings), silent))


@pytest.fixture
def of_rows(workspace, sample):
    """A finished run of the sample's first rows, and so of a data set of its own."""

    def make(count, name="part.csv", **settings):
        part = replace(sample, name=name, table=sample.table[:count], texts=sample.texts[:count])
        request = corpus_request(part, CorpusSettings(**{"encoder": "corpus", "epochs": 1} | settings))
        return workspace.run(run_here(workspace, request, silent))

    return make


@pytest.fixture
def wait():
    def until(condition, seconds=180):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            time.sleep(0.05)

    return until
