"""The document question as a scikit-learn style estimator."""

from typing import Self

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from textad.breach.analysis import BreachSettings, analyse, plain_document
from textad.breach.verdict import check_threshold, decide
from textad.encoders.base import DEFAULT_ENCODER
from textad.errors import InputError
from textad.reading import Document


class BreachDetector(BaseEstimator):
    """Find where the style of one document changes.

    Parameters
    ----------
    lens : "style" (changes of writer), "any" (style or subject) or "outliers" (Safin and Kuznetsova, 2017).
    encoder : a hub name, model folder or word-vector file, or "corpus" to download nothing.
    threshold : higher gives fewer borders. None is the lens's calibrated default.
    skip_quoted : under "style", leave out quotations, headings and the reference list.

    Attributes
    ----------
    borders_ : list of int, the character offset at which each new passage starts.
    sentences_ : list of (start, end) character offsets.
    scores_ : array of shape (sentences,), on the threshold's scale; NaN for a sentence left out.
    answer_ : the result in plain words.
    notes_ : list of str, anything that limits the result, such as a model that could not be downloaded.

    Examples
    --------
    >>> BreachDetector(encoder="corpus").fit("One sentence is not enough.").answer_
    'Too short to tell'
    """

    def __init__(
        self,
        lens: str = "style",
        *,
        encoder: str = DEFAULT_ENCODER,
        threshold: float | None = None,
        skip_quoted: bool = True,
    ) -> None:
        self.lens = lens
        self.encoder = encoder
        self.threshold = threshold
        self.skip_quoted = skip_quoted

    def fit(self, document: str | Document, y: None = None) -> Self:
        if not isinstance(document, str | Document):
            raise InputError(
                f"Expected one text or Document, not a {type(document).__name__}. "
                "For a file, call read_document first."
            )
        check_threshold(self.threshold)
        settings = BreachSettings(self.lens, str(self.encoder), bool(self.skip_quoted))
        self._analysis = analyse(
            plain_document(document) if isinstance(document, str) else document, settings
        )
        verdict = decide(self._analysis, self.threshold)
        self.borders_ = list(verdict.borders)
        self.sentences_ = list(self._analysis.sentences)
        self.scores_ = verdict.statistic.copy()
        self.answer_ = verdict.answer
        self.notes_ = list(self._analysis.notes)
        return self

    def predict(self, threshold: float | None = None) -> list[int]:
        """The fitted document's borders at another threshold, without reading it again."""
        check_is_fitted(self)
        return list(decide(self._analysis, self.threshold if threshold is None else threshold).borders)

    def fit_predict(self, document: str | Document, y: None = None) -> list[int]:
        return self.fit(document).borders_
