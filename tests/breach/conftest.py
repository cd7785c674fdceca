from pathlib import Path
from types import SimpleNamespace

import pytest

from textad.breach.analysis import BreachSettings, analyse, plain_document
from textad.breach.features import sentence_vectors, states
from textad.errors import ModelUnavailableError

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def sample():
    return (ROOT / "assets" / "sample_document.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def true_borders(sample):
    return sample.index("The efficacy of"), sample.index("What I would do")


@pytest.fixture(scope="session")
def guest(sample, true_borders):
    return sample[slice(*true_borders)]


@pytest.fixture(scope="session")
def host(sample, guest):
    return sample.replace(guest, "")


@pytest.fixture(scope="session")
def analysed():
    """Analyses are immutable, so tests share them."""
    done = {}

    def run(text, lens="style", **settings):
        key = (text, BreachSettings(lens, **settings))
        if key not in done:
            done[key] = analyse(plain_document(text), key[1])
        return done[key]

    return run


@pytest.fixture
def no_network(monkeypatch):
    """No model can be had, but for the names added to `cached`."""
    network = SimpleNamespace(attempts=[], cached=set())

    def unless_cached(load):
        def attempt(name, progress):
            if name in network.cached:
                return load(name, progress)
            network.attempts.append(name)
            raise ModelUnavailableError("Hugging Face can't be reached.")

        return attempt

    monkeypatch.setattr(states, "_backend", unless_cached(states._backend))
    monkeypatch.setattr(sentence_vectors, "_encoder", unless_cached(sentence_vectors._encoder))
    return network


@pytest.fixture
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the benchmark data is not in ../shared/data")
    return folder
