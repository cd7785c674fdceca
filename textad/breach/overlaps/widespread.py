"""What so many documents have that it may be the task, and the documents that consist of little else."""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from textad.breach.overlaps.matching import LISTED_FROM, Match, by_pair, matches_of, run_table, stretches
from textad.breach.overlaps.tokens import RUN, Tokens

Stretch = tuple[int, int]  # of words
ALL_PAIRS_UP_TO = 40  # copies of one essay; of more, each is paired with one other
_NEARLY_ALL = 0.8  # of both documents' words
_SHARED_RUNS = 1 / 3  # what is left when each of two copies has every tenth word changed
_SAME_PASSAGE = 0.6  # it ends where its holders fall under this share of their peak


def _most_held(holders: np.ndarray) -> Stretch:
    """The part of a stretch that most documents have: the task, say, without a copied passage beside it."""
    windows = np.lib.stride_tricks.sliding_window_view
    # A changed word breaks the runs around it.
    smooth = windows(np.pad(holders, RUN, "edge"), 2 * RUN + 1).max(axis=1)
    levels = windows(smooth, LISTED_FROM - RUN + 1).min(axis=1)
    peak, enough = int(levels.argmax()), _SAME_PASSAGE * levels.max()
    gaps = np.flatnonzero(smooth < enough)
    first, stop = gaps[gaps < peak].max(initial=-1) + 1, gaps[gaps > peak].min(initial=len(holders))
    held = first + np.flatnonzero(holders[first:stop] >= enough)
    return int(held[0]), int(held[-1]) + RUN


def common_passages(documents: Sequence[Tokens], counts: pd.Series) -> Iterator[tuple[int, Stretch]]:
    """Each passage of the runs in `counts` once, as a document that has it and its place there."""
    waiting = [
        (first - stop, number, first)
        for number, document in enumerate(documents)
        for first, stop in stretches(document, counts.index)
    ]
    heapq.heapify(waiting)
    told: set[int] = set()
    while waiting and -waiting[0][0] >= LISTED_FROM:
        minus_length, number, first = heapq.heappop(waiting)
        runs = documents[number].runs()[first : first - minus_length - RUN + 1]
        if told.issuperset(runs.tolist()):
            continue
        holders = counts.reindex(runs, fill_value=0).to_numpy()
        start, stop = _most_held(holders)
        own = runs[start : stop - RUN + 1][holders[start : stop - RUN + 1] > 0].tolist()
        if stop - start >= LISTED_FROM and 2 * len(told.intersection(own)) < len(set(own)):
            told.update(own)
            yield number, (first + start, first + stop)
        heapq.heappush(waiting, (-start, number, first))
        heapq.heappush(waiting, (stop + minus_length, number, first + stop))


def holdings(passage: Tokens, documents: Sequence[Tokens]) -> Iterator[tuple[int, list[Stretch]]]:
    """The documents that have half of the passage, or enough of it for a pair, and where they have it."""
    runs = pd.Index(passage.runs()).unique()
    for number, document in enumerate(documents):
        found = stretches(document, runs)
        if found and sum(stop - first for first, stop in found) >= min(LISTED_FROM, len(passage) / 2):
            yield number, found


def _likely_pairs(documents: Sequence[Tokens], common: pd.Index) -> Iterator[tuple[int, int]]:
    table = run_table(documents)
    table = table[table["run"].isin(common)]
    columns, runs = pd.factorize(table["run"])
    held = np.zeros((len(documents), len(runs)), np.float32)
    held[table["document"], columns] = 1
    sizes = held.sum(axis=1)
    shared = held @ held.T / np.maximum(sizes, sizes[:, None])
    for number, row in enumerate(shared[1:], 1):
        # The closest first, since copies of two essays can have a long task in common.
        for least in (_SHARED_RUNS, _NEARLY_ALL):
            if np.count_nonzero(row >= least) <= ALL_PAIRS_UP_TO:
                yield from ((other, number) for other in np.flatnonzero(row[:number] >= least).tolist())
                break
        if np.count_nonzero(row >= _SHARED_RUNS) > ALL_PAIRS_UP_TO:
            yield int(row[:number].argmax()), number


def near_copies(documents: Sequence[Tokens], common: pd.Index) -> dict[tuple[int, int], list[Match]]:
    """The pairs that are nearly the same throughout, among documents that consist of the `common` runs."""
    numbers = [
        number
        for number, one in enumerate(documents)
        if sum(stop - first for first, stop in stretches(one, common)) > _NEARLY_ALL * len(one)
    ]
    chosen = [documents[number] for number in numbers]
    if len(chosen) < 2 or not (pairs := sorted(set(_likely_pairs(chosen, common)))):
        return {}
    return {
        (numbers[one], numbers[other]): found
        for (one, other), found in by_pair(matches_of(chosen, pairs)).items()
        if sum(match.words for match in found) >= _NEARLY_ALL * max(len(chosen[one]), len(chosen[other]))
    }
