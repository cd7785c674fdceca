"""The slow step: read a document once, so that any threshold is then cheap to try."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np

from textad import limits
from textad.breach.lenses import DEFAULT_LENS, LENSES
from textad.breach.lenses.base import Lens
from textad.breach.measuring import MadeWith, MeasuredProse, measure
from textad.breach.notes import EncoderNotDownloaded, StyleModelNotDownloaded
from textad.breach.prose import Prose, paragraph_starts, read_prose
from textad.breach.scores import LensScores, ThresholdRange
from textad.breach.skipping import HEADING, PASSAGE_WORDS, skip_reasons, unattributed
from textad.encoders.base import DEFAULT_ENCODER, EncoderChoice
from textad.errors import InputError, LimitError
from textad.notes import Note
from textad.progress import Progress, silent
from textad.reading import Document
from textad.text.sentences import sentence_spans
from textad.text.words import Span, word_spans
from textad.version import __version__

CHARACTERS_TOGETHER = 50_000  # bounds memory, and the wait for the next result
_SURELY_MAIN = 0.62  # no lens marks a larger share of a document


@dataclass(frozen=True)
class BreachSettings:
    lens: str = DEFAULT_LENS
    encoder: str = DEFAULT_ENCODER
    skip_quoted: bool = True  # under a lens that `skips_quoted`

    def __post_init__(self) -> None:
        if self.lens not in LENSES:
            raise InputError(f"There is no lens {self.lens!r}. Choose one of {', '.join(LENSES)}.")

    @property
    def skipping(self) -> bool:
        return self.skip_quoted and LENSES[self.lens].skips_quoted


class UnattributedRun(NamedTuple):
    """Sentences that were left out as a quotation, though it has no lead-in or citation."""

    first: int
    stop: int
    score: float  # had they been compared


@dataclass(frozen=True, eq=False)
class Analysis:
    document: Document
    settings: BreachSettings
    sentences: tuple[Span, ...] = field(repr=False)
    skipped: tuple[str, ...] = field(repr=False)  # per sentence: why it was left out, or ""
    vectors: np.ndarray = field(repr=False)  # (sentences, width): what the heatmap shows; zeros if left out
    subject_vectors: np.ndarray = field(repr=False)
    scores: LensScores = field(repr=False)
    made_with: MadeWith
    notes: tuple[Note, ...] = ()
    version: str = __version__
    unattributed: tuple[UnattributedRun, ...] = ()

    def __post_init__(self) -> None:
        for array in (self.vectors, self.subject_vectors, self.scores.statistic, self.scores.border_strength):
            array.flags.writeable = False

    @property
    def lens(self) -> Lens:
        return LENSES[self.settings.lens]

    @property
    def offline(self) -> bool:
        """A default model could not be downloaded."""
        return any(isinstance(note, EncoderNotDownloaded | StyleModelNotDownloaded) for note in self.notes)

    @property
    def default_threshold(self) -> float:
        return self.scores.default_threshold

    @property
    def threshold_range(self) -> ThresholdRange:
        return self.scores.threshold_range

    @cached_property
    def starts_paragraph(self) -> np.ndarray:
        return paragraph_starts(self.document.text, self.sentences)

    @cached_property
    def sentence_words(self) -> list[int]:
        return [len(word_spans(self.document.text[start:end])) for start, end in self.sentences]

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


@dataclass(frozen=True, eq=False)
class _Split:
    document: Document
    spans: tuple[Span, ...]
    skipped: tuple[str, ...]
    kept: np.ndarray
    prose: Prose  # of all the sentences
    unattributed: tuple[range, ...]

    @classmethod
    def of(cls, document: Document, settings: BreachSettings) -> "_Split":
        limits.TEXT_CHARACTERS.check(len(document.text), document.name)
        spans = tuple(sentence_spans(document.text))
        limits.SENTENCES.check(len(spans), document.name)
        skipped = skip_reasons(document, spans) if settings.skipping else ("",) * len(spans)
        kept = np.flatnonzero([not reason for reason in skipped])
        runs = tuple(unattributed(document, spans, skipped))
        return cls(document, spans, skipped, kept, read_prose(document.text, spans), runs)

    @property
    def with_unattributed(self) -> np.ndarray:
        return np.sort(np.concatenate([self.kept, *self.unattributed]))

    @property
    def proses(self) -> list[Prose]:
        """What is compared and, if any quotation is unattributed, the same with those put back."""
        readings = [self.kept, self.with_unattributed] if self.unattributed else [self.kept]
        return [self.prose.take(sentences) for sentences in readings]

    def _scored_runs(self, scores: LensScores) -> Iterator[UnattributedRun]:
        compared, weights = self.with_unattributed, self.prose.weights
        # A lens marks the smaller share, which may be the writer's own. The border is then the sign.
        is_most = weights[self.kept].sum() < _SURELY_MAIN * weights[compared].sum()
        for run in self.unattributed:
            first, stop = np.searchsorted(compared, (run.start, run.stop))
            by_word = np.sort(
                np.repeat(scores.statistic[first:stop], weights[run.start : run.stop].astype(int))
            )
            borders = scores.border_strength[[at for at in (first, stop) if at < len(compared) and is_most]]
            score = np.fmax.reduce(borders, initial=by_word[-PASSAGE_WORDS:][0])
            if np.isfinite(score):
                yield UnattributedRun(run.start, run.stop, float(score))

    def analysis(self, settings: BreachSettings, readings: Sequence[MeasuredProse]) -> Analysis:
        """`readings` are those of `proses`."""
        measured = readings[0]
        kept, count = self.kept, len(self.spans)
        homes = _border_homes(kept, self.skipped, self.prose.starts_paragraph)
        scores = replace(
            measured.scores,
            statistic=_spread(measured.scores.statistic, kept, count, np.nan, np.float64),
            border_strength=_spread(measured.scores.border_strength, homes, count, np.nan, np.float64),
        )
        return Analysis(
            self.document,
            settings,
            self.spans,
            self.skipped,
            vectors=_spread(measured.vectors, kept, count, 0, np.float16),
            subject_vectors=_spread(measured.subject_vectors, kept, count, 0, np.float16),
            scores=scores,
            made_with=measured.made_with,
            notes=measured.notes,
            unattributed=tuple(self._scored_runs(readings[-1].scores)),
        )


def _analysed(
    splits: Sequence[_Split],
    settings: BreachSettings,
    progress: Progress,
    encoder: EncoderChoice | None = None,
) -> Iterator[Analysis]:
    proses = [split.proses for split in splits]
    measured = iter(measure(LENSES[settings.lens], list(chain(*proses)), settings.encoder, progress, encoder))
    return (
        split.analysis(settings, list(islice(measured, len(own))))
        for split, own in zip(splits, proses, strict=True)
    )


def analyse(
    document: Document,
    settings: BreachSettings,
    progress: Progress = silent,
    encoder: EncoderChoice | None = None,
) -> Analysis:
    """`encoder` is an encoder object, which `settings.encoder` then only names."""
    progress("Finding the sentences", 0, 1)
    return next(_analysed([_Split.of(document, settings)], settings, progress, encoder))


def analyse_class(
    documents: Sequence[Document], settings: BreachSettings, progress: Progress = silent
) -> Iterator[Analysis | LimitError]:
    """As `analyse` for each in turn, but several are encoded together. One that is too long gives its error."""
    turns = np.cumsum([len(document.text) for document in documents]) // CHARACTERS_TOGETHER
    for _, numbers in groupby(range(len(documents)), turns.__getitem__):
        splits: list[_Split | LimitError] = []
        for number in numbers:
            progress("Reading the documents", number, len(documents))
            try:
                splits.append(_Split.of(documents[number], settings))
            except LimitError as error:
                splits.append(error)
        within = progress if turns[0] == turns[-1] else silent
        analyses = _analysed([split for split in splits if isinstance(split, _Split)], settings, within)
        yield from (next(analyses) if isinstance(split, _Split) else split for split in splits)
