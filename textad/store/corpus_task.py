"""The worker's side of a corpus run."""

from dataclasses import replace
from functools import partial

import numpy as np
from safetensors.numpy import save

from textad.anomaly.fitting import Fitting
from textad.anomaly.layout import map_places
from textad.anomaly.pipeline import Fitted, Listener, analyse
from textad.anomaly.preparing.other_columns import ColumnChoice, OtherColumns
from textad.anomaly.preparing.table import TextTable
from textad.anomaly.ranking.provisional import provisional_scores
from textad.anomaly.review.analysed import kept_rows
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.storage import load_model, save_model, save_scored
from textad.anomaly.training import ENOUGH_TEXTS
from textad.files import write_json
from textad.reading import Corpus, load_corpus
from textad.store.corpus_runs import DETECTOR, EXCERPTS, FINDINGS, MAP, REFERENCE, SET_ASIDE, load_set_aside
from textad.store.execution import Preview, Task
from textad.store.request import CORPUS
from textad.wording import counted, one_line

PREVIEW_TEXTS = 20


def _preview(task: Task, table: TextTable, scores: np.ndarray, by_student: bool) -> None:
    """Show the most unusual texts so far. Duplicates count once."""
    leading = table.leading[table.leading < len(scores)]
    top = leading[np.argsort(-scores[leading])[:PREVIEW_TEXTS]]
    task.preview(Preview([one_line(table.texts[text], 300) for text in top], by_student))


def _saved_or_new(task: Task) -> Fitted | Fitting:
    if task.has(DETECTOR):
        return Fitted.load(load_model(task.input(DETECTOR)), task.data_set.cache, task.progress)
    reference = load_corpus(task.input(REFERENCE)).texts if task.has(REFERENCE) else None
    return Fitting(CorpusSettings(**task.settings["fit"]), reference)


def _corpus(task: Task) -> Corpus:
    """Without the rows that are set aside."""
    corpus = load_corpus(task.input(CORPUS))
    if not task.has(SET_ASIDE):
        return corpus
    rows = kept_rows(len(corpus.texts), load_set_aside(task.input(SET_ASIDE)))
    table = corpus.table.iloc[rows].reset_index(drop=True)
    return replace(corpus, table=table, texts=[corpus.texts[row] for row in rows])


def execute(task: Task) -> str:
    task.progress("Preparing the texts", 0, 1)
    corpus = _corpus(task)
    texts, columns = corpus.texts, OtherColumns.of(corpus, ColumnChoice(**task.settings.get("columns", {})))
    del corpus  # a wide table would stay in memory for nothing
    using = _saved_or_new(task)

    def prepared(table: TextTable) -> None:
        if isinstance(using, Fitting) and using.reference is None and len(table.leading) >= ENOUGH_TEXTS:
            _preview(task, table, provisional_scores(table), by_student=False)

    listener = Listener(
        task.progress,
        prepared,
        partial(_preview, task, by_student=True),
        lambda note: task.note(note.worded("page")),
    )
    analysis = analyse(texts, using, task.data_set.cache, listener, columns=columns)
    model, scored = analysis.fitted.model, analysis.scored
    save_scored(scored, task.output / FINDINGS)
    if isinstance(using, Fitting):
        save_model(model, task.output / DETECTOR)
        write_json(task.output / EXCERPTS, model.excerpts)
    task.progress("Drawing the map", 0, 1)
    (task.output / MAP).write_bytes(save({"places": map_places(scored, model.settings.seed)}))
    flagged = (scored.scores.by(model.settings.method) > model.threshold()).sum()
    return f"{flagged:,} of {counted(len(texts), 'text')} flagged"
