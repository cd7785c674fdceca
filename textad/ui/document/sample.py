"""The sample essay, which is model-written."""

from textad.app_files import ASSETS
from textad.ui.visitors import operator_encoders


def open_sample_document() -> None:
    from textad.breach.analysis import BreachSettings
    from textad.evaluation.truths import read_with_truths
    from textad.reading import Upload
    from textad.ui.document.starting import analyse

    upload = Upload("Sample essay (model-written).txt", (ASSETS / "sample_document.txt").read_bytes())
    analyse(read_with_truths(upload), BreachSettings(encoder=operator_encoders()[0]))
