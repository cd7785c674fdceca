"""Names for the regions of the map."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textad.anomaly.sampling import sample
from textad.anomaly.scored import Scored
from textad.text.content_words import WordFilter

MOST_REGIONS, FEWEST_TEXTS, SAMPLE_SIZE = 14, 20, 2_000
WORDS_IN_A_NAME, READ_CHARACTERS = 2, 500


@dataclass(frozen=True)
class Region:
    name: str
    x: float
    y: float


def map_regions(
    scored: Scored, texts: Sequence[str], places: np.ndarray, word_filter: WordFilter
) -> list[Region]:
    """Each is named by words that many of its texts have and few others do."""
    from scipy.cluster.vq import kmeans, vq

    rows = sample(
        np.flatnonzero((scored.contexts >= 0) & (scored.leaders == np.arange(len(scored)))), SAMPLE_SIZE, 0
    )
    if (count := min(MOST_REGIONS, len(rows) // FEWEST_TEXTS)) < 2:
        return []
    centres, _ = kmeans(places[rows], count, iter=3, seed=0)
    nearest, _ = vq(places[rows], centres)
    holders: list[Counter[str]] = [Counter() for _ in centres]
    for row, region in zip(rows.tolist(), nearest.tolist(), strict=True):
        holders[region].update(dict(word_filter(texts[row][:READ_CHARACTERS])).keys())
    everywhere = sum(holders, Counter())
    regions = []
    for here, (x, y) in zip(holders, centres.tolist(), strict=True):
        typical = {
            word: (texts_with - 1) * texts_with / everywhere[word] for word, texts_with in here.items()
        }
        stems = {word[:5]: word for word in sorted(typical, key=typical.__getitem__) if typical[word] > 0}
        if name := sorted(stems.values(), key=typical.__getitem__, reverse=True)[:WORDS_IN_A_NAME]:
            regions.append(Region(", ".join(name), x, y))
    return regions
