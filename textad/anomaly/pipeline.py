"""The corpus analysis from texts to scores. The API, the command and the worker all call `analyse`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textad.anomaly import reasons
from textad.anomaly.findings.finding import Finding
from textad.anomaly.fitting import Fitting, fit
from textad.anomaly.listing import listed
from textad.anomaly.model import Model
from textad.anomaly.passes.reading import FirstPass, Skims, unheard
from textad.anomaly.preparing.other_columns import OtherColumns
from textad.anomaly.preparing.passages import Passages, prepare
from textad.anomaly.preparing.trimming import Trimming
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
    skimmed: Skims = unheard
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
        return list(dict.fromkeys([*model.notes, *encoder.notes, *self.scored.found.notes, *cut]))

    def _ranked(self, method: str | None, threshold: float | None) -> tuple[np.ndarray, float]:
        model = self.fitted.model
        scores = self.scored.scores.by(method or model.settings.method)
        return scores, model.threshold(method) if threshold is None else threshold

    def columns(self, method: str | None = None, threshold: float | None = None) -> pd.DataFrame:
        """The four `anomaly_*` columns, by default with the model's own method and cut-off."""
        return reasons.result_columns(
            self.fitted.model, self.scored, self.texts, *self._ranked(method, threshold)
        )

    def findings(self, method: str | None = None, threshold: float | None = None) -> list[Finding]:
        return listed(self.fitted.model, self.scored, *self._ranked(method, threshold))


def analyse(
    texts: Sequence[str],
    using: Fitting | Fitted,
    cache: EncodingCache | None = None,
    listener: Listener | None = None,
    *,
    findings: bool = True,
    columns: OtherColumns | None = None,
) -> CorpusAnalysis:
    """Score `texts` with a model that is fitted now, or was before. No text is encoded twice.

    Leaving out the `findings` saves time and changes no score. Nor do the table's other `columns`.
    """
    listener = listener or Listener()
    if isinstance(using, Fitted):
        fitted, passages, is_new = using, using.model.prepare(texts), True
        first_pass = FirstPass(len(passages.texts), listener.skimmed)
        listener.prepared(passages)
    else:
        settings, fitted_on = using.settings, texts if using.reference is None else using.reference
        trimming, is_new = Trimming.of(fitted_on, settings.ignore), fitted_on is not texts
        passages = prepare(texts, settings.read_everything, trimming=trimming)
        first_pass = FirstPass(len(passages.texts), listener.skimmed)
        listener.prepared(passages)
        normal = prepare(fitted_on, settings.read_everything, trimming=trimming) if is_new else passages
        skims = unheard if is_new else first_pass.record
        fitted = Fitted(*fit(normal, using, cache, listener.progress, listener.warned, skims))
        listener.fitted(fitted.model)
    scored = score(
        fitted.model, fitted.encoder, passages, listener.progress, findings, is_new, columns, first_pass
    )
    return CorpusAnalysis(texts, fitted, scored)
