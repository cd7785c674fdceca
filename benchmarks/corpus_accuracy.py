"""The default ranking against PyOD's, the cut-off and the marked words.

python -m benchmarks.corpus_accuracy DATA
"""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.corpora import Mixture, arguments, mixtures, small_mixtures, untuned_mixtures
from textad.anomaly import pipeline
from textad.anomaly.fitting import Fitting
from textad.anomaly.model import Model
from textad.anomaly.scored import Scored
from textad.anomaly.scoring import score
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import CORPUS_ENCODER, Encoder
from textad.encoders.cache import EncodingCache

EXPLAINED = 20


_pyod_vectors: dict[str, np.ndarray] = {}


def pyod_scores(texts: list[str], cache: Path) -> np.ndarray:
    """PyOD's "fast" preset, with its own encoder run once for each text."""
    path = cache / f"pyod-{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        from pyod.models.embedding import EmbeddingOD
        from pyod.utils.encoders import resolve_encoder

        if fresh := [text for text in texts if text not in _pyod_vectors]:
            vectors = resolve_encoder(EmbeddingOD.for_text("fast").encoder).encode(fresh, show_progress=False)
            _pyod_vectors.update(zip(fresh, vectors, strict=True))
        detector = EmbeddingOD.for_text(
            "fast", encoder=lambda batch: np.array([_pyod_vectors[text] for text in batch])
        )
        np.save(path, detector.fit(texts).decision_scores_)
    return np.load(path)


def analyse(
    texts: list[str], cache: EncodingCache, settings: CorpusSettings
) -> tuple[Model, Encoder, Scored]:
    analysis = pipeline.analyse(texts, Fitting(settings), cache)
    return analysis.fitted.model, analysis.fitted.encoder, analysis.scored


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + text[end:]
    return text


def removal_drops(model: Model, encoder: Encoder, scored: Scored, texts: list[str]) -> tuple[float, float]:
    """The top texts' mean fall in score without their marked words, and without as many other content words."""
    random = np.random.default_rng(0)
    rows, edited = [], []
    for row in np.argsort(-scored.subject)[:EXPLAINED]:
        marked = scored.highlights(row).odd_spans
        others = [(a, b) for a, b in scored.word_spans[scored.words_of(row)].tolist() if (a, b) not in marked]
        if marked and len(others) >= len(marked):
            rows += [row, row]
            picked = [others[at] for at in random.choice(len(others), len(marked), replace=False)]
            edited += [_without(texts[row], marked), _without(texts[row], picked)]
    # An edited text stays in its original's group, so that it isn't compared with its original.
    table, originals = model.prepare(edited), model.prepare([texts[row] for row in rows])
    prints = table.fingerprints[table.text_of_row]
    groups = model.groups_of(originals.fingerprints[originals.text_of_row])[np.argsort(prints)]
    model = replace(model, fitted_fingerprints=np.sort(prints), fitted_groups=groups)
    drops = scored.subject[rows] - score(model, encoder, table).subject
    return float(drops[::2].mean()), float(drops[1::2].mean())


def measure(mixture: Mixture, folder: Path, cache: EncodingCache, raised: bool) -> dict[str, object]:
    """`raised`: whether the scores take in the other finders."""
    model, encoder, scored = analyse(mixture.texts, cache, CorpusSettings())
    scores = scored.scores.auto if raised else scored.subject
    flagged = scores > model.threshold()
    ours = average_precision_score(mixture.foreign, scores)
    theirs = average_precision_score(mixture.foreign, pyod_scores(mixture.texts, folder))
    clean_texts = [text for text, foreign in zip(mixture.texts, mixture.foreign, strict=True) if not foreign]
    clean_model, _, clean = analyse(clean_texts, cache, CorpusSettings())
    return {
        "corpus": mixture.name,
        "texts": len(mixture.texts),
        "AP": ours,
        "PyOD AP": theirs,
        "gain": ours - theirs,
        "precision": mixture.foreign[flagged].mean() if flagged.any() else np.nan,
        "recall": flagged[mixture.foreign].mean(),
        "clean flagged": ((clean.scores.auto if raised else clean.subject) > clean_model.threshold()).mean(),
        **dict(
            zip(
                ("marked drop", "other drop"),
                removal_drops(model, encoder, scored, mixture.texts),
                strict=True,
            )
        ),
    }


def gain(mixture: Mixture, folder: Path, cache: EncodingCache) -> tuple[str, float]:
    rankings = (
        analyse(mixture.texts, cache, CorpusSettings(epochs=1))[2].subject,
        pyod_scores(mixture.texts, folder),
    )
    ours, theirs = (average_precision_score(mixture.foreign, scores) for scores in rankings)
    return mixture.name, ours - theirs


def main() -> None:
    given = arguments(__doc__, ("tickets", "mixed", "draws", "untuned"))
    cache = EncodingCache(given.cache / "encodings.sqlite")
    if "tickets" in given.parts:
        tickets = next(mixtures(given.data))
        for settings in (CorpusSettings(), CorpusSettings(encoder=CORPUS_ENCODER)):
            auroc = roc_auc_score(tickets.foreign, analyse(tickets.texts, cache, settings)[2].scores.auto)
            print(f"tickets, {settings.encoder}: AUROC {auroc:.4f}", flush=True)
    for part, corpora in (("mixed", mixtures), ("untuned", untuned_mixtures)):
        if part in given.parts:
            rows = pd.DataFrame(
                [measure(mixture, given.cache, cache, part == "mixed") for mixture in corpora(given.data)]
            )
            rows = rows.set_index("corpus").astype(float)
            rows.loc["mean"] = rows.mean()
            print(rows.round(3).to_string(), flush=True)
    if "draws" in given.parts:
        gains = pd.DataFrame([gain(mixture, given.cache, cache) for mixture in small_mixtures(given.data)])
        print(
            gains.groupby(0)[1].agg(["mean", "std", "min", "max"]).rename_axis("AP gain").round(3).to_string()
        )


if __name__ == "__main__":
    main()
