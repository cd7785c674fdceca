"""Fitting the `style` lens: the weights of a run's measures, then the cut-off for each document length.

A fold leaves two of the six groups out of the space, the weights and the calibration. Every spliced document
is read in the space of a fold that lacks its writers, since the shipped space has never seen a user's.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from textad.breach.features.base import StyleFeature
from textad.breach.fitted_parts import Part
from textad.breach.lenses import scan, style
from textad.breach.lenses.base import NamedMeasures, as_matrix, part_name
from textad.breach.scores import unmeasured

from .data import Data
from .features import FeatureCache
from .fit_space import EVERYTHING, FOLDS, Fold, fold_without
from .splices import INSERTED, MODERN_PLAIN, PLAIN, TOPIC_JUMP, Splice, book_splices, modern_splices

# The share of each kind of one-writer document that the default may mark. The strictest sets the cut-off.
ALLOWED = {PLAIN: 0.025, TOPIC_JUMP: 0.10, MODERN_PLAIN: 0.05}
LENGTH_BANDS = (300, 600, 1200, 2500, 6000, 15_000, 200_000)
_FEWEST_IN_BAND = 40
_SAMPLED_RUNS = 80
_PENALTY = 0.3


@dataclass(frozen=True)
class _Example:
    groups: frozenset[int]
    measures: NamedMeasures  # of the true run, if any, then runs drawn from the prior
    offsets: np.ndarray  # log of the share of the prior that each stands for
    has_guest: bool


def _example(splice: Splice, blocks: scan.SentenceBlocks, random: np.random.Generator) -> _Example | None:
    first, end, prior = scan.candidate_runs(blocks)
    if not len(first):
        return None
    picked = random.choice(len(first), _SAMPLED_RUNS + 1, p=np.exp(prior))
    offsets = np.full(len(picked), -np.log(len(picked)))
    if splice.guest:
        guest_first, guest_end = splice.guest
        edges = np.append(blocks.firsts, len(splice.prose.sentences))
        misses = np.abs(edges[first] - guest_first) + np.abs(edges[end] - guest_end)
        if misses.min() > 1:
            return None
        offsets[picked == misses.argmin()] = -50
        picked[0], offsets[0] = misses.argmin(), prior[misses.argmin()]
    measures = scan.run_measures(blocks, first[picked], end[picked])
    return _Example(splice.groups, measures, offsets, bool(splice.guest))


def _fit_weights(examples: list[_Example], features: Sequence[StyleFeature]) -> Part:
    """A softmax over each document's runs and "no guest", so that a run's score is its log odds."""
    own = tuple(f"{feature.name}." for feature in features)
    names = [name for name in examples[0].measures if "." not in name or name.startswith(own)]
    named = {name: np.concatenate([example.measures[name] for example in examples]) for name in names}
    measures, shape = as_matrix(named), (len(names), len(scan.SIZES))
    offsets = np.array([example.offsets for example in examples])
    has_guest = np.array([example.has_guest for example in examples])
    # Decorrelated measures converge in a few dozen steps.
    variances, axes = np.linalg.eigh(measures.T.astype(float) @ measures / len(measures))
    basis = (axes / np.sqrt(variances + 1e-5)).astype(np.float32)
    inputs, sizes = measures @ basis, np.ascontiguousarray(as_matrix(named, scan.SIZES))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        scores = np.einsum("rk,rk->r", inputs @ flat.reshape(shape).astype(np.float32), sizes)
        odds = scores.reshape(offsets.shape) + offsets
        top = np.maximum(odds.max(axis=1), 0)
        mass = np.exp(odds - top[:, None])
        total = mass.sum(axis=1) + np.exp(-top)
        errors = mass / total[:, None]
        errors[:, 0] -= has_guest
        gradient = inputs.T @ (sizes * errors.reshape(-1, 1).astype(np.float32))
        value = (np.log(total) + top).sum() - odds[has_guest, 0].sum() + _PENALTY * flat @ flat
        return value, gradient.ravel() + 2 * _PENALTY * flat

    fitted = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 80})
    return dict(zip(names, (basis @ fitted.x.reshape(shape)).astype(np.float32), strict=True))


@dataclass(frozen=True)
class Trial:
    """A one-writer document's highest log odds under each variant's and fold's weights."""

    splice: Splice
    words: float
    peaks: dict[tuple[str, Fold], float]


def _trial(splice: Splice, blocks: scan.SentenceBlocks, weights: dict[tuple[str, Fold], Part]) -> Trial:
    first, end, prior = scan.candidate_runs(blocks)
    measures = scan.run_measures(blocks, first, end)
    peaks = {}
    for (variant, fold), fitted in weights.items():
        if not fold & splice.groups or fold == fold_without(splice.groups):
            odds = scan.run_odds(measures, fitted) + prior
            peaks[variant, fold] = scan.covering_odds(first, end, odds, len(blocks.words)).max()
    return Trial(splice, blocks.words.sum(), peaks)


def _cutoffs(trials: list[Trial], variant: str, fold: Fold, fewest: int) -> np.ndarray:
    trials = [trial for trial in trials if not trial.splice.groups & fold]
    kinds, words = (
        np.array([trial.splice.kind for trial in trials]),
        np.array([trial.words for trial in trials]),
    )
    peaks, bands = (
        np.array([trial.peaks[variant, fold] for trial in trials]),
        np.digitize(words, LENGTH_BANDS),
    )
    knots = []
    for band in np.unique(bands):
        samples = {kind: peaks[(bands == band) & (kinds == kind)] for kind in ALLOWED}
        needed = [
            np.quantile(sample, 1 - ALLOWED[kind])
            for kind, sample in samples.items()
            if len(sample) >= fewest
        ]
        if band == len(LENGTH_BANDS) - 1 and len(samples[PLAIN]):
            # Stretches this long overlap, so there are only as many cases as books: none may be marked.
            needed.append(samples[PLAIN].max())
        if needed:
            knots.append((np.log(words[bands == band]).mean(), max(needed)))
    log_words, cutoffs = np.array(knots).T
    # Long modern documents are missing from the data, so a longer document never gets a lower cut-off.
    return np.array([log_words, np.maximum.accumulate(cutoffs)])


def _false_alarms(kinds: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """At each threshold, the worse of the rates on old and on modern prose."""
    thresholds = np.arange(style.THRESHOLD_RANGE.low, style.THRESHOLD_RANGE.high + 0.1, 0.25)
    rates = [(scores[kinds == kind, None] > thresholds).mean(axis=0) for kind in (PLAIN, MODERN_PLAIN)]
    return np.array([thresholds, np.max(rates, axis=0)])


def _splices(data: Data, random: np.random.Generator, plan: list[tuple[str, int, int, int]]) -> list[Splice]:
    books = [
        book_splices(data, random, kind, data.scaled(count), (low, high)) for kind, count, low, high in plan
    ]
    return [splice for source in (*books, modern_splices(data, random)) for splice in source]


# Kind, number of documents, and their range of lengths in words.
_TRAINING = [
    (kind, count * share, low, high)
    for kind, share in ((PLAIN, 1), (TOPIC_JUMP, 2), (INSERTED, 3))
    for count, low, high in ((360, 450, 3500), (24, 3500, 20_000))
]
_CALIBRATION = [
    (kind, count, low, high)
    for kind in (PLAIN, TOPIC_JUMP)
    for count, low, high in ((1200, 300, 2500), (180, 2500, 6000), (84, 6000, 15_000), (72, 15_000, 60_000))
]


class StyleFit:
    """Every fold's fitted parts; `EVERYTHING` is the one that ships."""

    def __init__(self, data: Data, features: FeatureCache, spaces: dict[Fold, Part]) -> None:
        self._spaces = spaces
        self.variants = {part_name(style.STYLE, variant): variant for variant in features.variants}
        random = np.random.default_rng(0)

        def blocks(splice: Splice) -> scan.SentenceBlocks:
            styles = features.styles(splice.prose, spaces[fold_without(splice.groups)])
            return scan.make_blocks(styles, splice.prose.weights, splice.prose.starts_paragraph)

        drawn = (_example(splice, blocks(splice), random) for splice in _splices(data, random, _TRAINING))
        examples = [example for example in drawn if example]
        weights = {
            (variant, fold): _fit_weights([it for it in examples if not it.groups & fold], used)
            for variant, used in self.variants.items()
            for fold in FOLDS
        }
        singles = [splice for splice in _splices(data, random, _CALIBRATION) if not splice.guest]
        self.trials = [_trial(splice, blocks(splice), weights) for splice in singles]
        self.parts = {
            key: {style.WEIGHT + name: values for name, values in fitted.items()}
            | {
                "cutoffs": _cutoffs(self.trials, *key, data.scaled(_FEWEST_IN_BAND)),
                "false_alarms": unmeasured(),
            }
            for key, fitted in weights.items()
        }
        self.held_out_scores = {
            variant: np.array([self._held_out_score(trial, variant, features) for trial in self.trials])
            for variant in self.variants
        }
        kinds = np.array([trial.splice.kind for trial in self.trials])
        for variant, scores in self.held_out_scores.items():
            self.parts[variant, EVERYTHING]["false_alarms"] = _false_alarms(kinds, scores)

    def _held_out_score(self, trial: Trial, variant: str, features: FeatureCache) -> float:
        fold, prose = fold_without(trial.splice.groups), trial.splice.prose
        part = self.parts[variant, fold]
        first_scan = trial.peaks[variant, fold] + style.length_offset(trial.words, part)
        if first_scan <= style.THRESHOLD_RANGE.low:
            return first_scan
        styles = features.styles(prose, self._spaces[fold], self.variants[variant])
        return style.style_scores(prose, styles, part).statistic.max()
