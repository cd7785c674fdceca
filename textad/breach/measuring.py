"""Running one lens on the sentences that are compared, with whichever models are at hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from textad.breach.features.base import Rows, StyleFeature, model_free, pooled
from textad.breach.features.sentence_vectors import Subjects, subjects_of
from textad.breach.lenses.base import Lens
from textad.breach.notes import DocumentTooShort, IdenticalSentences, NotEnglishProse, StyleModelNotDownloaded
from textad.breach.prose import Prose
from textad.breach.scores import LensScores, unmeasured
from textad.encoders.base import CORPUS_ENCODER, EncoderChoice
from textad.errors import ModelUnavailableError
from textad.notes import Note
from textad.progress import Progress


@dataclass(frozen=True)
class MadeWith:
    """What was really used, which is less than the settings ask for where a model was not to be had."""

    lens_version: int
    encoder: str | None = None  # of subjects; None if nothing was compared
    features: dict[str, int] = field(default_factory=dict)  # each style feature's version
    style_models: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class MeasuredProse:
    scores: LensScores
    vectors: np.ndarray
    subject_vectors: np.ndarray
    made_with: MadeWith
    notes: tuple[Note, ...]


def _blank(lens: Lens, count: int, note: Note) -> MeasuredProse:
    too_short = isinstance(note, DocumentTooShort)
    nothing, alike = np.full(count, np.nan), np.full((count, 1), float(not too_short))
    scores = LensScores(
        nothing, nothing, lens.default_threshold(), lens.threshold_range, unmeasured(), too_short
    )
    return MeasuredProse(scores, alike, alike, MadeWith(lens.version), (note,))


def _unmeasurable(lens: Lens, prose: Prose) -> MeasuredProse | None:
    count = len(prose.sentences)
    if count > 2 and len(set(prose.sentences)) == 1:
        return _blank(lens, count, IdenticalSentences())
    if not lens.can_compare(prose):
        return _blank(lens, count, DocumentTooShort(lens.fewest_sentences, lens.fewest_words))
    return None


def _rows(
    documents: Sequence[Sequence[str]], features: tuple[StyleFeature, ...], progress: Progress
) -> tuple[list[Rows], list[Note]]:
    sentences, positions = pooled(documents)
    measured = {feature: feature.measure(sentences, progress) for feature in features}
    notes = [note for _, notes in measured.values() for note in notes]
    return [{feature: rows[own] for feature, (rows, _) in measured.items()} for own in positions], notes


def _compared(lens: Lens, prose: Prose, subjects: Subjects, rows: Rows, notes: list[Note]) -> MeasuredProse:
    scores, vectors, own_notes = lens.compare(prose, subjects, rows)
    notes = [*notes, *subjects.notes, *own_notes]
    if not prose.is_english():
        scores = scores.uncalibrated()
        notes.append(NotEnglishProse())
    made_with = MadeWith(
        lens.version,
        subjects.encoder,
        {feature.name: feature.version for feature in rows},
        sorted({feature.model for feature in rows if feature.model}),
    )
    return MeasuredProse(scores, vectors, subjects.vectors, made_with, tuple(dict.fromkeys(notes)))


def measure(
    lens: Lens, proses: Sequence[Prose], encoder: str, progress: Progress, given: EncoderChoice | None = None
) -> list[MeasuredProse]:
    """The documents' sentences are encoded together. No document affects another's result."""
    blanks = [_unmeasurable(lens, prose) for prose in proses]
    wanted = [prose for prose, blank in zip(proses, blanks, strict=True) if blank is None]
    if not wanted:
        return [blank for blank in blanks if blank]
    sentences = [prose.sentences for prose in wanted]
    subjects = subjects_of(sentences, encoder, progress, given)
    features = model_free(lens.features) if encoder == CORPUS_ENCODER else lens.features
    try:
        rows, notes = _rows(sentences, features, progress)
    except ModelUnavailableError:
        # The lenses are calibrated with all style models or with none.
        rows, notes = _rows(sentences, model_free(features), progress)
        notes.append(StyleModelNotDownloaded())
    progress("Comparing the passages", 0, 1)
    compared = (_compared(lens, *parts, notes) for parts in zip(wanted, subjects, rows, strict=True))
    return [blank or next(compared) for blank in blanks]
