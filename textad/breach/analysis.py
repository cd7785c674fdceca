"""The slow step: read a document once, so that any threshold is then cheap to try."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from textad import limits
from textad.breach.lenses import read_with
from textad.breach.prose import paragraph_starts, read_prose
from textad.breach.scores import Scores
from textad.breach.skipping import HEADING, skip_reasons
from textad.encoders.base import DEFAULT_ENCODER
from textad.errors import InputError
from textad.progress import Progress, silent
from textad.reading import Document
from textad.text.sentences import sentence_spans
from textad.text.words import Span
from textad.version import __version__

LENSES = {
    "style": "changes of writing style, as blind to subject as it can be",
    "any": "changes of style or subject",
    "outliers": "sentences unlike the rest, by Safin and Kuznetsova's method",
}


@dataclass(frozen=True)
class BreachSettings:
    lens: str = "style"
    encoder: str = DEFAULT_ENCODER
    skip_quoted: bool = True  # under `style` only

    def __post_init__(self) -> None:
        if self.lens not in LENSES:
            raise InputError(f"There is no lens {self.lens!r}. Choose one of {', '.join(LENSES)}.")


@dataclass(frozen=True, eq=False)
class Analysis:
    document: Document
    settings: BreachSettings
    sentences: tuple[Span, ...] = field(repr=False)
    skipped: tuple[str, ...] = field(repr=False)  # per sentence: why it was left out, or ""
    vectors: np.ndarray = field(repr=False)  # (sentences, width): what the heatmap shows; zeros if left out
    subject_vectors: np.ndarray = field(repr=False)
    scores: Scores = field(repr=False)
    notes: tuple[str, ...] = ()
    offline: bool = False  # a default model could not be downloaded
    version: str = __version__

    def __post_init__(self) -> None:
        for array in (self.vectors, self.subject_vectors, self.scores.statistic, self.scores.border_strength):
            array.flags.writeable = False

    @property
    def default_threshold(self) -> float:
        return self.scores.default_threshold

    @property
    def threshold_range(self) -> tuple[float, float, float]:
        """Low, high and step, for a slider."""
        return self.scores.threshold_range

    @cached_property
    def starts_paragraph(self) -> np.ndarray:
        return paragraph_starts(self.document.text, self.sentences)

    def sentence(self, index: int) -> str:
        return self.document.text[slice(*self.sentences[index])]


def plain_document(text: str, name: str = "text") -> Document:
    return Document(name, text, hashlib.sha256(text.encode("utf-8", "replace")).hexdigest())


def _spread(values: np.ndarray, kept: np.ndarray, count: int, filler: float, dtype: type) -> np.ndarray:
    spread: np.ndarray = np.full((count, *values.shape[1:]), filler, dtype)
    spread[kept] = values
    return spread


def _border_homes(kept: np.ndarray, skipped: tuple[str, ...], starts_paragraph: np.ndarray) -> np.ndarray:
    """A border before a compared sentence moves up past the heading or opening quotation that leads to it."""
    homes = kept.copy()
    for at, index in enumerate(kept):
        while index and skipped[index - 1]:
            if starts_paragraph[index] and skipped[index - 1] != HEADING:
                break
            index -= 1
        homes[at] = index if starts_paragraph[index] else kept[at]
    return homes


def analyse(document: Document, settings: BreachSettings, progress: Progress = silent) -> Analysis:
    limits.TEXT_CHARACTERS.check(len(document.text), document.name)
    progress("Finding the sentences", 0, 1)
    spans = tuple(sentence_spans(document.text))
    count = len(spans)
    limits.SENTENCES.check(count, document.name)
    skipping = settings.lens == "style" and settings.skip_quoted
    skipped = skip_reasons(document, spans) if skipping else ("",) * count
    kept = np.flatnonzero([not reason for reason in skipped])
    prose = read_prose(document.text, spans)
    reading = read_with(settings.lens, prose.take(kept), settings.encoder, progress)

    homes = _border_homes(kept, skipped, prose.starts_paragraph)
    scores = replace(
        reading.scores,
        statistic=_spread(reading.scores.statistic, kept, count, np.nan, np.float64),
        border_strength=_spread(reading.scores.border_strength, homes, count, np.nan, np.float64),
    )
    return Analysis(
        document,
        settings,
        spans,
        skipped,
        vectors=_spread(reading.vectors, kept, count, 0, np.float16),
        subject_vectors=_spread(reading.subject_vectors, kept, count, 0, np.float16),
        scores=scores,
        notes=reading.notes,
        offline=reading.offline,
    )
