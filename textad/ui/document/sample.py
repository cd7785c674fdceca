"""The sample essay and the sample class, which are model-written."""

from pathlib import Path

from textad.app_files import ASSETS
from textad.ui.visitors import operator_encoders


def _open(files: dict[str, Path]) -> None:
    from textad.breach.analysis import BreachSettings
    from textad.evaluation.truths import read_with_truths
    from textad.reading import Upload
    from textad.ui.document.starting import analyse

    uploads = [Upload(f"{name} (model-written).txt", path.read_bytes()) for name, path in files.items()]
    analyse(read_with_truths(uploads), BreachSettings(encoder=operator_encoders()[0]))


def open_sample_document() -> None:
    _open({"Sample essay": ASSETS / "sample_document.txt"})


def open_sample_class() -> None:
    _open({path.stem.capitalize(): path for path in sorted((ASSETS / "sample_class").glob("*.txt"))})
