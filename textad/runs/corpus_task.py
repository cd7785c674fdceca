"""The worker's side of a corpus run."""

import numpy as np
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
from textad.runs.execution import Task
from textad.text.languages import main_language
from textad.wording import counted, one_line

PREVIEW_TEXTS = 20


def _preview(passages: Passages) -> list[tuple[int, str]]:
    scores = provisional_scores(passages, main_language(passages.distinct))
    leading = passages.leading
    texts = list(dict.fromkeys(passages.owners[leading[np.argsort(-scores[leading])]].tolist()))[
        :PREVIEW_TEXTS
    ]
    return [
        (int(np.argmax(passages.text_of_row == text)), one_line(passages.distinct[text], 300))
        for text in texts
    ]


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

    def prepared(passages: Passages) -> None:
        if not (task.inputs / REFERENCE).exists() and len(passages.leading) >= ENOUGH_TEXTS:
            task.preview(_preview(passages))

    listener = Listener(
        task.progress,
        prepared,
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
