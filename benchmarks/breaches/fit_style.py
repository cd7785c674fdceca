"""Fitting the `style` lens: its axes, the weights of a run's measures, then a cut-off for each length.

A fold leaves two of the six groups out of the space, the axes, the weights and the cut-offs. Every spliced
document is read by a fold that lacks its writers, since the shipped parts have never seen a user's.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from textad.breach.features.space import styles_of
from textad.breach.fitted_parts import Part
from textad.breach.lenses import scan, style
from textad.breach.prose import Prose

from .data import Data
from .features import FeatureCache, variants
from .fit_axes import AxesFitter
from .fit_cutoffs import fit_cutoffs
from .fit_space import EVERYTHING, FOLDS, Fold, fold_without
from .fit_weights import Example, example, fit_weights
from .outcomes import Outcome, outcome, shipped_rates
from .present_day import HELD_OUT_MODEL, PresentDay
from .splices import (
    INSERTED,
    PLAIN,
    TOPIC_JUMP,
    Splice,
    book_splices,
    long_splices,
    present_day_splices,
    web_splices,
)

_FEWEST_IN_BAND = 30
# Kind, number of documents from the books, and their range of lengths in words.
_TRAINING = [
    (kind, count * share, low, high)
    for kind, share in ((PLAIN, 1), (TOPIC_JUMP, 2), (INSERTED, 3))
    for count, low, high in ((264, 450, 3500), (20, 3500, 20_000))
]
_TRIALS = [
    (kind, count, low, high)
    for kind in (PLAIN, TOPIC_JUMP, INSERTED)
    for count, low, high in ((600, 350, 2500), (120, 2500, 6000), (66, 6000, 15_000), (24, 15_000, 60_000))
]


def _peaks(blocks: scan.SentenceBlocks, part: Part) -> dict[str, float]:
    """The highest log odds of each kind of guest."""
    count = len(blocks.words)
    first, end, odds = style.scanned(blocks, np.arange(count), part)
    guests = zip(scan.GUESTS, odds, strict=True) if len(first) else ()
    return {guest: scan.covering_odds(first, end, own, count).max() for guest, own in guests}


class StyleFit:
    """Every variant's and fold's fitted part; `EVERYTHING` is the fold that ships."""

    def __init__(
        self, data: Data, present: PresentDay, features: FeatureCache, spaces: dict[Fold, Part]
    ) -> None:
        self._data, self._present, self._features, self._spaces = data, present, features, spaces
        self.variants = variants(style.STYLE, tuple(features.rows))

    def _splices(self, seed: int, plan: list[tuple[str, int, int, int]]) -> Iterator[Splice]:
        random = np.random.default_rng(seed)
        for kind, count, low, high in plan:
            yield from book_splices(self._data, random, kind, self._data.scaled(count), (low, high))
        yield from web_splices(self._data, random)
        yield from long_splices(self._data, self._present, random)
        yield from present_day_splices(self._present, random)

    @cached_property
    def _axes(self) -> dict[tuple[str, Fold], Part]:
        present = self._present
        self._features.fill(it.prose for it in (*present.pupils, *present.models, *present.news))
        fitter = AxesFitter(self._data, present, self._features)
        return {
            (name, fold): fitter.fit(fold, used) for name, used in self.variants.items() for fold in FOLDS
        }

    def blocks(self, prose: Prose, fold: Fold) -> Iterator[tuple[str, scan.SentenceBlocks]]:
        rows = self._features.of(prose)
        styles = styles_of(rows, prose.weights, self._spaces[fold])
        for name, used in self.variants.items():
            own_styles = {it: vectors for it, vectors in styles.items() if it in used}
            views = style.views_of(prose, {it: rows[it] for it in used}, own_styles, self._axes[name, fold])
            yield name, scan.make_blocks(views, prose.weights, prose.starts_paragraph)

    @cached_property
    def _examples(self) -> dict[str, list[Example]]:
        random = np.random.default_rng(0)
        examples: dict[str, list[Example]] = {name: [] for name in self.variants}
        for splice in self._splices(1, _TRAINING):
            # The held-out model is read along axes that lack it, so it would only teach the weights doubt.
            if splice.model != HELD_OUT_MODEL:
                for name, blocks in self.blocks(splice.prose, fold_without(splice.groups)):
                    examples[name] += example(splice, blocks, random)
        return examples

    @cached_property
    def _weights(self) -> dict[tuple[str, Fold], Part]:
        return {
            (name, fold): fit_weights([it for it in examples if not it.groups & fold])
            for name, examples in self._examples.items()
            for fold in FOLDS
        }

    @cached_property
    def _trials(self) -> list[Splice]:
        return list(self._splices(2, _TRIALS))

    @cached_property
    def _one_writer_peaks(self) -> pd.DataFrame:
        rows = []
        for it in self._trials:
            if not it.guest and not it.model:
                fold, words, slips = (
                    fold_without(it.groups),
                    it.prose.weights.sum(),
                    style.slip_rate(it.prose),
                )
                facts = {
                    "source": it.source,
                    "kind": it.kind,
                    "groups": it.groups,
                    "words": words,
                    "slips": slips,
                }
                rows += [
                    facts | {"variant": name} | _peaks(blocks, self._weights[name, fold])
                    for name, blocks in self.blocks(it.prose, fold)
                ]
        return pd.DataFrame(rows).dropna()

    @cached_property
    def parts(self) -> dict[tuple[str, Fold], Part]:
        peaks, fewest = self._one_writer_peaks, self._data.scaled(_FEWEST_IN_BAND)
        return {
            (name, fold): self._axes[name, fold]
            | weights
            | fit_cutoffs(peaks[(peaks.variant == name) & peaks.groups.map(fold.isdisjoint)], fewest)
            for (name, fold), weights in self._weights.items()
        }

    def strengths(self, prose: Prose, fold: Fold) -> dict[str, np.ndarray]:
        """For each variant, the threshold under which each sentence starts a passage."""
        if not style.STYLE.can_compare(prose):
            return dict.fromkeys(self.variants, np.full(len(prose.sentences), np.nan))
        slips = style.slip_rate(prose)
        return {
            name: style.style_scores(
                *style.sentence_scores(blocks, slips, self.parts[name, fold])
            ).border_strength
            for name, blocks in self.blocks(prose, fold)
        }

    def held_out(self, splices: Iterable[Splice]) -> list[Outcome]:
        return [
            outcome(splice, name, strength)
            for splice in splices
            for name, strength in self.strengths(splice.prose, fold_without(splice.groups)).items()
        ]

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        return pd.DataFrame(self.held_out(self._trials))

    def shipped(self, name: str) -> Part:
        outcomes = self.outcomes[self.outcomes.variant == name]
        return self.parts[name, EVERYTHING] | shipped_rates(outcomes, self._data.scaled(_FEWEST_IN_BAND))
