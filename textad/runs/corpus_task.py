"""The worker's side of a corpus run."""

import numpy as np
import pandas as pd
from safetensors.numpy import save

from textad.anomaly.fitting import ENOUGH_TEXTS, Fitting
from textad.anomaly.layout import map_places
from textad.anomaly.pipeline import Fitted, Listener, analyse
from textad.anomaly.preparing.other_columns import ColumnChoice, OtherColumns
from textad.anomaly.preparing.passages import Passages
from textad.anomaly.ranking.blend import provisional_scores
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.storage import load_model, save_model, save_scored
from textad.encoders.cache import EncodingCache
from textad.reading import load_corpus
from textad.runs.corpus_runs import CORPUS, DETECTOR, FINDINGS, MAP, REFERENCE
from textad.runs.execution import Preview, Task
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


def _saved_or_new(task: Task, cache: EncodingCache) -> Fitted | Fitting:
    if (task.inputs / DETECTOR).exists():
        model = load_model(task.inputs / DETECTOR)
        return Fitted(model, model.load_encoder(cache, task.progress))
    reference = load_corpus(task.inputs / REFERENCE).texts if (task.inputs / REFERENCE).exists() else None
    return Fitting(CorpusSettings(**task.settings["fit"]), reference)


def execute(task: Task) -> str:
    task.progress("Preparing the texts", 0, 1)
    corpus = load_corpus(task.inputs / CORPUS)
    texts, columns = corpus.texts, OtherColumns.of(corpus, ColumnChoice(**task.settings.get("columns", {})))
    del corpus  # a wide table would stay in memory for nothing
    cache = EncodingCache(task.encodings)
    using = _saved_or_new(task, cache)

    previews = _Previews(task, by_words=isinstance(using, Fitting) and using.reference is None)
    listener = Listener(
        task.progress,
        previews.prepared,
        previews.skimmed,
        warned=lambda note: task.note(note.worded("page")),
        fitted=lambda model: save_model(model, task.output / DETECTOR),
    )
    analysis = analyse(texts, using, cache, listener, columns=columns)
    model, scored = analysis.fitted.model, analysis.scored
    save_scored(scored, task.output / FINDINGS)
    task.progress("Drawing the map", 0, 1)
    (task.output / MAP).write_bytes(save({"places": map_places(scored, model.settings.seed)}))
    flagged = (scored.scores.by(model.settings.method) > model.threshold()).sum()
    return f"{flagged:,} of {counted(len(texts), 'text')} flagged"
