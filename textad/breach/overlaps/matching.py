"""From runs of words that two documents have in common to passages, in time that grows with the words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textad.breach.overlaps.tokens import RUN, Tokens
from textad.text.words import Span

WIDEST_GAP = 16  # words, from the start of one shared run to the next within a passage
# Words in a pair's longest passage: more than one sentence that both took from a text they read.
LISTED_FROM = 30
FEWEST_WORDS, LEAST_DENSITY = 12, 0.5
MOST_REPEATS = 3  # of a run in one document; a refrain would otherwise match itself many times over
_SIDES = ("", "_other")


@dataclass(frozen=True)
class Match:
    documents: tuple[int, int]
    spans: tuple[Span, Span]
    words: int  # that are the same on both sides


def run_table(documents: Sequence[Tokens]) -> pd.DataFrame:
    runs = [document.runs() for document in documents]
    lengths = [len(one) for one in runs]
    table = pd.DataFrame(
        {
            "run": np.concatenate([np.zeros(0, np.uint64), *runs]),
            "document": np.repeat(np.arange(len(runs), dtype=np.int32), lengths),
        }
    )
    table["at"] = table.groupby("document").cumcount().astype(np.int32)
    return table[table.groupby(["run", "document"]).cumcount() < MOST_REPEATS]


def sharers(table: pd.DataFrame, students: np.ndarray) -> pd.Series:
    """How many students have each run, given each document's student."""
    held = pd.DataFrame({"run": table["run"], "student": students[table["document"]]})
    return held.drop_duplicates()["run"].value_counts(sort=False)


def stretches(document: Tokens, runs: pd.Index) -> list[tuple[int, int]]:
    """The ranges of words that consist of `runs`, with at most a word or two changed here and there."""
    found = np.flatnonzero(runs.get_indexer(document.runs()) >= 0)
    parts = np.split(found, np.flatnonzero(np.diff(found) > RUN + 2) + 1)
    ranges = [(int(part[0]), int(part[-1]) + RUN) for part in parts if len(part)]
    return [(first, stop) for first, stop in ranges if stop - first >= FEWEST_WORDS]


def without_runs(documents: Sequence[Tokens], runs: Iterable[int]) -> list[Tokens]:
    """The documents, less their stretches of `runs`."""
    index = pd.Index(runs, np.uint64).unique()
    return [
        one.without(one.within([one.span(*stretch) for stretch in stretches(one, index)]))
        for one in documents
    ]


def _near(hits: pd.DataFrame, place: str) -> pd.DataFrame:
    """Parts each cluster where its hits lie far apart, and drops what is too small to be a passage."""
    hits = hits.sort_values(["cluster", place])
    cluster = ((hits["cluster"].diff() != 0) | (hits[place].diff() > WIDEST_GAP)).cumsum()
    return hits.assign(cluster=cluster)[cluster.map(cluster.value_counts()) >= FEWEST_WORDS // RUN]


def _same_words(one: np.ndarray, other: np.ndarray, hits: np.ndarray) -> set[tuple[int, int]]:
    """The hits' words, followed outwards for as long as they agree, past a single changed word."""
    pairs: set[tuple[int, int]] = set()

    def agree(at: int, there: int) -> bool:
        return 0 <= at < len(one) and 0 <= there < len(other) and one[at] == other[there]

    for start, shift in hits.tolist():
        for step, at in ((1, start), (-1, start - 1)):
            while (at, at + shift) not in pairs:
                if agree(at, at + shift):
                    pairs.add((at, at + shift))
                elif not all(agree(at + ahead, at + ahead + shift) for ahead in (step, 2 * step)):
                    break
                at += step
    return pairs


def matches_between(left: Sequence[Tokens], right: Sequence[Tokens]) -> Iterator[Match]:
    return _matches(run_table(left).merge(run_table(right), on="run", suffixes=_SIDES), left, right)


def matches_among(documents: Sequence[Tokens], students: np.ndarray, most_sharers: int) -> Iterator[Match]:
    """Each pair comes once. `most_sharers` bounds the work."""
    table = run_table(documents)
    table = table[table["run"].duplicated(keep=False)]
    table = table[table["run"].map(sharers(table, students)) <= most_sharers]
    hits = table.merge(table, on="run", suffixes=_SIDES)
    return _matches(hits[hits["document"] < hits["document_other"]], documents, documents)


def matches_of(documents: Sequence[Tokens], pairs: Sequence[tuple[int, int]]) -> Iterator[Match]:
    """Within those `pairs` only, however many others have the same words."""
    table = run_table(documents)
    wanted = pd.DataFrame(pairs, columns=["document", "document_other"]).merge(table, on="document")
    others = table.rename(columns={"document": "document_other", "at": "at_other"})
    return _matches(wanted.merge(others, on=["run", "document_other"]), documents, documents)


def _matches(hits: pd.DataFrame, left: Sequence[Tokens], right: Sequence[Tokens]) -> Iterator[Match]:
    hits = hits.drop(columns="run").assign(
        cluster=hits["document"].astype(np.int64) * len(right) + hits["document_other"]
    )
    for place in ("at", "at_other", "at"):
        hits = _near(hits, place)
    values = hits[["cluster", "document", "document_other", "at", "at_other"]].to_numpy()
    for cluster in np.split(values, np.flatnonzero(np.diff(values[:, 0])) + 1) if len(values) else ():
        _, numbers, numbers_other, places, places_other = cluster.T
        pair = int(numbers[0]), int(numbers_other[0])
        one, other = left[pair[0]], right[pair[1]]
        same = _same_words(one.words, other.words, np.column_stack([places, places_other - places]))
        here, there = map(set, zip(*same, strict=True))
        words = min(len(here), len(there))
        if words >= max(FEWEST_WORDS, LEAST_DENSITY * max(max(side) - min(side) for side in (here, there))):
            yield Match(
                pair, (one.span(min(here), max(here) + 1), other.span(min(there), max(there) + 1)), words
            )


def by_pair(found: Iterable[Match]) -> dict[tuple[int, int], list[Match]]:
    """The passages of each pair that has a long enough one. A repeated passage counts once."""
    grouped: dict[tuple[int, int], list[Match]] = defaultdict(list)
    for match in sorted(found, key=lambda match: -match.words):
        grouped[match.documents].append(match)
    return {pair: list(_distinct(own)) for pair, own in grouped.items() if own[0].words >= LISTED_FROM}


def _distinct(found: list[Match]) -> Iterator[Match]:
    taken = np.zeros((2, max(end for match in found for _, end in match.spans)), bool)
    for match in found:
        sides = [side[start:end] for side, (start, end) in zip(taken, match.spans, strict=True)]
        if all(2 * np.count_nonzero(side) <= len(side) for side in sides):
            for side in sides:
                side[:] = True
            yield match
