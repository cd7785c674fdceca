"""The corpus analysis from texts to scores. The API, the command and the worker all call `analyse`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from textad import limits
from textad.anomaly import migrations, reasons
from textad.anomaly.findings.finding import Finding
from textad.anomaly.findings.merging import merge
from textad.anomaly.fitting import Fitting, fit
from textad.anomaly.model import Model
from textad.anomaly.preparing.other_columns import OtherColumns
from textad.anomaly.preparing.table import prepare
from textad.anomaly.preparing.trimming import Trimming
from textad.anomaly.review.themes import ThemeList, list_themes
from textad.anomaly.scored import Scored
from textad.anomaly.scoring import Listener, score
from textad.anomaly.search.tags import guessed_values, tag_column
from textad.encoders.base import Encoder, EncoderChoice
from textad.encoders.cache import EncodingCache
from textad.notes import Note
from textad.progress import Progress, silent


@dataclass(frozen=True)
class Fitted:
    """A model with its encoder loaded, ready for any number of batches."""

    model: Model
    encoder: Encoder

    @classmethod
    def load(
        cls,
        model: Model,
        cache: EncodingCache | None = None,
        progress: Progress = silent,
        given: EncoderChoice | None = None,
    ) -> "Fitted":
        """`given` is the encoder's new place, or the object."""
        encoder = model.load_encoder(cache, progress, given)
        return cls(migrations.with_true_vectors(model, encoder, progress), encoder)

    def for_method(self, method: str) -> "Fitted":
        """Any ranking but the default has the model read every text."""
        if method == "auto" or self.model.screen is None:
            return self
        return replace(self, model=replace(self.model, screen=replace(self.model.screen, threshold=None)))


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
        """The four `anomaly_*` columns, by default with the model's own method and cut-off, and its tags."""
        model, scored = self.fitted.model, self.scored
        findings = self.findings(method, threshold)
        columns = reasons.result_columns(
            model, scored, self.texts, *self._ranked(method, threshold), findings
        )
        for name, values in guessed_values(model.tags, self.texts, scored.vectors, scored.subject).items():
            columns[tag_column(name)] = values
        return columns

    @cached_property
    def themes(self) -> ThemeList:
        return list_themes(self.fitted.model, self.scored, self.texts)

    def findings(self, method: str | None = None, threshold: float | None = None) -> list[Finding]:
        scores, threshold = self._ranked(method, threshold)
        return merge(self.scored.found, self.scored.own_scores(scores), threshold)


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
    listener, columns = listener or Listener(), columns or OtherColumns() if findings else None
    if isinstance(using, Fitted):
        listener.prepared(table := using.model.prepare(texts))
        return CorpusAnalysis(
            texts, using, score(using.model, using.encoder, table, listener, columns=columns)
        )
    normal = texts if using.reference is None else using.reference
    limits.ROWS.check(max(len(texts), len(normal)), "The corpus")
    trimming = Trimming.of(normal, using.settings.ignore)
    listener.prepared(table := prepare(texts, trimming, using.settings.seed))
    if using.reference is None:
        model, encoder, scored = fit(table, using, cache, listener, columns)
    else:
        model, encoder, _ = fit(prepare(normal, trimming, using.settings.seed), using, cache, listener, None)
        scored = score(model, encoder, table, listener, columns=columns)
    return CorpusAnalysis(texts, Fitted(model, encoder), scored)
