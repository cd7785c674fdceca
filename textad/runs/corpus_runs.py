"""Asking for a corpus run, and opening a finished one."""

import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from safetensors.numpy import load_file

from textad.anomaly.preparing.other_columns import ColumnChoice
from textad.anomaly.review.analysed import AnalysedCorpus
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.storage import load_model, load_scored
from textad.files import file_stamp
from textad.reading import Corpus, Upload, load_corpus, save_corpus
from textad.runs.store import CORPUS, INPUT, Request, Run

REFERENCE, DETECTOR = "reference.parquet", "detector.textad"
FINDINGS, MAP = "findings.safetensors", "map.safetensors"


def corpus_bytes(corpus: Corpus) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        save_corpus(corpus, Path(folder) / CORPUS)
        return (Path(folder) / CORPUS).read_bytes()


def corpus_request(
    corpus: Corpus,
    settings: CorpusSettings | None,
    reference: Corpus | None = None,
    detector: Upload | None = None,
    columns: ColumnChoice | None = None,
) -> Request:
    """Fit with `settings` on the corpus or on a known-normal `reference`, or use a saved `detector`."""
    files = {CORPUS: corpus_bytes(corpus)}
    named = {"columns": asdict(columns or ColumnChoice())}
    if detector is not None:
        return Request("corpus", corpus.name, named, files | {DETECTOR: detector.data}, detector.name)
    if reference is not None:
        files[REFERENCE] = corpus_bytes(reference)
    settings = settings or CorpusSettings()
    described = {"fit": asdict(settings), "encoder_file": file_stamp(settings.encoder)} | named
    return Request("corpus", corpus.name, described, files, reference.name if reference else "")


def compared_with(run: Run) -> str:
    """The name of what the run's texts were compared with, or "" if with each other."""
    if name := Request.read(run.folder, with_files=False).compared_with:
        return name
    if (run.folder / INPUT / REFERENCE).exists():
        return load_corpus(run.folder / INPUT / REFERENCE).name
    return "a saved detector" if (run.folder / INPUT / DETECTOR).exists() else ""


def baseline_of(run: Run) -> str:
    """The name of what the run's detector takes as normal. That needn't be the run's own texts."""
    return compared_with(run) or run.name or run.title


def detector_of(run: Run) -> Path:
    given = run.folder / INPUT / DETECTOR
    return given if given.exists() else run.folder / DETECTOR


@dataclass(frozen=True)
class CorpusRun(AnalysedCorpus):
    run: Run
    asked_for: CorpusSettings | None  # None where a saved detector was used

    def again(self, corpus: Corpus, settings: CorpusSettings | None, columns: ColumnChoice) -> Request:
        """Other settings, or a part of the texts, against the same reference. The marks follow."""
        reference = self.run.folder / INPUT / REFERENCE
        request = corpus_request(
            corpus,
            settings,
            load_corpus(reference) if reference.exists() else None,
            None if self.asked_for else Upload(self.compared_with, detector_of(self.run).read_bytes()),
            columns,
        )
        return replace(request, follows=self.run.id)


def open_corpus_run(run: Run) -> CorpusRun:
    run.verify()
    settings = Request.read(run.folder, with_files=False).settings
    return CorpusRun(
        run=run,
        corpus=load_corpus(run.folder / INPUT / CORPUS),
        model=load_model(detector_of(run)),
        scored=load_scored(run.folder / FINDINGS),
        places=load_file(run.folder / MAP)["places"],
        asked_for=CorpusSettings(**settings["fit"]) if "fit" in settings else None,
        choice=ColumnChoice(**settings.get("columns", {})),
        compared_with=compared_with(run),
    )
