import time

import pytest

from textad.anomaly.settings import CorpusSettings
from textad.progress import silent
from textad.runs import jobs
from textad.runs.corpus_runs import corpus_request
from textad.runs.execution import run_here
from textad.runs.store import Workspace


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
def wait():
    def until(condition, seconds=180):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            time.sleep(0.05)

    return until
