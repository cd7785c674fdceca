"""The corpus analysis from texts to scores. The API, the command and the worker all call `analyse`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from textad.anomaly import reasons
from textad.anomaly.fitting import Fitting, fit
from textad.anomaly.model import Model
from textad.anomaly.preparing.passages import Passages, prepare
from textad.anomaly.scored import Scored
from textad.anomaly.scoring import score
from textad.encoders.base import Encoder
from textad.encoders.cache import EncodingCache
from textad.notes import Note
from textad.progress import Progress, silent


@dataclass(frozen=True)
class Fitted:
    """A model with its encoder loaded, ready for any number of batches."""

    model: Model
    encoder: Encoder


@dataclass(frozen=True)
class Listener:
    """Who hears of each step as soon as it is done."""

    progress: Progress = silent
    prepared: Callable[[Passages], None] = lambda passages: None
    warned: Callable[[Note], None] = lambda note: None  # of what can't wait; it is among the notes too
    fitted: Callable[[Model], None] = lambda model: None


@dataclass(frozen=True)
class CorpusAnalysis:
    texts: Sequence[str]
    fitted: Fitted
    scored: Scored

    @property
    def notes(self) -> list[Note]:
        """Of the model and of this scoring."""
        model, encoder = self.fitted.model, self.fitted.encoder
        cut = model.cut_notes(int(self.scored.cut.sum()), len(self.scored))
        return list(dict.fromkeys([*model.notes, *encoder.notes, *cut]))

    def columns(self, method: str | None = None, threshold: float | None = None) -> pd.DataFrame:
        """The four `anomaly_*` columns, by default with the model's own method and cut-off."""
        model = self.fitted.model
        scores = self.scored.scores.by(method or model.settings.method)
        threshold = model.threshold(method) if threshold is None else threshold
        return reasons.result_columns(model, self.scored, self.texts, scores, threshold)


def analyse(
    texts: Sequence[str],
    using: Fitting | Fitted,
    cache: EncodingCache | None = None,
    listener: Listener | None = None,
) -> CorpusAnalysis:
    """Score `texts` with a model that is fitted now, or was before. No text is encoded twice."""
    listener = listener or Listener()
    if isinstance(using, Fitted):
        fitted, passages = using, using.model.prepare(texts)
    else:
        passages = normal = prepare(texts, using.settings.read_everything)
        listener.prepared(passages)
        if using.reference is not None and using.reference is not texts:
            normal = prepare(using.reference, using.settings.read_everything)
        fitted = Fitted(*fit(normal, using, cache, listener.progress, listener.warned))
        listener.fitted(fitted.model)
    scored = score(fitted.model, fitted.encoder, passages, listener.progress)
    return CorpusAnalysis(texts, fitted, scored)
