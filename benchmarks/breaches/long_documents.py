"""Long documents in chapters, from the books and from journalists who share a beat."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from textad.breach.prose import Prose

from .data import GROUPS, Data, Text, joined
from .present_day import BOOKS, NEWS, PresentDay
from .splices import INSERTED, PLAIN, TOPIC_JUMP, Splice, log_uniform, stretch

_CHAPTER_WORDS = (1000, 2600)
_COLLEAGUES = 2  # those whose stories are most like a journalist's share the beat
_SAME_STORY = 0.6  # cosine; the data has many stories again, brought up to date


def _with_guest(
    random: np.random.Generator, chapters: list[Prose], guest: Prose
) -> tuple[Prose, tuple[int, int]]:
    at = int(random.integers(len(chapters) + 1))
    first = sum(len(chapter.sentences) for chapter in chapters[:at])
    return joined([*chapters[:at], guest, *chapters[at:]]), (first, first + len(guest.sentences))


def _sizes(random: np.random.Generator, words: float) -> list[float]:
    """Of three chapters or more, each of 1,000 words or more if the whole has room for that."""
    sizes = random.uniform(*_CHAPTER_WORDS, max(round(words / np.mean(_CHAPTER_WORDS)), 3))
    spare = sizes - (shortest := min(_CHAPTER_WORDS[0], words / len(sizes)))
    return (shortest + spare / spare.sum() * (words - shortest * len(sizes))).tolist()


class LongDocuments:
    """A `PLAIN` book runs on, and `PLAIN` news has its stories in any order. Under `TOPIC_JUMP`, each chapter
    is from another part of the book, or of stories on one matter. `INSERTED` is either, with a guest's chapter."""

    def __init__(self, data: Data, stories_each: int) -> None:
        stories = PresentDay(data).stories.sample(frac=1, random_state=0)
        terms = TfidfVectorizer(stop_words="english", min_df=3, sublinear_tf=True).fit_transform(stories.text)
        likeness = (terms @ terms.T).toarray()
        new = stories.assign(at=range(len(stories)))[np.tril(likeness, -1).max(axis=1) < _SAME_STORY]
        chosen = new.groupby("writer").head(stories_each)
        self._data, self._likeness = data, likeness[np.ix_(chosen["at"], chosen["at"])]
        self._writers, texts = chosen.writer.astype(int).to_numpy(), chosen.text.tolist()
        self._story = cache(lambda number: Text(texts[number]).own_prose)

    def _colleague(self, random: np.random.Generator, writer: int) -> int:
        to_own = self._likeness[self._writers == writer].mean(axis=0)
        others = sorted(
            set(self._writers) - {writer}, key=lambda other: -to_own[self._writers == other].mean()
        )
        return int(random.choice(others[:_COLLEAGUES]))

    def _news(
        self, random: np.random.Generator, writer: int, sizes: list[float], by_matter: bool
    ) -> list[Prose]:
        free, chapters = random.permutation(np.flatnonzero(self._writers == writer)).tolist(), []
        for size in sizes:
            if by_matter and free:
                free = [free[at] for at in np.argsort(-self._likeness[random.choice(free), free])]
            stories: list[Prose] = []
            while free and sum(story.weights.sum() for story in stories) < size:
                stories.append(self._story(free.pop(0)))
            chapters += [joined(stories)] if stories else []
        return chapters

    def _book(
        self, random: np.random.Generator, author: str, sizes: list[float], jumping: bool
    ) -> list[Prose]:
        book = self._data.books[author]
        if not jumping:
            whole = stretch(random, book, sum(sizes), True)[0]
            starts = np.flatnonzero(whole.starts_paragraph)
            before = (np.cumsum(whole.weights) - whole.weights)[starts]
            cuts = np.unique(starts[np.searchsorted(before, np.cumsum(sizes[:-1]), "right") - 1])
            return [whole.take(part) for part in np.split(np.arange(len(whole.sentences)), cuts) if len(part)]
        parts = np.array_split(np.arange(len(book.sentences)), len(sizes))
        return [
            stretch(random, book.take(parts[at]), size, True)[0]
            for at, size in zip(random.permutation(len(sizes)), sizes, strict=True)
        ]

    def splices(
        self, seed: int, source: str, kind: str, count: int, lengths: tuple[int, int]
    ) -> Iterator[Splice]:
        random = np.random.default_rng([seed, source == NEWS, (PLAIN, TOPIC_JUMP, INSERTED).index(kind)])
        authors, writers = list(self._data.books), sorted(set(self._writers))
        for number in range(count):
            sizes = _sizes(random, log_uniform(random, *lengths))
            jumping = kind == TOPIC_JUMP or (kind == INSERTED and random.random() < 0.5)
            guest_size = [sizes.pop()] if kind == INSERTED else []
            if source == BOOKS:
                host = authors[number % len(authors)]
                other = str(random.choice([it for it in authors if it != host])) if guest_size else host
                chapters = self._book(random, host, sizes, jumping)
                guests = [stretch(random, self._data.books[other], size, True)[0] for size in guest_size]
                groups = frozenset(self._data.author_groups[it] for it in (host, other))
            else:
                writer = writers[number % len(writers)]
                colleague = self._colleague(random, writer) if guest_size else writer
                chapters = self._news(random, writer, sizes, jumping)
                guests = self._news(random, colleague, guest_size, jumping)
                groups = frozenset(int(it) % GROUPS for it in (writer, colleague))
            prose, run = _with_guest(random, chapters, guests[0]) if guests else (joined(chapters), None)
            yield Splice(source, kind, groups, prose, run)
