"""A rough ranking by words alone, to show while the encoder works."""

import numpy as np

from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.preparing.table import TextTable
from textad.anomaly.ranking.blend import Blend
from textad.anomaly.ranking.measures import measure
from textad.text.content_words import WordFilter
from textad.text.languages import main_language

REFERENCE_TEXTS, RANKED_TEXTS = 1_500, 10_000


def provisional_scores(table: TextTable) -> np.ndarray:
    """For the table's first texts."""
    table = table.head(RANKED_TEXTS)
    chosen = table.leading[:REFERENCE_TEXTS]
    reference = Reference(None, table.counts[chosen], chosen, WordFilter(main_language(table.texts)))
    measured = measure(reference, None, table.counts, table.groups).signals
    return Blend.fit(measured, table.word_counts, "words")(measured, table.word_counts)
