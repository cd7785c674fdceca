"""Asking for a corpus run, and opening a finished one."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import load_file

from textad.anomaly.model import Model
from textad.anomaly.preparing.other_columns import ColumnChoice
from textad.anomaly.review.analysed import AnalysedCorpus, SetAside, kept_rows
from textad.anomaly.review.themes import context_names
from textad.anomaly.search.search import FEWEST_MATCHES, Search
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.storage import load_model, load_scored, save_model
from textad.errors import StorageError
from textad.files import file_stamp, scratch_folder
from textad.reading import Corpus, Upload, cell_text, cells, load_corpus, save_corpus
from textad.store.request import CORPUS, Request, id_of
from textad.store.review import THEME
from textad.store.run import Run
from textad.store.tag_review import read_tags
from textad.store.workspace import Workspace

REFERENCE, DETECTOR, SET_ASIDE = "reference.parquet", "detector.textad", "set_aside.json"
FINDINGS, MAP, EXCERPTS = "findings.safetensors", "map.safetensors", "excerpts.json"


def corpus_bytes(corpus: Corpus) -> bytes:
    with scratch_folder() as folder:
        save_corpus(corpus, folder / CORPUS)
        return (folder / CORPUS).read_bytes()


def table_key(corpus: Corpus) -> str:
    """Equal for the same cells, whatever the file was called and whichever columns hold the texts."""
    digests = [
        sha256(
            "\0".join([str(name), *map(cell_text, cells(column))]).encode(errors="surrogatepass")
        ).hexdigest()
        for name, column in corpus.table.items()
    ]
    return id_of(digests)


def set_aside_bytes(set_aside: Sequence[SetAside]) -> bytes | None:
    return json.dumps(list(map(asdict, set_aside))).encode() if set_aside else None


def load_set_aside(path: Path | None) -> tuple[SetAside, ...]:
    return msgspec.convert(json.loads(path.read_bytes()), tuple[SetAside, ...]) if path else ()


def _settings(settings: CorpusSettings | None, columns: ColumnChoice) -> dict[str, object]:
    fitting = {"fit": asdict(settings), "encoder_file": file_stamp(settings.encoder)} if settings else {}
    return fitting | {"columns": asdict(columns)}


def corpus_request(
    corpus: Corpus,
    settings: CorpusSettings | None,
    reference: Corpus | None = None,
    detector: Upload | None = None,
    columns: ColumnChoice | None = None,
) -> Request:
    """Fit with `settings` on the corpus or on a known-normal `reference`, or use a saved `detector`."""
    described = _settings(None if detector else settings or CorpusSettings(), columns or ColumnChoice())
    request = Request("corpus", corpus.name, described, members=(table_key(corpus),))
    request = request.with_file(CORPUS, corpus_bytes(corpus))
    if detector is not None:
        return replace(request.with_file(DETECTOR, detector.data), compared_with=detector.name)
    if reference is not None:
        return replace(request.with_file(REFERENCE, corpus_bytes(reference)), compared_with=reference.name)
    return request


def baseline_of(run: Run) -> str:
    """The name of what the run's detector takes as normal. That needn't be the run's own texts."""
    return run.request.compared_with or run.title


def detector_of(run: Run) -> Path:
    return run.input(DETECTOR) or run.folder / DETECTOR


def detector_bytes(run: Run, result: "CorpusRun | None" = None) -> bytes:
    """Its detector as it is saved today: with the review's tags and names of themes, and no passage of any text."""
    from textad.anomaly.pipeline import Fitted

    fields = run.data_set.review.fields()
    model, named = load_model(path := detector_of(run)), fields.get(THEME, {})
    tags = [tag for tag in read_tags(fields) if sum(tag.marks.values()) >= FEWEST_MATCHES]
    if not (model.excerpts or named or tags):
        return path.read_bytes()
    result = result or open_corpus_run(run)
    if learnt := Search.learnt({tag.name: result.search(tag) for tag in tags}):
        model = replace(model, tags=(*(one.without(learnt.directions) for one in model.tags), learnt))
    if named:
        names = context_names(model, result.scored, named)
        themes = (replace(theme, name=name) for theme, name in zip(model.themes, names, strict=True))
        model = replace(model, themes=tuple(themes))
    with scratch_folder() as folder:
        save_model(Fitted.load(model).model if model.skimmed else model, folder / DETECTOR)
        return (folder / DETECTOR).read_bytes()


def fitted_by(run: Run) -> str:
    """The id of the run that fitted this one's detector, or "" if it came from elsewhere."""
    return run.request.baseline if DETECTOR in run.request.inputs else run.id


def run_that_fitted(workspace: Workspace, detector: Upload) -> str:
    """The id of the run that this very file was downloaded from, or ""."""
    digest = sha256(detector.data).hexdigest()
    for run in workspace.runs():
        with suppress(StorageError):
            if run.manifest()["files"].get(DETECTOR) == digest:
                return run.id
    return ""


def _model_of(run: Run) -> Model:
    """With the openings of the normal texts, for as long as the run that read them is here."""
    model = load_model(detector_of(run))
    if model.excerpts or not (fitter := fitted_by(run)):
        return model
    source = run.folder.with_name(fitter)
    with suppress(StorageError, OSError, ValueError):
        fitted = model if fitter == run.id else load_model(source / DETECTOR)
        # That run may have been made again since, with other texts as normal.
        if np.array_equal(fitted.reference.counts.indptr, model.reference.counts.indptr):
            return replace(
                model, excerpts=fitted.excerpts or tuple(json.loads((source / EXCERPTS).read_bytes()))
            )
    return model


@dataclass(frozen=True)
class CorpusRun(AnalysedCorpus):
    run: Run
    asked_for: CorpusSettings | None  # None where a saved detector was used

    def again(self, settings: CorpusSettings | None, columns: ColumnChoice) -> Request:
        """The same rows against the same reference, with other settings."""
        return replace(self.run.request, settings=_settings(settings, columns))

    def without(self, set_aside: Sequence[SetAside]) -> Request:
        """The same analysis, of the data set's other rows."""
        return self.again(self.asked_for, self.choice).with_file(SET_ASIDE, set_aside_bytes(set_aside))


def open_corpus_run(run: Run) -> CorpusRun:
    run.verify()
    request = run.request
    corpus = load_corpus(run.data_set.input(CORPUS, request.inputs[CORPUS]))
    scored, places = load_scored(run.folder / FINDINGS), load_file(run.folder / MAP)["places"]
    if set_aside := load_set_aside(run.input(SET_ASIDE)):
        total = len(corpus.texts)
        rows, own_places = kept_rows(total, set_aside), places
        scored, places = scored.spread(rows, total), np.zeros((total, 2), places.dtype)
        places[rows] = own_places
    return CorpusRun(
        run=run,
        corpus=corpus,
        model=_model_of(run),
        scored=scored,
        places=places,
        asked_for=CorpusSettings(**request.settings["fit"]) if "fit" in request.settings else None,
        choice=ColumnChoice(**request.settings.get("columns", {})),
        compared_with=request.compared_with,
        set_aside=set_aside,
    )
