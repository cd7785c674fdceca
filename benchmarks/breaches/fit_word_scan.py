"""The cut-offs of the word scan, from long documents by one writer. They need no encoding."""

from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from textad.breach.fitted_parts import Part
from textad.breach.lenses import word_scan

from .data import Data
from .fit_space import FOLDS, Fold
from .long_documents import LongDocuments
from .present_day import BOOKS, NEWS
from .splices import PLAIN, TOPIC_JUMP

# The share of the worst source's one-writer documents that the scan may mark. The rest of the lens marks some too.
_ALLOWED = 0.025
_TAIL = 0.8  # the quantile from which the unit is measured
_BANDS, _HIGH = 4, 0.9  # of length, and the quantile in each that the line follows
_WORDS = {BOOKS: (2500, 25_000), NEWS: (2500, 20_000)}
_DOCUMENTS_EACH, _STORIES_EACH = 384, 100


def _cutoffs(peaks: pd.DataFrame, vocabulary: str) -> Part:
    """A line, in the logs of words and strength, that few of any source's strongest runs pass."""
    log_words, log_strengths = np.log(peaks.words), np.log(peaks.strength)
    bands = pd.qcut(log_words, _BANDS, labels=False, duplicates="drop")
    highs = log_strengths.groupby(bands).quantile(_HIGH)
    line = np.polynomial.Polynomial.fit(log_words.groupby(bands).mean(), highs, 1)
    residuals = log_strengths - line(log_words)
    raised = residuals.groupby(peaks.source).quantile(1 - _ALLOWED).max()
    excess = residuals - residuals.quantile(_TAIL)
    ends = np.array([log_words.min(), log_words.max()])
    return {
        f"cutoffs.{vocabulary}": np.array([ends, line(ends) + raised]),
        f"unit.{vocabulary}": np.array([excess[excess > 0].mean()]),
    }


class WordScanFit:
    def __init__(self, data: Data) -> None:
        self._data = data

    @cached_property
    def _peaks(self) -> pd.DataFrame:
        """Each document's strongest run. For want of other languages, English is also read as one of them."""
        documents, rows = LongDocuments(self._data, _STORIES_EACH), []
        for source, kind in product(_WORDS, (PLAIN, TOPIC_JUMP)):
            splices = documents.splices(1, source, kind, self._data.scaled(_DOCUMENTS_EACH), _WORDS[source])
            for it, english in product(splices, (True, False)):
                nothing, words = np.zeros(len(it.prose.sentences), bool), float(it.prose.weights.sum())
                if run := next(word_scan.strongest_runs(it.prose, nothing, english), None):
                    rows.append((word_scan.vocabulary(english), source, it.groups, words, run.strength))
        return pd.DataFrame(rows, columns=["vocabulary", "source", "groups", "words", "strength"])

    @cached_property
    def parts(self) -> dict[Fold, Part]:
        peaks, parts = self._peaks, {fold: Part() for fold in FOLDS}
        for fold, part in parts.items():
            for vocabulary, own in peaks[peaks.groups.map(fold.isdisjoint)].groupby("vocabulary"):
                part |= _cutoffs(own, str(vocabulary))
        return parts
