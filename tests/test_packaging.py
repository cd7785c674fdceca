import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_the_app_and_runs_both_analyses_from_anywhere(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "-o", tmp_path, ROOT], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = "from textad.app_files import APP_FOLDER; print(APP_FOLDER)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    app = Path(
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
        ).strip()
    )
    assert app.is_relative_to(tmp_path)
    for path in [
        ROOT / "app.py",
        ROOT / ".streamlit/config.toml",
        *ROOT.glob("pages/*.py"),
        *ROOT.glob("assets/*.*"),
    ]:
        assert (app / path.relative_to(ROOT)).read_bytes() == path.read_bytes()
    assert {path.name for path in (app.parent / "breach/fitted").iterdir()} >= {
        path.name for path in (ROOT / "textad/breach/fitted").glob("*.*")
    }
    for command, sample, out in (
        ("score", "sample_tickets.csv", "out.csv"),
        ("breaches", "sample_document.txt", "out"),
    ):
        arguments = [command, app / "assets" / sample, "--out", out, "--encoder", "corpus"]
        subprocess.run(
            [sys.executable, "-m", "textad", *arguments], cwd=tmp_path, env=environment, check=True
        )
    assert "anomaly_score" in (tmp_path / "out.csv").read_text("utf-8")
    assert "borders" in (tmp_path / "out" / "sample_document.truth").read_text("utf-8")


def test_the_pages_import_no_heavy_library():
    pages = [
        "navigation",
        "corpus.form",
        "document.form",
        "run_list",
        "corpus.results",
        "document.results",
        "evaluate.form",
        "evaluate.results",
    ]
    script = (
        f"import sys, textad.cli, {', '.join(f'textad.ui.{page}' for page in pages)}; print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split())
    assert "textad.ui.run_list" in loaded and not loaded & {
        "torch",
        "transformers",
        "gensim",
        "nltk",
        "sklearn",
        "onnx",
    }
