"""The worker's side of a corpus run."""

from dataclasses import replace

import numpy as np
import pandas as pd
from safetensors.numpy import save

from textad.anomaly.fitting import ENOUGH_TEXTS, Fitting
from textad.anomaly.layout import map_places
from textad.anomaly.pipeline import Fitted, Listener, analyse
from textad.anomaly.preparing.other_columns import ColumnChoice, OtherColumns
from textad.anomaly.preparing.passages import Passages
from textad.anomaly.ranking.blend import provisional_scores
from textad.anomaly.review.analysed import kept_rows
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.storage import load_model, save_model, save_scored
from textad.files import write_json
from textad.reading import Corpus, load_corpus
from textad.store.corpus_runs import DETECTOR, EXCERPTS, FINDINGS, MAP, REFERENCE, SET_ASIDE, load_set_aside
from textad.store.execution import Preview, Task
from textad.store.request import CORPUS
from textad.text.languages import main_language
from textad.wording import counted, one_line

PREVIEW_TEXTS = 20


class _Previews:
    """The most unusual texts so far: first by their words alone, then by the first pass."""

    def __init__(self, task: Task, by_words: bool) -> None:
        self._task, self._by_words = task, by_words

    def prepared(self, passages: Passages) -> None:
        self._passages, self._top = passages, pd.Series(dtype=np.float32)
        if self._by_words and len(passages.leading) >= ENOUGH_TEXTS:
            scores = provisional_scores(passages, main_language(passages.distinct))
            self._show(self._by_text(np.arange(len(scores)), scores).nlargest(PREVIEW_TEXTS), skimmed=False)

    def skimmed(self, positions: np.ndarray, scores: np.ndarray) -> None:
        known = pd.concat([self._top, self._by_text(positions, scores)]).groupby(level=0).max()
        before, self._top = self._top, known.nlargest(PREVIEW_TEXTS)
        if not self._top.index.equals(before.index):
            self._show(self._top, skimmed=True)

    def _by_text(self, positions: np.ndarray, scores: np.ndarray) -> pd.Series:
        """Duplicates count once."""
        owners = self._passages.owners[positions]
        leading = self._passages.group_of_text[owners] == owners
        return pd.Series(scores[leading]).groupby(owners[leading]).max()

    def _show(self, top: pd.Series, skimmed: bool) -> None:
        texts = [one_line(self._passages.distinct[text], 300) for text in top.index]
        self._task.preview(Preview(texts, skimmed))


def _saved_or_new(task: Task) -> Fitted | Fitting:
    if task.has(DETECTOR):
        model = load_model(task.input(DETECTOR))
        return Fitted(model, model.load_encoder(task.data_set.cache, task.progress))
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

    previews = _Previews(task, by_words=isinstance(using, Fitting) and using.reference is None)
    listener = Listener(
        task.progress,
        previews.prepared,
        previews.skimmed,
        warned=lambda note: task.note(note.worded("page")),
        fitted=lambda model: save_model(model, task.output / DETECTOR),
    )
    analysis = analyse(texts, using, task.data_set.cache, listener, columns=columns)
    model, scored = analysis.fitted.model, analysis.scored
    save_scored(scored, task.output / FINDINGS)
    if isinstance(using, Fitting):
        write_json(task.output / EXCERPTS, model.excerpts)
    task.progress("Drawing the map", 0, 1)
    (task.output / MAP).write_bytes(save({"places": map_places(scored, model.settings.seed)}))
    flagged = (scored.scores.by(model.settings.method) > model.threshold()).sum()
    return f"{flagged:,} of {counted(len(texts), 'text')} flagged"
