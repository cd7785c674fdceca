"""Evaluations in the worker: asking, doing and opening."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from textad.breach.analysis import BreachSettings
from textad.evaluation.datasets import from_corpus, load_dataset
from textad.evaluation.one_class import OneClassResult, OneClassSettings, Outcome, evaluate_one_class
from textad.evaluation.threshold_curves import Curve, CurvesResult, evaluate_thresholds
from textad.evaluation.truths import DocumentSet
from textad.files import file_stamp, write_json
from textad.reading import Corpus, load_corpus
from textad.store.corpus_runs import corpus_bytes, table_key
from textad.store.document_runs import load_documents, request_over
from textad.store.execution import Task
from textad.store.request import CORPUS, DOCUMENTS, Request
from textad.store.run import Run

RESULT = "result.json"


def _protocol(settings: OneClassSettings) -> dict[str, object]:
    return {
        "protocol": asdict(settings),
        "encoder_files": [file_stamp(settings.encoder), file_stamp(settings.auto_encoder)],
    }


def dataset_request(name: str, folder: str, settings: OneClassSettings) -> Request:
    return Request(
        "evaluation", name, _protocol(settings) | {"dataset": name, "folder": folder}, members=(name,)
    )


def labelled_request(corpus: Corpus, label: str, split: str | None, settings: OneClassSettings) -> Request:
    described = _protocol(settings) | {"label_column": label, "split_column": split}
    request = Request("evaluation", corpus.name, described, members=(table_key(corpus),))
    return request.with_file(CORPUS, corpus_bytes(corpus))


def curves_request(documents: DocumentSet, candidates: Sequence[BreachSettings]) -> Request:
    described = {
        "candidates": [asdict(settings) for settings in candidates],
        "encoder_files": [file_stamp(settings.encoder) for settings in candidates],
    }
    return request_over(documents, "evaluation", described)


def execute(task: Task) -> str:
    asked = task.settings
    if "candidates" in asked:
        given = load_documents(task.input(DOCUMENTS))
        candidates = [BreachSettings(**settings) for settings in asked["candidates"]]
        truths = [given.truths[document.name] for document in given.documents]
        curves = evaluate_thresholds(given.documents, truths, candidates, task.progress)
        curves.notes.extend(given.problems)
        write_json(task.output / RESULT, asdict(curves))
        return f"Best WinF {curves.best_curve.best_metrics.win_f:.2f}"
    settings = OneClassSettings(**asked["protocol"])
    if "dataset" in asked:
        corpus = load_dataset(
            asked["dataset"], Path(asked["folder"]) if asked["folder"] else None, task.progress
        )
    else:
        corpus = from_corpus(
            load_corpus(task.input(CORPUS)), asked["label_column"], asked["split_column"], settings.seed
        )
    result = evaluate_one_class(corpus, settings, task.data_set.cache, task.progress)
    write_json(task.output / RESULT, asdict(result))
    return f"One-class AUROC of {', '.join(settings.methods)}"


def open_evaluation(run: Run) -> OneClassResult | CurvesResult:
    run.verify()
    stored = json.loads((run.folder / RESULT).read_bytes())
    if "curves" in stored:
        return CurvesResult(**stored | {"curves": [Curve(**curve) for curve in stored["curves"]]})
    return OneClassResult(**stored | {"outcomes": [Outcome(**outcome) for outcome in stored["outcomes"]]})
