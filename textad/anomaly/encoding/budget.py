"""Which passages the model reads. Reading is nearly all of a run's cost, so it is bounded."""

import numpy as np

from textad.anomaly.preparing.table import TextTable

# About ten seconds on two cores: 4,500 short queries, or 700 posts. Each passage also costs a fixed amount.
SAMPLE_CHARACTERS, PER_PASSAGE = 450_000, 30
MORE_IF_KNOWN_NORMAL = 4  # every later text is judged by how near the nearest of these is
FEWEST_PASSAGES = 2  # of a sampled text: one alone can't show how far a text's passages lie apart
# The tenth is what the cut-off takes to be the most that can be foreign. The few hundred more cost only seconds.
SHARE_READ_AGAIN, MORE_READ_AGAIN = 0.1, 300


def sample_to_read(table: TextTable, most_texts: int, known_normal: bool) -> tuple[np.ndarray, int | None]:
    """The passages, and how many of its first ones make a text's vector; None if all are read."""
    affordable = SAMPLE_CHARACTERS * (MORE_IF_KNOWN_NORMAL if known_normal else 1)
    passages = table.passages_of(table.leading[:most_texts])
    costs, places = table.lengths(passages) + PER_PASSAGE, table.places(passages)
    if costs.sum() <= affordable and len(table.leading) <= most_texts:
        return passages, None
    depth = max(int((np.bincount(places, costs).cumsum() <= affordable).sum()), FEWEST_PASSAGES)
    passages, costs = passages[places < depth], costs[places < depth]
    last = table.owners[passages[costs.cumsum() <= affordable][-1]]
    return passages[table.owners[passages] <= last], depth - 1


def rereading_threshold(scores: np.ndarray, texts: int) -> float | None:
    """The student's score above which the model reads a text, given a sample of those of `texts`; None for all."""
    count = int(len(scores) * (SHARE_READ_AGAIN + MORE_READ_AGAIN / texts))
    # Midway between two texts, so that rounding moves neither across it.
    return float(np.sort(scores)[::-1][max(count - 1, 0) : count + 1].mean()) if count < len(scores) else None


def suspect_passages(
    table: TextTable, scores: np.ndarray, passage_scores: np.ndarray, threshold: float, opening: int
) -> np.ndarray:
    """The openings of the texts that score above the threshold, and the oddest of their later passages."""
    openings = table.passages_of(np.flatnonzero(scores > threshold), opening)
    later = np.setdiff1d(np.flatnonzero(passage_scores > threshold), openings)
    later = later[np.lexsort((-passage_scores[later], table.owners[later]))]
    rank = np.arange(len(later)) - np.searchsorted(table.owners[later], table.owners[later])
    return np.union1d(openings, later[rank < max(opening // 2, 1)])
