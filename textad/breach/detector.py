"""The document question as a scikit-learn style estimator."""

from os import PathLike, fspath
from typing import Self

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from textad.breach.analysis import BreachSettings, analyse, plain_document
from textad.breach.left_out import limiting_lines
from textad.breach.lenses import DEFAULT_LENS
from textad.breach.verdict import check_threshold, decide
from textad.encoders.base import DEFAULT_ENCODER, EncoderChoice
from textad.errors import InputError
from textad.notes import worded
from textad.reading import Document


class BreachDetector(BaseEstimator):
    """Find where the style of one document changes.

    Parameters
    ----------
    lens : str, default "style"
        "style" (changes of writer), "any" (style or subject) or "outliers" (Safin and Kuznetsova, 2017).
    encoder : str, path or object, default "sentence-transformers/all-MiniLM-L6-v2"
        What compares subjects: a hub name, a model folder, a word-vector or skip-thought file, or an object
        whose `encode(texts)` gives a row per text, such as a SentenceTransformer. "corpus" downloads
        nothing, not even the style model.
    threshold : float, optional
        Higher gives fewer borders. None is the lens's calibrated default.
    skip_quoted : bool, default True
        Under "style", leave out quotations, headings and references.

    Attributes
    ----------
    borders_ : list of int
        The character offset at which each new passage starts.
    sentences_ : list of (int, int)
        Each sentence's start and end, as character offsets.
    scores_ : array of shape (sentences,)
        On the threshold's scale; NaN for a sentence left out.
    answer_ : str
        The result in plain words.
    left_out_ : list of str
        For each sentence, "quotation", "heading" or "reference", or "" if it was compared.
    notes_ : list of str
        Anything that limits the result, such as a left-out passage that would have been marked, or a model
        that could not be downloaded.

    Examples
    --------
    >>> BreachDetector(encoder="corpus").fit("One sentence is not enough.").answer_
    'Too short to tell'
    """

    def __init__(
        self,
        lens: str = DEFAULT_LENS,
        *,
        encoder: EncoderChoice | PathLike[str] = DEFAULT_ENCODER,
        threshold: float | None = None,
        skip_quoted: bool = True,
    ) -> None:
        self.lens = lens
        self.encoder = encoder
        self.threshold = threshold
        self.skip_quoted = skip_quoted

    def fit(self, document: str | Document, y: None = None) -> Self:
        """Read one text or `Document`, and set the attributes. `y` is ignored."""
        if not isinstance(document, str | Document):
            raise InputError(
                f"Expected one text or Document, not a {type(document).__name__}. "
                "For a file, call read_document first."
            )
        check_threshold(self.threshold)
        if isinstance(self.encoder, str | PathLike):
            name, given = fspath(self.encoder), None
        elif self.encoder is None:
            raise InputError("The encoder is None. Leave it out for the default.")
        else:
            name, given = f"{type(self.encoder).__name__} object", self.encoder
        settings = BreachSettings(self.lens, name, bool(self.skip_quoted))
        self._analysis = analyse(
            plain_document(document) if isinstance(document, str) else document, settings, encoder=given
        )
        verdict = decide(self._analysis, self.threshold)
        self.borders_ = list(verdict.borders)
        self.sentences_ = list(self._analysis.sentences)
        self.scores_ = verdict.statistic.copy()
        self.answer_ = verdict.answer
        self.left_out_ = list(self._analysis.skipped)
        self.notes_ = worded([*self._analysis.notes, *limiting_lines(self._analysis, verdict)], "python")
        return self

    def predict(self, threshold: float | None = None) -> list[int]:
        """The fitted document's borders at another threshold, without reading it again."""
        check_is_fitted(self)
        return list(decide(self._analysis, self.threshold if threshold is None else threshold).borders)

    def fit_predict(self, document: str | Document, y: None = None) -> list[int]:
        """Fit, and give `borders_`."""
        return self.fit(document).borders_
