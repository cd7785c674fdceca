"""Flagged texts that resemble each other, grouped and named."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textad.anomaly.cvdd.themes import short_name
from textad.anomaly.model import Model
from textad.anomaly.preparing import terms
from textad.anomaly.scored import Scored
from textad.encoders.base import unit
from textad.text.words import fold

MOST_TEXTS = 1000
WIDEST_DISTANCE = 0.72
WIDEST_DISTANCE_BY_WORDS = 0.85


@dataclass(frozen=True)
class FlagGroup:
    rows: np.ndarray  # one row for each set of duplicates
    size: int  # duplicates included
    subject: str

    @property
    def name(self) -> str:
        return f"{self.size:,} texts about {self.subject}"


def _subject(model: Model, scored: Scored, texts: Sequence[str], rows: np.ndarray) -> str:
    """Words that many of the texts have and few normal ones do."""
    counts: Counter[str] = Counter()
    for row in rows:
        spans = scored.word_spans[scored.words_of(row)].tolist()
        counts.update(list(dict.fromkeys(fold(texts[row][start:end]) for start, end in spans)))
    rarity = dict(zip(counts, model.reference.rarity(terms.columns(counts), False), strict=True))
    return (
        short_name(sorted(counts, key=lambda word: -(counts[word] - 0.7) * rarity[word])[:20]) or "the same"
    )


def _likeness(model: Model, scored: Scored, texts: Sequence[str], rows: np.ndarray) -> np.ndarray:
    if model.reference.vectors is None:
        counts = terms.term_counts([texts[row] for row in rows], model.word_filter.splitting)
        weighted = terms.tfidf(counts, model.reference.weights)
        return (weighted @ weighted.T).toarray()
    # Half of what normal texts share is taken off: static word vectors would otherwise all look alike.
    vectors = unit(scored.vectors[rows] - 0.5 * model.reference.vectors.mean(axis=0))
    return vectors @ vectors.T


def group_flagged(model: Model, scored: Scored, texts: Sequence[str], rows: np.ndarray) -> list[FlagGroup]:
    """`rows`: the flagged texts, most unusual first, one for each set of duplicates. Largest group first."""
    from scipy.cluster.hierarchy import fcluster, linkage

    rows = rows[:MOST_TEXTS]
    clusters = np.zeros(len(rows), np.int64)
    if len(rows) > 1:
        distances = np.maximum(1 - _likeness(model, scored, texts, rows)[np.triu_indices(len(rows), 1)], 0)
        widest = WIDEST_DISTANCE_BY_WORDS if model.reference.vectors is None else WIDEST_DISTANCE
        clusters = fcluster(linkage(distances, "average"), widest, "distance")
    groups = []
    for cluster in dict.fromkeys(clusters.tolist()):
        members = rows[clusters == cluster]
        if (size := int(scored.copies[members].sum())) > 1:
            groups.append(FlagGroup(members, size, _subject(model, scored, texts, members[:50])))
    return sorted(groups, key=lambda group: -group.size)
