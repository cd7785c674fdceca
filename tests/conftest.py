import os
import subprocess
import sys
from pathlib import Path

import pytest

from textad import read_corpus

ROOT = Path(__file__).parents[1]
SLOW = ("tests/browser", "tests/store", "tests/cli")  # they start processes


def pytest_collection_modifyitems(items):
    for item in items:
        if "shared_data" in item.fixturenames or item.nodeid.startswith(SLOW):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the user's own runs."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TEXTAD_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def sample_path():
    return ROOT / "tests" / "fixtures" / "sample_tickets.csv"


@pytest.fixture(scope="session")
def sample(sample_path):
    return read_corpus(sample_path)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the benchmark data in ../shared/data")
    return folder


@pytest.fixture
def textad(monkeypatch, capsys):
    """Run the command line in this process, which spares importing torch again. Gives (exit code, output)."""
    from textad.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["textad", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        return ended.value.code, printed.out + printed.err

    return run


@pytest.fixture
def textad_process():
    """Run the command line as its own process, with these extra environment variables."""

    def run(*arguments, **environment):
        command = [sys.executable, "-m", "textad", *map(str, arguments)]
        return subprocess.run(command, env=os.environ | environment, cwd=ROOT, capture_output=True, text=True)

    return run
