"""Asking for a corpus run, and opening a finished one."""

import tempfile
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from textad.anomaly.model import Model
from textad.anomaly.review import feedback
from textad.anomaly.scored import Scored
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.storage import load_model, load_scored
from textad.encoders.base import CORPUS_ENCODER
from textad.files import file_stamp
from textad.reading import Corpus, load_corpus, save_corpus
from textad.runs.store import INPUT, Request, Run

CORPUS, REFERENCE, DETECTOR = "corpus.parquet", "reference.parquet", "detector.textad"
FINDINGS, MAP = "findings.safetensors", "map.safetensors"


def corpus_bytes(corpus: Corpus) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        save_corpus(corpus, Path(folder) / CORPUS)
        return (Path(folder) / CORPUS).read_bytes()


def corpus_request(
    corpus: Corpus,
    settings: CorpusSettings | None,
    reference: Corpus | None = None,
    detector: bytes | None = None,
) -> Request:
    """Fit with `settings` on the corpus or on a known-normal `reference`, or use a saved `detector`."""
    files = {CORPUS: corpus_bytes(corpus)}
    if detector is not None:
        return Request("corpus", corpus.name, {}, files | {DETECTOR: detector})
    if reference is not None:
        files[REFERENCE] = corpus_bytes(reference)
    settings = settings or CorpusSettings()
    return Request(
        "corpus", corpus.name, {"fit": asdict(settings), "encoder_file": file_stamp(settings.encoder)}, files
    )


def detector_of(run: Run) -> Path:
    given = run.folder / INPUT / DETECTOR
    return given if given.exists() else run.folder / DETECTOR


@dataclass(frozen=True)
class CorpusRun:
    run: Run
    corpus: Corpus
    model: Model
    scored: Scored
    places: np.ndarray  # (rows, 2), on the map
    asked_for: CorpusSettings | None  # None where a saved detector was used

    @property
    def is_new_batch(self) -> bool:
        """Whether the model was fitted on other texts than these."""
        return self.model.known_normal or self.asked_for is None

    @property
    def fell_back(self) -> bool:
        return bool(self.asked_for and self.asked_for.encoder != CORPUS_ENCODER and self.model.word_table)

    @cached_property
    def centred_vectors(self) -> np.ndarray:
        return feedback.centred(self.scored.vectors)

    @cached_property
    def theme_shares(self) -> np.ndarray:
        counts = self.scored.theme_counts()
        return counts / max(counts.sum(), 1)


def open_corpus_run(run: Run) -> CorpusRun:
    run.verify()
    settings = Request.read(run.folder, with_files=False).settings.get("fit")
    return CorpusRun(
        run=run,
        corpus=load_corpus(run.folder / INPUT / CORPUS),
        model=load_model(detector_of(run)),
        scored=load_scored(run.folder / FINDINGS),
        places=load_file(run.folder / MAP)["places"],
        asked_for=CorpusSettings(**settings) if settings else None,
    )
