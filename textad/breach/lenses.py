"""Running one lens: which features it reads, which fitted part it uses, and what it does with no model."""

from dataclasses import dataclass, replace

import numpy as np

from textad.breach import gaps, models, outliers, style
from textad.breach.fitted_parts import fitted_part
from textad.breach.prose import Prose
from textad.breach.scores import Scores, unmeasured
from textad.breach.style_space import MODEL, SURFACE, style_vectors
from textad.breach.surface import surface_features
from textad.encoders.base import CORPUS_ENCODER, DEFAULT_ENCODER
from textad.progress import Progress

_FEWEST_SENTENCES = {"style": style.FEWEST_SENTENCES, "any": 6, "outliers": 3}
_STYLE_WITHOUT_MODEL = (
    "The style model could not be downloaded, so style is judged only by function words, punctuation, "
    "lengths and letter patterns. That has its own calibration and finds fewer changes."
)
_SUBJECT_WITHOUT_MODEL = "The encoder could not be downloaded, so subjects are compared by shared words."
_LONG_WORDS = 15_000
_LONG = (
    "In a document this long, short passages are often missed, and the false-alarm rate is less certain: "
    "it was measured on twelve books."
)
_NOT_ENGLISH = (
    "This does not look like English prose, the only kind the thresholds were calibrated on. "
    "The false-alarm rate is unknown."
)


@dataclass(frozen=True, eq=False)
class Reading:
    scores: Scores
    vectors: np.ndarray
    subject_vectors: np.ndarray
    notes: tuple[str, ...] = ()
    offline: bool = False


def _blank(lens: str, count: int, note: str, too_short: bool) -> Reading:
    default, extent = {
        "style": (style.DEFAULT_THRESHOLD, style.THRESHOLD_RANGE),
        "any": (float(fitted_part("any")["threshold"][0]), gaps.THRESHOLD_RANGE),
        "outliers": (float(fitted_part("outliers")["delta"][0]), outliers.THRESHOLD_RANGE),
    }[lens]
    nothing, alike = np.full(count, np.nan), np.full((count, 1), float(not too_short))
    return Reading(Scores(nothing, nothing, default, extent, unmeasured(), too_short), alike, alike, (note,))


def _shortfall(lens: str, prose: Prose) -> str | None:
    count = len(prose.sentences)
    if lens == "style" and not style.long_enough(prose.weights):
        return (
            f"Comparing styles needs {style.FEWEST_WORDS} words in {style.FEWEST_SENTENCES} or more "
            "sentences, not counting what is left out."
        )
    if count < _FEWEST_SENTENCES[lens]:
        return f"This lens needs at least {_FEWEST_SENTENCES[lens]} sentences."
    return None


def _style_views(prose: Prose, download: bool, progress: Progress) -> dict[str, np.ndarray]:
    model = models.style_model(progress) if download else None
    space = fitted_part("style_space")
    views = {SURFACE: style_vectors(surface_features(prose.sentences), prose.weights, space, SURFACE)}
    if model:
        views[MODEL] = style_vectors(model.features(prose.sentences, progress), prose.weights, space, MODEL)
    return views


def _compare(lens: str, prose: Prose, subject: np.ndarray, encoder: str, views: list[np.ndarray]) -> Reading:
    if lens == "outliers":
        scores = outliers.outlier_scores(subject, fitted_part("outliers"), tuned=encoder == DEFAULT_ENCODER)
        return Reading(scores, subject, subject)
    with_model = len(views) > 1
    part = fitted_part(lens if with_model else f"{lens}_model_free")
    if lens == "style":
        scores = style.style_scores(views, prose.weights, prose.starts_paragraph, part)
        return Reading(scores, style.display_vectors(views), subject)
    scores = gaps.gap_scores(prose, subject, views, part)
    if encoder != (DEFAULT_ENCODER if with_model else CORPUS_ENCODER):
        scores = replace(scores, false_alarms=unmeasured())
    return Reading(scores, subject, subject)


def read_with(lens: str, prose: Prose, encoder: str, progress: Progress) -> Reading:
    count = len(prose.sentences)
    if count > 2 and len(set(prose.sentences)) == 1:
        return _blank(lens, count, "Every sentence is the same.", too_short=False)
    if shortfall := _shortfall(lens, prose):
        return _blank(lens, count, shortfall, too_short=True)

    subject, used = models.sentence_vectors(encoder, prose.sentences, progress)
    download = encoder != CORPUS_ENCODER
    views = {} if lens == "outliers" else _style_views(prose, download, progress)
    progress("Comparing the passages", 0, 1)
    reading = _compare(lens, prose, subject, used, list(views.values()))

    if download and views and MODEL not in views:
        reading = replace(reading, notes=(_STYLE_WITHOUT_MODEL,), offline=True)
    if used != encoder:
        reading = replace(reading, notes=(*reading.notes, _SUBJECT_WITHOUT_MODEL), offline=True)
    if lens == "style" and prose.weights.sum() > _LONG_WORDS:
        reading = replace(reading, notes=(*reading.notes, _LONG))
    if not prose.is_english():
        scores = replace(reading.scores, false_alarms=unmeasured())
        reading = replace(reading, scores=scores, notes=(*reading.notes, _NOT_ENGLISH))
    return reading
