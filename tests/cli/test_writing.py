import signal
import stat
import subprocess
import sys

import pytest

from textad.files import replacing


@pytest.mark.parametrize(
    "arguments",
    [
        "texts --out texts/a.csv",
        "texts --out texts/deeper/new.csv",
        "texts --out link/new.csv",
        "link --out texts/new.csv",
        "texts --out linked.csv",
        "texts --out out.csv --save-model texts/model",
        "linked.csv --out texts/new.csv --reference texts",
    ],
)
def test_nothing_is_written_into_an_input_folder(textad, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    for name in ("texts/a.csv", "linked.csv"):
        (tmp_path / name).write_text("text\nOne cat sat\n")
    (tmp_path / "link").symlink_to("texts")
    (tmp_path / "texts" / "b.csv").symlink_to("../linked.csv")
    code, output = textad("score", *arguments.split())
    assert code == 2 and "outside that folder" in output


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(tmp_path, mode):
    path = tmp_path / "private.csv"
    path.touch()
    path.chmod(mode)
    with replacing(path) as temporary:
        temporary.write_text("new")
        assert stat.S_IMODE(temporary.stat().st_mode) == 0o600
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


IN_A_PROGRAM = """
from textad.files import replacing
with replacing(Path("out.csv")) as temporary:
    temporary.write_text("half")
    signal.raise_signal(signal.SIGTERM)
"""
IN_A_COMMAND = """
from textad.cli import app, main
@app.command()
def work():
    with tempfile.TemporaryDirectory(dir="."):
        signal.raise_signal(signal.SIGTERM)
main()
"""


@pytest.mark.parametrize("script", [IN_A_PROGRAM, IN_A_COMMAND], ids=["program", "command"])
def test_sigterm_leaves_no_temporary_file(tmp_path, script):
    script = f"import signal, tempfile\nfrom pathlib import Path\n{script}"
    assert subprocess.run([sys.executable, "-c", script, "work"], cwd=tmp_path).returncode == -signal.SIGTERM
    assert not list(tmp_path.iterdir())
