"""The corpus analysis as a scikit-learn estimator."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from textad.anomaly import reasons
from textad.anomaly.fitting import Fitting
from textad.anomaly.model import Model
from textad.anomaly.pipeline import Fitted, analyse
from textad.anomaly.preparing.other_columns import ColumnChoice, OtherColumns, with_files_as_partitions
from textad.anomaly.search.search import Prior, Search, SearchIndex
from textad.anomaly.settings import preset
from textad.anomaly.storage import load_model, save_model
from textad.encoders.base import AUTO_ENCODER, Encoder, EncoderChoice
from textad.encoders.loading import portable_name
from textad.encoders.same_encoder import name_of
from textad.errors import InputError
from textad.notes import worded
from textad.reading import Corpus
from textad.surrogates import encodable
from textad.wording import counted

Texts = Iterable[str] | Corpus
# No part of a saved detector. In the order of ColumnChoice.
_ABOUT_THE_TABLE = ("time_column", "label_column", "date_order", "answer_column", "partition_column")


def _object(encoder: Any) -> EncoderChoice | None:
    return None if isinstance(encoder, str | PathLike) else encoder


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

    CVDD (Ruff et al., ACL 2019) gives the themes' words; nearest neighbours give the themes and the default ranking.

    Parameters
    ----------
    encoder : a Hugging Face name, a model folder, word vectors by name or path, "corpus", or an object whose
        `encode(texts)` gives one vector per text, such as a SentenceTransformer. The default,
        "auto", is MiniLM for English texts and multilingual MiniLM for others.
    method : the ranking: "auto", "cvdd", "neighbours" or "ocsvm".
    contexts : the number of themes, found by CVDD alone. By default there are as many as the corpus has.
    seed : the same seed gives the same result.
    known_normal : whether `fit` is given clean reference texts rather than the corpus to search.
    false_alarm_rate : with `known_normal`, the share of normal texts that may be flagged (0.01).
    read_everything : have the encoder read every text of a large corpus, rather than a sample and the unusual ones.
    preset : "default", or "paper" for CVDD as published. It fills in each parameter left at None.
    penalty_weight : the weight of CVDD's penalty, the paper's lambda.
    penalty : what that penalty keeps orthogonal: "contexts" or "attention".
    alpha_schedule : how hard each text is drawn to its nearest context: "sharp", "annealed" or "zero".
    epochs : CVDD's training length. By default a few hundred steps, whatever the corpus's size.
    cleaning : which words CVDD reads: "standard", or "paper" for no digits or words under three letters.
    pooling : how "ocsvm" pools word vectors: "mean", "tfidf" or "max".
    ignore : words or phrases to leave out of every text, in any letter case.
    time_column : the column of dates, to find subjects that are new. The texts must come from `read_corpus`.
    label_column : the column of categories or ratings, to find texts that contradict it. Likewise.
    date_order : "day", "month" or "year": what comes first in a date like 01/02/03, where the dates don't show it.
    answer_column : of several text columns, the one that answers the others. By default its name tells.
    partition_column : the column that says "train" or "test", to find leaks. Files named so are used unasked.

    Attributes
    ----------
    scores_ : floats of shape (texts,), for the fitted texts. A text with no words scores NaN.
    flags_ : booleans of shape (texts,): whether each score is above `threshold_`.
    results_ : the four `anomaly_*` columns for the fitted texts. It is indexed by position, from 0, whatever
        index the texts had; `join` puts it beside your own table.
    findings_ : what was found, most important first: the dicts that `textad score --findings` writes, each
        with "kind", "title", "why", "band" and "rows" (positions from 0, strongest first).
    themes_ : largest first, the dicts that `textad score --themes` writes, each with "name", "words", "parent",
        "distance" and "rows" (most typical first).
    threshold_ : texts that score above it are flagged.
    top_words_ : each theme's name and words.
    notes_ : strings worth reading, such as a fallback to another encoder.

    Examples
    --------
    >>> detector = CorpusDetector().fit(read_corpus("tickets.csv"))  # doctest: +SKIP
    >>> detector.results_.nlargest(20, "anomaly_score")  # doctest: +SKIP
    """

    def __init__(
        self,
        *,
        encoder: EncoderChoice | PathLike[str] = AUTO_ENCODER,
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
        ignore: Sequence[str] | None = None,
        time_column: str | None = None,
        label_column: str | None = None,
        date_order: str | None = None,
        answer_column: str | None = None,
        partition_column: str | None = None,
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
        self.ignore = ignore
        self.time_column = time_column
        self.label_column = label_column
        self.date_order = date_order
        self.answer_column = answer_column
        self.partition_column = partition_column

    def _other_columns(self, texts: Texts) -> OtherColumns:
        choice = ColumnChoice(*(getattr(self, name) for name in _ABOUT_THE_TABLE))
        if isinstance(texts, Corpus):
            return OtherColumns.of(texts, with_files_as_partitions(texts, choice))
        if choice != ColumnChoice():
            raise InputError(
                "The parameters that name a column need the whole table. Give what read_corpus returns."
            )
        return OtherColumns()

    def _adopt(self, fitted: Fitted) -> None:
        self.threshold_ = fitted.model.threshold()
        self.top_words_ = {theme.name: list(theme.words) for theme in fitted.model.themes}
        self.notes_ = worded(fitted.model.notes, "python")
        self._model = fitted.model
        self._searches: dict[str, Search] = {}
        self._index: SearchIndex | None = None
        self._encoder: Encoder | None = fitted.encoder
        self._encoder_object = _object(self.encoder)

    def __getstate__(self) -> dict[str, Any]:
        """A copy loads the encoder again when it is first used."""
        state = super().__getstate__()
        return state | {"_encoder": None} if "_encoder" in state else state

    def fit(self, texts: Texts, y: None = None) -> Self:
        """Learn what is normal from `texts`, and score them."""
        given = self.get_params(deep=False)
        name, known_normal, rate = (given.pop(key) for key in ("preset", "known_normal", "false_alarm_rate"))
        given = {key: value for key, value in given.items() if key not in _ABOUT_THE_TABLE}
        encoder_object = _object(self.encoder)
        if encoder_object is not None:
            given["encoder"] = name_of(encoder_object)
        rows = _as_list(texts)
        analysis = analyse(
            rows,
            Fitting(preset(name, **given), rows if known_normal else None, rate, encoder_object),
            columns=self._other_columns(texts),
        )
        self._adopt(analysis.fitted)
        self.notes_ = worded(analysis.notes, "python")
        self.results_ = analysis.columns()
        self.findings_ = [finding.record() for finding in analysis.findings()]
        self.themes_ = [theme.record() for theme in analysis.themes.themes]
        self._searchable = rows, analysis.scored.vectors, analysis.scored.subject
        self.scores_ = self.results_["anomaly_score"].to_numpy()
        self.flags_ = self.results_["anomaly_flag"].to_numpy()
        return self

    def _fitted(self) -> Fitted:
        check_is_fitted(self, "threshold_")
        if self._encoder is None:
            self._encoder = self._model.load_encoder(given=self._encoder_object)
        return Fitted(self._tagged(), self._encoder)

    def explain(self, texts: Texts) -> pd.DataFrame:
        """A row per text: anomaly_score, anomaly_flag, anomaly_context and anomaly_reason."""
        fitted = self._fitted()
        return analyse(_as_list(texts), fitted, findings=False).columns(threshold=self.threshold_)

    def find(self, texts: Texts) -> list[dict[str, Any]]:
        """As `findings_`, for a new batch. It includes the subjects that the fitted texts lack."""
        fitted = self._fitted()
        analysis = analyse(_as_list(texts), fitted, columns=self._other_columns(texts))
        return [finding.record() for finding in analysis.findings(threshold=self.threshold_)]

    def search(self, description: str | None = None, *, name: str | None = None) -> Search:
        """Look among the fitted texts for what is described or, with no description, what you go on to mark.

        A search with a `name` is a tag: once it has three matches, `explain` guesses it and `save` keeps it.
        """
        fitted = self._fitted()
        if not hasattr(self, "_searchable"):
            raise InputError("A loaded detector has no texts of its own to search. Fit one on them.")
        if not isinstance(description, str | None):
            raise InputError(f"The description is {type(description).__name__}, not text. Give a few words.")
        self._index = self._index or SearchIndex.of(*self._searchable)
        embed = fitted.encoder.embed if fitted.model.word_table is None else None
        search = Search(self._index, Prior.of(self._index, _as_list([description or ""])[0], embed))
        if name:
            self._searches[encodable(name)] = search
        return search

    def _tagged(self) -> Model:
        learnt = Search.learnt(self._searches)
        return replace(self._model, tags=(learnt,)) if learnt else self._model

    def join(self, table: pd.DataFrame) -> pd.DataFrame:
        """A copy of `table`, with its own index and the `results_` columns. Its rows are the fitted texts, in order."""
        check_is_fitted(self, "threshold_")
        if not hasattr(self, "results_"):
            raise InputError(
                "A loaded detector has no results of its own to join. Score texts with explain()."
            )
        if len(table) != len(self.results_):
            raise InputError(
                f"The table has {counted(len(table), 'row')}, but {len(self.results_):,} texts were fitted. "
                "Give the table that the texts came from, filtered in the same way."
            )
        return reasons.beside(table, self.results_).set_axis(table.index)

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
        save_model(self._tagged(), Path(path))

    @classmethod
    def load(
        cls,
        path: str | PathLike[str],
        *,
        false_alarm_rate: float | None = None,
        encoder: EncoderChoice | PathLike[str] | None = None,
    ) -> Self:
        """A fitted detector, without `scores_`, `flags_`, `results_`, `findings_` and `themes_`.

        `false_alarm_rate` replaces the saved one. `encoder` is where the detector's encoder has moved to, or
        the object that it was fitted with; any other is refused.
        """
        model, given = (
            load_model(Path(path)).at_rate(false_alarm_rate),
            str(encoder) if isinstance(encoder, PathLike) else encoder,
        )
        fitted = Fitted.load(model, given=given)
        model = fitted.model
        if isinstance(given, str):
            model = replace(model, settings=replace(model.settings, encoder=portable_name(given)))
        parameters: dict[str, Any] = asdict(model.settings) | ({} if given is None else {"encoder": given})
        detector = cls(**parameters, known_normal=model.known_normal, false_alarm_rate=model.false_alarm_rate)
        detector._adopt(Fitted(model, fitted.encoder))
        return detector
