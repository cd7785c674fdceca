"""Documents with a known answer, spliced at random from the books and from PAN 2017's one-writer segments."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from textad.breach.lenses.style import STYLE
from textad.breach.prose import Prose

from .data import GROUPS, Data, joined

PLAIN, TOPIC_JUMP, INSERTED = "plain", "topic_jump", "inserted"
MODERN_PLAIN, MODERN_INSERTED = "modern_plain", "modern_inserted"
_UNBROKEN = 0.15  # share of documents stripped of their paragraph breaks
_SHORTEST_GUEST = 130


@dataclass(frozen=True, eq=False)
class Splice:
    kind: str
    groups: frozenset[int]  # of its writers
    prose: Prose
    guest: tuple[int, int] | None  # the other writer's sentences


def log_uniform(random: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(max(low, high)))))


def _stretch(
    random: np.random.Generator, source: Prose, words: float, whole: bool, away_from: float | None = None
) -> tuple[Prose, float]:
    """About `words` of `source`, in `whole` paragraphs or not, and how far through the source they are."""
    position = np.concatenate([[0], np.cumsum(source.weights)])
    cuts = np.flatnonzero(np.append(source.starts_paragraph | (not whole), True))
    firsts = cuts[position[cuts] <= max(position[-1] - words, 0)]
    if away_from is not None:
        distance = np.abs(position[firsts] / position[-1] - away_from)
        firsts = firsts[distance >= min(0.25, distance.max())]
    first = random.choice(firsts)
    end = cuts[min(np.searchsorted(position[cuts], position[first] + words), len(cuts) - 1)]
    return source.take(np.arange(first, end)), (position[first] + position[end]) / 2 / position[-1]


def _insert(
    random: np.random.Generator, host: Prose, guest: Prose, whole: bool
) -> tuple[Prose, tuple[int, int]]:
    count = len(host.sentences)
    places = np.flatnonzero(np.append(host.starts_paragraph | (not whole), True))
    at = int(count if random.random() < 0.1 else random.choice(places))
    prose = joined([host.take(np.arange(at)), guest, host.take(np.arange(at, count))])
    end = at + len(guest.sentences)
    prose.starts_paragraph[[edge for edge in (at, end) if edge < len(prose.sentences)]] = whole
    return prose, (at, end)


def _finished(random: np.random.Generator, splice: Splice) -> Iterator[Splice]:
    if random.random() < _UNBROKEN:
        splice.prose.starts_paragraph[1:] = False
    if STYLE.can_compare(splice.prose):
        yield splice


def book_splices(
    data: Data, random: np.random.Generator, kind: str, count: int, lengths: tuple[float, float]
) -> Iterator[Splice]:
    authors = list(data.books)
    for number in range(count):
        host = authors[number % len(authors)]
        guest = random.choice([other for other in authors if other != host]) if kind == INSERTED else host
        words, whole = log_uniform(random, *lengths), random.random() < 0.85
        longest = 0.4 * words if random.random() < 0.3 else min(0.3 * words, 450)
        guest_words = 0 if kind == PLAIN else log_uniform(random, min(longest, 200), longest)
        prose, place = _stretch(random, data.books[host], words - guest_words, True)
        run = None
        if kind != PLAIN:
            far = place if kind == TOPIC_JUMP else None
            passage, _ = _stretch(random, data.books[guest], max(guest_words, _SHORTEST_GUEST), whole, far)
            prose, run = _insert(random, prose, passage, whole)
        groups = frozenset(data.author_groups[author] for author in (host, guest))
        yield from _finished(random, Splice(kind, groups, prose, run if kind == INSERTED else None))


def modern_splices(data: Data, random: np.random.Generator) -> Iterator[Splice]:
    """Each segment alone, and with part of a neighbour, which is by another writer on the same subject."""
    for number, document in enumerate(data.pan17):
        groups = frozenset({number % GROUPS})
        segments = document.segments()
        for at, host in enumerate(segments):
            if not STYLE.can_compare(host):
                continue
            yield from _finished(random, Splice(MODERN_PLAIN, groups, joined([host]), None))
            for neighbour in segments[max(at - 1, 0) : at] + segments[at + 1 : at + 2]:
                longest = min(neighbour.weights.sum(), 0.8 * host.weights.sum())
                if longest >= _SHORTEST_GUEST:
                    words = random.uniform(max(_SHORTEST_GUEST, longest / 2), longest)
                    passage, _ = _stretch(random, neighbour, words, False)
                    prose, run = _insert(random, host, passage, random.random() < 0.7)
                    yield from _finished(random, Splice(MODERN_INSERTED, groups, prose, run))
