"""Which documents of a class share passages. Nothing here says who had a passage first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, Literal

import numpy as np
import pandas as pd

from textad.breach.overlaps.matching import Match, matches, run_table, sharers, stretches
from textad.breach.overlaps.tokens import Tokens
from textad.breach.skipping import borrowed_spans
from textad.reading import Document
from textad.text.words import Span
from textad.wording import one_line

LISTED_FROM = (
    30  # words in a pair's longest passage: more than one sentence that both took from a text they read
)
SMALLEST_RING, LARGEST_RING, RING_SHARE = 5, 12, 0.125
MOST_WIDESPREAD = 5


@dataclass(frozen=True)
class Pair:
    first: int
    second: int  # a position among the sources if `kind` is "source", and else among the documents
    kind: Literal["passages", "same text", "same file", "source"]
    words: int
    passages: tuple[tuple[Span, Span], ...]

    @property
    def documents(self) -> tuple[int, ...]:
        return (self.first,) if self.kind == "source" else (self.first, self.second)

    def sides(self, documents: Sequence[Document], sources: Sequence[Document]) -> tuple[Document, Document]:
        return documents[self.first], (sources if self.kind == "source" else documents)[self.second]


@dataclass(frozen=True)
class Share:
    """A pair, as one of its two documents has it."""

    pair: Pair
    other: str  # the other's name
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class Widespread:
    """A passage that was left out because so many documents have it."""

    text: str
    words: int
    documents: int

    def __str__(self) -> str:
        return (
            f"Left out as the task or a set text: {self.words:,} words that about {self.documents:,} documents have: "
            f"“{one_line(self.text, 200)}”"
        )


@dataclass(frozen=True)
class ClassOverlaps:
    pairs: tuple[Pair, ...] = ()  # most shared words first
    widespread: tuple[Widespread, ...] = ()

    def records(self, documents: Sequence[Document], sources: Sequence[Document]) -> list[dict[str, Any]]:
        """As `--overlaps` writes them."""
        return [
            {
                "documents": [side.name for side in pair.sides(documents, sources)],
                "words": pair.words,
                "passages": [[list(span) for span in passage] for passage in pair.passages],
                "kind": pair.kind,
            }
            for pair in self.pairs
        ]

    def shares(self, documents: Sequence[Document], sources: Sequence[Document]) -> list[list[Share]]:
        """For each document."""
        shares: list[list[Share]] = [[] for _ in documents]
        for pair in self.pairs:
            for side, number in enumerate(pair.documents):
                spans = tuple(sorted(passage[side] for passage in pair.passages))
                shares[number].append(Share(pair, pair.sides(documents, sources)[1 - side].name, spans))
        return shares


def largest_ring(documents: int) -> int:
    """What more documents than this share is taken for the task, or for a text that all were given."""
    return int(np.clip(RING_SHARE * documents, SMALLEST_RING, LARGEST_RING))


def _without(documents: Sequence[Tokens], runs: Iterable[int]) -> list[Tokens]:
    index = pd.Index(runs, np.uint64).unique()
    return [
        one.without(one.within([one.span(*stretch) for stretch in stretches(one, index)]))
        for one in documents
    ]


def _widespread(texts: Sequence[str], documents: Sequence[Tokens], counts: pd.Series) -> Iterator[Widespread]:
    found = [
        (stop - first, number, first)
        for number, document in enumerate(documents)
        for first, stop in stretches(document, counts.index)
        if stop - first >= LISTED_FROM
    ]
    told: set[int] = set()
    for words, number, first in sorted(found, key=lambda one: -one[0]):
        runs = counts.index.intersection(documents[number].runs()[first : first + words])
        if 2 * len(told.intersection(runs)) < len(runs):
            told.update(runs)
            start, end = documents[number].span(first, first + words)
            yield Widespread(texts[number][start:end], words, int(counts[runs].median()))


def _by_pair(found: Iterable[Match]) -> Iterator[tuple[tuple[int, int], int, list[tuple[Span, Span]]]]:
    grouped: dict[tuple[int, int], list[Match]] = defaultdict(list)
    for match in found:
        grouped[match.documents].append(match)
    for documents, own in grouped.items():
        kept: list[Match] = []
        for match in sorted(own, key=lambda match: -match.words):  # a repeated passage counts once
            sides = (zip(match.spans, other.spans, strict=True) for other in kept)
            if not any(
                min(a[1], b[1]) - max(a[0], b[0]) > (a[1] - a[0]) / 2 for side in sides for a, b in side
            ):
                kept.append(match)
        if kept[0].words >= LISTED_FROM:
            yield documents, sum(match.words for match in kept), sorted(match.spans for match in kept)


def _copies(
    documents: Sequence[Document], tokens: Sequence[Tokens], group: list[int], ring: int
) -> Iterator[Pair]:
    """Of more copies than a ring has, each is paired with the first alone."""
    for one, other in combinations(group, 2) if len(group) <= ring else product(group[:1], group[1:]):
        same_file = documents[one].sha256 == documents[other].sha256 != ""
        whole = tokens[one].span(0, len(tokens[one])), tokens[other].span(0, len(tokens[other]))
        yield Pair(one, other, "same file" if same_file else "same text", len(tokens[one]), (whole,))


def _moved(span: Span, origin: Tokens, copy: Tokens) -> Span:
    """The same words in a copy, which may be spaced otherwise."""
    return copy.span(*np.searchsorted(origin.spans[:, 0], span))


def overlaps(
    documents: Sequence[Document], task: Sequence[Document] = (), sources: Sequence[Document] = ()
) -> ClassOverlaps:
    """What `task` has is ignored. What `sources` have is listed as shared with them, and not between documents."""
    if len(documents) + len(sources) < 2:
        return ClassOverlaps()
    whole = [Tokens.of(document.text) for document in documents]
    alike: dict[bytes, list[int]] = defaultdict(list)
    for number, tokens in enumerate(whole):
        if len(tokens):
            alike[tokens.words.tobytes()].append(number)
    groups = list(alike.values())
    leaders, ring = [group[0] for group in groups], largest_ring(len(groups))
    given = [Tokens.of(source.text) for source in sources]

    own = [whole[at].without(whole[at].within(borrowed_spans(documents[at]))) for at in leaders]
    own = _without(own, run_table([Tokens.of(sheet.text) for sheet in task])["run"])
    with_sources = list(_by_pair(matches(own, given))) if given else []
    own = _without(own, run_table(given)["run"])
    counts = sharers(run_table(own))
    common = counts[counts > ring]
    widespread = list(_widespread([documents[at].text for at in leaders], own, common))[:MOST_WIDESPREAD]
    own = _without(own, common.index)

    def spans_in(number: int, group: int, spans: Iterable[Span]) -> list[Span]:
        return [_moved(span, whole[leaders[group]], whole[number]) for span in spans]

    pairs = [pair for group in groups for pair in _copies(documents, whole, group, ring)]
    for (one, source), words, passages in with_sources:
        here, there = zip(*passages, strict=True)
        for number in groups[one]:
            moved = zip(spans_in(number, one, here), there, strict=True)
            pairs.append(Pair(number, source, "source", words, tuple(moved)))
    for (one, other), words, passages in _by_pair(matches(own, own, ring)):
        here, there = zip(*passages, strict=True)
        for first, second in product(groups[one][:ring], groups[other][:ring]):
            sides = sorted([(first, spans_in(first, one, here)), (second, spans_in(second, other, there))])
            (first, left), (second, right) = sides
            pairs.append(Pair(first, second, "passages", words, tuple(sorted(zip(left, right, strict=True)))))
    return ClassOverlaps(
        tuple(sorted(pairs, key=lambda pair: (-pair.words, pair.first, pair.second))), tuple(widespread)
    )
