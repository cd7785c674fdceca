"""Documents with a known answer, spliced at random from books, web essays, news, and pupils' and models' essays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from textad.breach.lenses.style import STYLE
from textad.breach.prose import Prose

from .data import GROUPS, Data, joined
from .present_day import BOOKS, MODELS, NEWS, PUPILS, WEB, Piece, PresentDay

PLAIN, TOPIC_JUMP, INSERTED, CHATBOT = "plain", "topic_jump", "inserted", "chatbot"
_UNBROKEN = 0.15  # share of documents stripped of their paragraph breaks
_SHORTEST_GUEST = 130
Chosen = TypeVar("Chosen")


@dataclass(frozen=True, eq=False)
class Splice:
    source: str  # of the main text
    kind: str
    groups: frozenset[int]  # of its writers
    prose: Prose
    guest: tuple[int, int] | None = None  # the other writer's sentences
    model: str = ""  # the one that wrote any of it


def log_uniform(random: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(max(low, high)))))


def _one_of(random: np.random.Generator, options: Sequence[Chosen]) -> Chosen:
    return options[int(random.integers(len(options)))]


def stretch(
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
        one_block = np.arange(len(splice.prose.sentences)) == 0
        splice = replace(splice, prose=replace(splice.prose, starts_paragraph=one_block))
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
        prose, place = stretch(random, data.books[host], words - guest_words, True)
        run = None
        if kind != PLAIN:
            far = place if kind == TOPIC_JUMP else None
            passage, _ = stretch(random, data.books[guest], max(guest_words, _SHORTEST_GUEST), whole, far)
            prose, run = _insert(random, prose, passage, whole)
        groups = frozenset(data.author_groups[author] for author in (host, guest))
        yield from _finished(random, Splice(BOOKS, kind, groups, prose, run if kind == INSERTED else None))


def web_splices(data: Data, random: np.random.Generator) -> Iterator[Splice]:
    """Each segment alone, and with part of a neighbour, which is by another writer on the same subject."""
    for number, document in enumerate(data.pan17):
        groups = frozenset({number % GROUPS})
        segments = document.segments()
        for at, host in enumerate(segments):
            if not STYLE.can_compare(host):
                continue
            yield from _finished(random, Splice(WEB, PLAIN, groups, host))
            for neighbour in segments[max(at - 1, 0) : at] + segments[at + 1 : at + 2]:
                longest = min(neighbour.weights.sum(), 0.8 * host.weights.sum())
                if longest >= _SHORTEST_GUEST:
                    words = random.uniform(max(_SHORTEST_GUEST, longest / 2), longest)
                    passage, _ = stretch(random, neighbour, words, False)
                    prose, run = _insert(random, host, passage, random.random() < 0.7)
                    yield from _finished(random, Splice(WEB, INSERTED, groups, prose, run))


def _evened(random: np.random.Generator, prose: Prose) -> Prose:
    """In paragraphs of like length, so that a guest's own paragraphs don't give it away."""
    count = max(round(prose.weights.sum() / random.uniform(55, 110)), 1)
    paragraph = ((np.cumsum(prose.weights) - prose.weights / 2) * count / prose.weights.sum()).astype(int)
    return replace(prose, starts_paragraph=np.diff(paragraph, prepend=-1) > 0)


def _cropped(random: np.random.Generator, prose: Prose, low: float, high: float) -> Prose:
    return stretch(random, prose, log_uniform(random, low, high), False)[0]


def _mixed(
    random: np.random.Generator, source: str, kind: str, host: Piece, guest: Piece
) -> Iterator[Splice]:
    """A passage of 80 to 240 words in the whole of the host's text or, for short documents, in part of it."""
    main = _cropped(random, host.prose, 130, 300) if random.random() < 0.25 else host.prose
    passage = _cropped(random, guest.prose, *((80, 150) if random.random() < 0.25 else (150, 240)))
    if 70 <= passage.weights.sum() <= 1.5 * main.weights.sum():
        prose, run = _insert(random, _evened(random, main), _evened(random, passage), True)
        model = "" if kind != CHATBOT else (host if source == MODELS else guest).writer
        groups = frozenset({host.group, guest.group})
        yield from _finished(
            random, Splice(source, kind, groups, prose, None if kind == TOPIC_JUMP else run, model)
        )


def _plain(random: np.random.Generator, source: str, piece: Piece) -> Iterator[Splice]:
    """As typed, in even paragraphs, and cut short."""
    prose, groups = piece.prose, frozenset({piece.group})
    if STYLE.can_compare(prose):
        yield Splice(source, PLAIN, groups, prose, model=piece.writer * (source == MODELS))
    if source != MODELS and STYLE.can_compare(prose):
        for part in (prose, _cropped(random, prose, 200, 350)):
            yield from _finished(random, Splice(source, PLAIN, groups, _evened(random, part)))


def present_day_splices(present: PresentDay, random: np.random.Generator) -> Iterator[Splice]:
    """A classmate answers the same assignment, and a model the pupil's own task where it was given that."""
    pupils = {piece.task: piece for piece in present.pupils if piece.prose.weights.sum() >= _SHORTEST_GUEST}
    for pupil in pupils.values():
        yield from _plain(random, PUPILS, pupil)
        classmates = [it for it in pupils.values() if it.subject == pupil.subject and it is not pupil]
        for _ in range(2 * bool(classmates)):
            yield from _mixed(random, PUPILS, INSERTED, pupil, _one_of(random, classmates))
    for number, model in enumerate(present.models):
        pupil = pupils.get(model.task) or _one_of(
            random, [it for it in pupils.values() if it.group == model.group]
        )
        yield from _mixed(random, PUPILS, CHATBOT, pupil, model)
        if number % 3 == 0:
            yield from _plain(random, MODELS, model)
            yield from _mixed(random, MODELS, CHATBOT, model, pupil)
    for stories in present.journalists.values():
        for number, story in enumerate(stories):
            yield from _plain(random, NEWS, story)
            yield from _mixed(random, NEWS, TOPIC_JUMP, story, stories[number - 1])
            kind, guests = (INSERTED, present.news) if number % 2 else (CHATBOT, present.models)
            others = [it for it in guests if it.group == story.group and it.writer != story.writer]
            yield from _mixed(random, NEWS, kind, story, _one_of(random, others))


def long_splices(data: Data, present: PresentDay, random: np.random.Generator) -> Iterator[Splice]:
    """A model's passage in more text than any pupil wrote. It is on another subject, for want of better."""
    hosts = [
        (WEB, number % GROUPS, segment)
        for number, document in enumerate(data.pan17)
        for segment in document.segments() * 2
        if segment.weights.sum() >= 600
    ]
    hosts += [
        (BOOKS, data.author_groups[author], _cropped(random, book, 1200, 12_000))
        for author, book in data.books.items()
        for _ in range(data.scaled(10))
    ]
    for source, group, host in hosts:
        model = _one_of(random, [it for it in present.models if it.group == group])
        prose, run = _insert(random, host, _cropped(random, model.prose, 120, 240), True)
        yield from _finished(random, Splice(source, CHATBOT, frozenset({group}), prose, run, model.writer))
