"""The worker's side of a corpus run."""

import numpy as np
from safetensors.numpy import save

from textad.anomaly.fitting import ENOUGH_TEXTS, fit
from textad.anomaly.layout import map_places
from textad.anomaly.preparing.passages import Passages, prepare
from textad.anomaly.ranking.blend import provisional_scores
from textad.anomaly.reasons import one_line
from textad.anomaly.scoring import score
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.storage import load_model, save_model, save_scored
from textad.encoders.cache import EncodingCache
from textad.reading import load_corpus
from textad.runs.corpus_runs import CORPUS, DETECTOR, FINDINGS, MAP, REFERENCE
from textad.runs.execution import Task
from textad.text.languages import main_language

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


def execute(task: Task) -> str:
    task.progress("Preparing the texts", 0, 1)
    texts = load_corpus(task.inputs / CORPUS).texts
    cache = EncodingCache(task.encodings)
    if (task.inputs / DETECTOR).exists():
        model = load_model(task.inputs / DETECTOR)
        passages = prepare(texts, model.settings.read_everything)
        encoder = model.load_encoder(cache, task.progress)
    else:
        settings = CorpusSettings(**task.settings["fit"])
        fitted = passages = prepare(texts, settings.read_everything)
        if known_normal := (task.inputs / REFERENCE).exists():
            fitted = prepare(load_corpus(task.inputs / REFERENCE).texts, settings.read_everything)
        elif len(passages.leading) >= ENOUGH_TEXTS:
            task.preview(_preview(passages))
        model, encoder = fit(fitted, settings, known_normal, cache, task.progress, task.note)
        save_model(model, task.output / DETECTOR)
    scored = score(model, encoder, passages, task.progress)
    save_scored(scored, task.output / FINDINGS)
    task.progress("Drawing the map", 0, 1)
    (task.output / MAP).write_bytes(save({"places": map_places(scored, model.settings.seed)}))
    flagged = (scored.scores.by(model.settings.method) > model.threshold()).sum()
    return f"{flagged:,} of {len(texts):,} texts flagged"
