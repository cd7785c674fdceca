"""The words of a text that carry its subject."""

from bisect import bisect
from dataclasses import dataclass
from functools import cached_property

from textad.text.stop_words import stop_words
from textad.text.words import Span, links_and_handles, term_spans, term_words


@dataclass(frozen=True)
class WordFilter:
    language: str = "en"
    strict: bool = False  # the CVDD paper's cleaning, which may leave a text with no words
    stop_list: tuple[str, ...] = ()  # empty: the language's own, as it is today

    def __post_init__(self) -> None:
        # Sorted, so that equal filters read alike in every process and find each other's cached encodings.
        object.__setattr__(self, "stop_list", tuple(sorted(self.stop_list or stop_words(self.language))))

    @cached_property
    def _stops(self) -> frozenset[str]:
        return frozenset(self.stop_list)

    def __call__(self, text: str) -> list[tuple[str, Span]]:
        """Folded words with their spans."""
        stops = self._stops
        every = list(zip(term_words(text), term_spans(text), strict=True))
        if self.strict:
            return [
                (word, span) for word, span in every if len(word) > 2 and word.isalpha() and word not in stops
            ]
        if addresses := links_and_handles(text):
            edges = [edge for span in addresses for edge in span]
            every = [(word, span) for word, span in every if bisect(edges, span[0]) % 2 == 0] or every
        return [(word, span) for word, span in every if is_content(word, stops)] or every


def is_content(word: str, stops: frozenset[str]) -> bool:
    return word not in stops and not word[0].isdigit() and (len(word) > 1 or not word.isascii())
