"""The cut-off of the word scan, and the accuracy of the whole `style` lens on long documents.

The scan's cut-offs leave each document's writers out. The rest of the lens is the installed one.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from textad.breach.features.space import fitted_space, styles_of
from textad.breach.fitted_parts import Part, fitted_part
from textad.breach.lenses import scan, style, word_scan

from .data import Data
from .features import FeatureCache, variants
from .long_documents import LongDocuments
from .outcomes import found_rate, outcome, rate
from .present_day import BOOKS, NEWS
from .splices import INSERTED, PLAIN, TOPIC_JUMP, Splice

# The share of one writer's documents, of the worst source, that the scan may mark. The rest of the lens marks some too.
_ALLOWED = 0.035
_TAIL = 0.8  # the quantile from which the unit is measured
_FITTED = {BOOKS: (2500, 25_000), NEWS: (2500, 20_000)}  # words
_MEASURED = (5000, 10_000)
_FITTED_EACH, _MEASURED_EACH = 384, 96
# Encoding is the cost, so the whole lens is measured on fewer stories.
_STORIES_FITTED, _STORIES_MEASURED = 100, 24
_NEAR_CHARACTERS = 2000


def fit_cutoff(peaks: pd.DataFrame) -> Part:
    """A line, in the logs of words and strength, that few of any source's strongest runs pass."""
    log_words, log_strengths = np.log(peaks.words), np.log(np.maximum(peaks.strength, 1))
    line = np.polynomial.Polynomial.fit(log_words, log_strengths, 1)
    residuals = log_strengths - line(log_words)
    raised = residuals.groupby(peaks.source).quantile(1 - _ALLOWED).max()
    excess = residuals - residuals.quantile(_TAIL)
    ends = np.array([log_words.min(), log_words.max()])
    return {"cutoffs": np.array([ends, line(ends) + raised]), "unit": np.array([excess[excess > 0].mean()])}


class WordScanFit:
    def __init__(self, data: Data, features: FeatureCache) -> None:
        self._data, self._features = data, features

    @cached_property
    def peaks(self) -> pd.DataFrame:
        """The strongest run of each one-writer document."""
        documents, rows = LongDocuments(self._data, _STORIES_FITTED), []
        for source, kind in product(_FITTED, (PLAIN, TOPIC_JUMP)):
            for it in documents.splices(1, source, kind, self._data.scaled(_FITTED_EACH), _FITTED[source]):
                nothing = np.zeros(len(it.prose.sentences), bool)
                if run := next(word_scan.strongest_runs(it.prose, nothing, english=True), None):
                    rows.append((source, kind, it.groups, float(it.prose.weights.sum()), run.strength))
        return pd.DataFrame(rows, columns=["source", "kind", "groups", "words", "strength"])

    def _strengths(self, splice: Splice) -> Iterator[tuple[str, np.ndarray]]:
        prose, held_out = (
            splice.prose,
            fit_cutoff(self.peaks[self.peaks.groups.map(splice.groups.isdisjoint)]),
        )
        rows, slips = self._features.of(prose), style.slip_rate(prose)
        styles = styles_of(rows, prose.weights, fitted_space())
        for name, used in variants(style.STYLE, tuple(rows)).items():
            part, own_styles = fitted_part(name, {}), {it: styles[it] for it in used if it in styles}
            views = style.views_of(prose, {it: rows[it] for it in used}, own_styles, part)
            scored = style.sentence_scores(
                scan.make_blocks(views, prose.weights, prose.starts_paragraph), slips, part
            )
            yield f"{name} without the scan", style.style_scores(*scored).border_strength
            yield name, style.style_scores(*style.with_word_scan(prose, *scored, held_out)).border_strength

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        documents, count = LongDocuments(self._data, _STORIES_MEASURED), self._data.scaled(_MEASURED_EACH)
        splices = [
            splice
            for source, kind in product(_FITTED, (PLAIN, TOPIC_JUMP, INSERTED))
            for splice in documents.splices(2, source, kind, count, _MEASURED)
        ]
        self._features.fill(splice.prose for splice in splices)
        return pd.DataFrame(
            outcome(splice, name, strength, _NEAR_CHARACTERS)
            for splice in splices
            for name, strength in self._strengths(splice)
        )

    def table(self) -> pd.DataFrame:
        """Marked or, where there is a guest, found."""
        return self.outcomes.pivot_table("at_default", ["kind", "source"], "variant")

    def part(self) -> Part:
        """With the rates of the page: the worst source's false alarms, and a colleague's chapters found."""
        part = fit_cutoff(self.peaks)
        for name in variants(style.STYLE, tuple(self._features.rows)):
            own = self.outcomes[self.outcomes.variant == name]
            one_writer, colleagues = (
                own[own.kind != INSERTED],
                own[(own.kind == INSERTED) & (own.source == NEWS)],
            )
            marked = np.max([rate(sample) for _, sample in one_writer.groupby("source")], axis=0)
            part[f"rates.{name}"] = np.array([marked, found_rate(colleagues, 1)])
        return part
