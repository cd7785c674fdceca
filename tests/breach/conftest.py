from pathlib import Path

import pytest

from textad.breach.analysis import BreachSettings, analyse, plain_document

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
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the benchmark data is not in ../shared/data")
    return folder
