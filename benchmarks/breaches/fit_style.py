"""Fitting the `style` lens: its axes, the weights of a run's measures, then a cut-off for each length.

A fold leaves two of the six groups out of the space, the axes, the weights and the cut-offs. Every spliced
document is read by a fold that lacks its writers, since the shipped parts have never seen a user's.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product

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
from .fit_word_scan import WordScanFit
from .long_documents import LongDocuments
from .outcomes import NEAR, NEAR_IN_LONG, Outcome, long_rates, outcome, shipped_rates
from .present_day import BOOKS, HELD_OUT_MODEL, NEWS, PresentDay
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
# Encoding is the cost, so long documents are measured on few stories.
_LONG_WORDS, _LONG_EACH, _LONG_STORIES_EACH = (5000, 10_000), 96, 24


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
        self._scan = WordScanFit(data)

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
        strengths = {}
        for name, blocks in self.blocks(prose, fold):
            scored = style.sentence_scores(prose, blocks, self.parts[name, fold])
            scored = style.with_word_scan(prose, *scored, self._scan.parts[fold])
            strengths[name] = style.style_scores(*scored).border_strength
        return strengths

    def held_out(self, splices: Iterable[Splice], within: int = NEAR) -> list[Outcome]:
        return [
            outcome(splice, name, strength, within)
            for splice in splices
            for name, strength in self.strengths(splice.prose, fold_without(splice.groups)).items()
        ]

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        return pd.DataFrame(self.held_out(self._trials))

    @cached_property
    def long_outcomes(self) -> pd.DataFrame:
        """Of documents in chapters, where a guest wrote a whole one."""
        documents, count = LongDocuments(self._data, _LONG_STORIES_EACH), self._data.scaled(_LONG_EACH)
        splices = [
            splice
            for source, kind in product((BOOKS, NEWS), (PLAIN, TOPIC_JUMP, INSERTED))
            for splice in documents.splices(3, source, kind, count, _LONG_WORDS)
        ]
        self._features.fill(splice.prose for splice in splices)
        return pd.DataFrame(self.held_out(splices, NEAR_IN_LONG))

    def shipped_scan(self) -> Part:
        by_variant = self.long_outcomes.groupby("variant")
        return self._scan.parts[EVERYTHING] | {f"rates.{name}": long_rates(own) for name, own in by_variant}

    def shipped(self, name: str) -> Part:
        outcomes = self.outcomes[self.outcomes.variant == name]
        return self.parts[name, EVERYTHING] | shipped_rates(outcomes, self._data.scaled(_FEWEST_IN_BAND))
