"""The sample corpus, which is model-written."""

from textad.app_files import ASSETS
from textad.ui.visitors import operator_encoders


def open_sample_corpus() -> None:
    from textad.anomaly.preparing.other_columns import proposed
    from textad.anomaly.settings import CorpusSettings
    from textad.reading import Upload, read_corpus
    from textad.store.corpus_runs import corpus_request
    from textad.ui.run_status import start

    upload = Upload(
        "Sample support tickets (model-written).csv", (ASSETS / "sample_tickets.csv").read_bytes()
    )
    corpus = read_corpus(upload)
    start(corpus_request(corpus, CorpusSettings(encoder=operator_encoders()[0]), columns=proposed(corpus)))
