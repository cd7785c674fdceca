"""Comparing every document of a class with every other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

import numpy as np

from textad.breach.overlaps.matching import (
    Match,
    by_pair,
    matches_among,
    matches_between,
    run_table,
    sharers,
    without_runs,
)
from textad.breach.overlaps.results import ClassOverlaps, Holding, Pair, Widespread
from textad.breach.overlaps.students import students_of
from textad.breach.overlaps.tokens import Tokens
from textad.breach.overlaps.widespread import ALL_PAIRS_UP_TO, common_passages, holdings, near_copies
from textad.breach.skipping import borrowed_spans
from textad.reading import Document
from textad.text.words import Span

SMALLEST_RING, LARGEST_RING, RING_SHARE = 5, 12, 0.125


def largest_ring(students: int) -> int:
    """What more students than this share may be the task, or a text that all were given."""
    return int(np.clip(RING_SHARE * students, SMALLEST_RING, LARGEST_RING))


def _holders(passage: Tokens, documents: Sequence[Tokens]) -> Iterator[Holding]:
    for number, found in holdings(passage, documents):
        words = min(sum(stop - first for first, stop in found), len(passage))
        yield Holding(number, words, tuple(documents[number].span(*stretch) for stretch in found))


def holders_of(passage: str, documents: Sequence[Document]) -> tuple[Holding, ...]:
    return tuple(_holders(Tokens.of(passage), [Tokens.of(document.text) for document in documents]))


class _Class:
    """Documents with the same words are one text, which is compared once. Its first document stands for it."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents, self.whole = documents, [Tokens.of(document.text) for document in documents]
        alike: dict[bytes, list[int]] = defaultdict(list)
        for number, tokens in enumerate(self.whole):
            if len(tokens):
                alike[tokens.words.tobytes()].append(number)
        self.copies = list(alike.values())
        self.texts: list[Tokens] = []  # without quotations and references
        self._doubtful: list[Tokens] = []
        for first, *_ in self.copies:
            tokens, (borrowed, doubtful) = self.whole[first], borrowed_spans(documents[first])
            self.texts.append(tokens.without(tokens.within(borrowed)))
            self._doubtful.append(tokens.without(~tokens.within(doubtful)))

    def unquoted(self, found: Iterable[Match], sides: int = 2) -> Iterator[Match]:
        """A block with no lead-in or citation is compared, unless every essay of the pair sets it off."""
        for match in found:
            blocks = (self._doubtful[text] for text in match.documents[:sides])
            if any(
                2 * block.within([span]).sum() <= match.words
                for block, span in zip(blocks, match.spans, strict=False)
            ):
                yield match

    def _spans_in(self, number: int, text: int, spans: Iterable[Span]) -> list[Span]:
        """The same words in a copy, which may be spaced otherwise."""
        starts = np.ascontiguousarray(self.whole[self.copies[text][0]].spans[:, 0])
        return [self.whole[number].span(*np.searchsorted(starts, span)) for span in spans]

    def same_texts(self) -> Iterator[Pair]:
        for group in self.copies:
            few = len(group) <= ALL_PAIRS_UP_TO
            for one, other in combinations(group, 2) if few else product(group[:1], group[1:]):
                same_file = self.documents[one].sha256 == self.documents[other].sha256 != ""
                words = len(self.whole[one])
                spans = self.whole[one].span(0, words), self.whole[other].span(0, words)
                yield Pair(one, other, "same file" if same_file else "same text", words, (spans,))

    def source_pairs(self, text: int, source: int, found: list[Match]) -> Iterator[Pair]:
        here, there = zip(*sorted(match.spans for match in found), strict=True)
        for number in self.copies[text]:
            moved = zip(self._spans_in(number, text, here), there, strict=True)
            yield Pair(number, source, "source", sum(match.words for match in found), tuple(moved))

    def pairs(self, one: int, other: int, found: list[Match]) -> Iterator[Pair]:
        here, there = zip(*(match.spans for match in found), strict=True)
        words = sum(match.words for match in found)
        groups = self.copies[one], self.copies[other]
        for first, second in product(
            *(group[: 1 if len(group) > ALL_PAIRS_UP_TO else None] for group in groups)
        ):
            sides = (first, self._spans_in(first, one, here)), (second, self._spans_in(second, other, there))
            (first, left), (second, right) = sorted(sides)
            yield Pair(first, second, "passages", words, tuple(sorted(zip(left, right, strict=True))))

    def widespread(self, texts: Sequence[Tokens], text: int, first: int, stop: int) -> Widespread:
        passage = Tokens(texts[text].words[first:stop], texts[text].spans[first:stop])
        holders = [
            Holding(number, held.words, tuple(self._spans_in(number, held.document, held.spans)))
            for held in _holders(passage, texts)
            for number in self.copies[held.document]
        ]
        quoted = self.documents[self.copies[text][0]].text[slice(*texts[text].span(first, stop))]
        return Widespread(quoted, stop - first, tuple(sorted(holders, key=lambda held: held.document)))


def overlaps(
    documents: Sequence[Document], task: Sequence[Document] = (), sources: Sequence[Document] = ()
) -> ClassOverlaps:
    """What `task` has is ignored. What `sources` have is listed as shared with them, and not between documents."""
    if len(documents) + len(sources) < 2:
        return ClassOverlaps()
    essays, students = _Class(documents), students_of([document.name for document in documents])
    writers = students[[group[0] for group in essays.copies]]
    ring, given = largest_ring(len(set(writers))), [Tokens.of(source.text) for source in sources]

    texts = without_runs(essays.texts, run_table([Tokens.of(sheet.text) for sheet in task])["run"])
    with_sources = by_pair(essays.unquoted(matches_between(texts, given), sides=1)) if given else {}
    texts = without_runs(texts, run_table(given)["run"])
    counts = sharers(run_table(texts), writers)
    common = counts[counts > ring]
    widespread = [
        essays.widespread(texts, text, *stretch) for text, stretch in common_passages(texts, common)
    ]
    between = by_pair(essays.unquoted(matches_among(without_runs(texts, common.index), writers, ring)))
    between |= near_copies(texts, common.index)

    pairs = [
        *essays.same_texts(),
        *(pair for sides, found in with_sources.items() for pair in essays.source_pairs(*sides, found)),
        *(pair for sides, found in between.items() for pair in essays.pairs(*sides, found)),
    ]
    pairs.sort(key=lambda pair: (-pair.words, pair.first, pair.second))

    def is_own(pair: Pair) -> bool:
        return pair.kind != "source" and students[pair.first] == students[pair.second]

    return ClassOverlaps(
        tuple(pair for pair in pairs if not is_own(pair)),
        tuple(sorted(widespread, key=lambda passage: -passage.words)),
        tuple(filter(is_own, pairs)),
    )
