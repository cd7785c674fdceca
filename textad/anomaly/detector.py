"""The corpus analysis as a scikit-learn estimator."""

import unicodedata
from collections.abc import Iterable
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from textad.anomaly import reasons
from textad.anomaly.fitting import fit
from textad.anomaly.model import Model
from textad.anomaly.preparing.passages import Passages, prepare
from textad.anomaly.scoring import score
from textad.anomaly.settings import preset
from textad.anomaly.storage import load_model, save_model
from textad.encoders.base import DEFAULT_ENCODER, Encoder
from textad.errors import InputError
from textad.reading import Corpus
from textad.surrogates import encodable

Texts = Iterable[str] | Corpus


def _as_list(texts: Texts) -> list[str]:
    if isinstance(texts, Corpus):
        return texts.texts
    if isinstance(texts, str | bytes | PathLike | pd.DataFrame) or not isinstance(texts, Iterable):
        raise InputError("Give a list of texts, one column of a table, or what read_corpus returns.")
    rows = []
    for position, text in enumerate(texts):
        if not isinstance(text, str) and pd.isna(text) is not True:
            raise InputError(f"Item {position} is {type(text).__name__}, not text. Convert it with str().")
        # As the readers do, so that a list and a file give the same numbers.
        rows.append(unicodedata.normalize("NFC", encodable(text)) if isinstance(text, str) else "")
    return rows


class CorpusDetector(BaseEstimator):
    """Finds the texts that don't belong in a corpus. Higher scores are more anomalous.

    CVDD (Ruff et al., ACL 2019) gives the contexts; nearest neighbours give the default ranking.

    Parameters
    ----------
    encoder : a Hugging Face name, a model folder, word vectors by name or path, or "corpus".
    known_normal : whether `fit` is given clean reference texts rather than the corpus to search.
    false_alarm_rate : with `known_normal`, the share of normal texts that may be flagged (0.01).
    preset : "default", or "paper" for CVDD as published. It fills in each parameter left at None.
    method : "auto", "cvdd", "neighbours" or "ocsvm".
    contexts, penalty_weight, penalty, alpha_schedule, epochs, cleaning, pooling : see docs/corpus-methods.md.
    read_everything : read long texts to their end, in passages.

    Attributes
    ----------
    scores_, flags_ : arrays of shape (texts,) for the fitted texts. A text with no words scores NaN.
    results_ : the four `anomaly_*` columns for the fitted texts.
    threshold_ : texts that score above it are flagged.
    top_words_ : each context's name and words.
    notes_ : things worth knowing, such as a fallback to another encoder.

    Examples
    --------
    >>> detector = CorpusDetector().fit(read_corpus("tickets.csv"))  # doctest: +SKIP
    >>> detector.results_.nlargest(20, "anomaly_score")  # doctest: +SKIP
    """

    def __init__(
        self,
        *,
        encoder: str | PathLike[str] = DEFAULT_ENCODER,
        method: str | None = None,
        contexts: int | None = None,
        seed: int = 0,
        known_normal: bool = False,
        false_alarm_rate: float | None = None,
        read_everything: bool = False,
        preset: str = "default",
        penalty_weight: float | None = None,
        penalty: str | None = None,
        alpha_schedule: str | None = None,
        epochs: int | None = None,
        cleaning: str | None = None,
        pooling: str | None = None,
    ) -> None:
        self.encoder = encoder
        self.method = method
        self.contexts = contexts
        self.seed = seed
        self.known_normal = known_normal
        self.false_alarm_rate = false_alarm_rate
        self.read_everything = read_everything
        self.preset = preset
        self.penalty_weight = penalty_weight
        self.penalty = penalty
        self.alpha_schedule = alpha_schedule
        self.epochs = epochs
        self.cleaning = cleaning
        self.pooling = pooling

    def _adopt(self, model: Model, encoder: Encoder) -> None:
        self.threshold_ = model.threshold(false_alarm_rate=self.false_alarm_rate)
        self.top_words_ = {theme.name: list(theme.words) for theme in model.themes}
        self.notes_ = list(model.notes)
        self._model, self._encoder = model, encoder

    def _explain(self, passages: Passages) -> pd.DataFrame:
        scored = score(self._model, self._encoder, passages)
        scores = scored.scores.by(self._model.settings.method)
        return reasons.result_columns(self._model, scored, passages.rows, scores, self.threshold_)

    def fit(self, texts: Texts, y: None = None) -> Self:
        given = self.get_params()
        name, known_normal, _ = (given.pop(key) for key in ("preset", "known_normal", "false_alarm_rate"))
        settings = preset(name, **given)
        passages = prepare(_as_list(texts), settings.read_everything)
        self._adopt(*fit(passages, settings, bool(known_normal)))
        self.results_ = self._explain(passages)
        self.scores_ = self.results_["anomaly_score"].to_numpy()
        self.flags_ = self.results_["anomaly_flag"].to_numpy()
        return self

    def explain(self, texts: Texts) -> pd.DataFrame:
        """A row per text: anomaly_score, anomaly_flag, anomaly_context and anomaly_reason."""
        check_is_fitted(self, "threshold_")
        return self._explain(prepare(_as_list(texts), self._model.settings.read_everything))

    def decision_function(self, texts: Texts) -> np.ndarray:
        """Scores, shape (texts,)."""
        return self.explain(texts)["anomaly_score"].to_numpy()

    def predict(self, texts: Texts) -> np.ndarray:
        """True for each text that scores above `threshold_`."""
        return self.explain(texts)["anomaly_flag"].to_numpy()

    def fit_predict(self, texts: Texts, y: None = None) -> np.ndarray:
        return self.fit(texts).flags_

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file that `load`, the app and `textad score --model` read."""
        check_is_fitted(self, "threshold_")
        save_model(self._model, Path(path))

    @classmethod
    def load(cls, path: str | PathLike[str], *, false_alarm_rate: float | None = None) -> Self:
        """A fitted detector, without `scores_`, `flags_` and `results_`. The file holds no threshold."""
        model = load_model(Path(path))
        detector = cls(
            **asdict(model.settings), known_normal=model.known_normal, false_alarm_rate=false_alarm_rate
        )
        detector._adopt(model, model.load_encoder())
        return detector
