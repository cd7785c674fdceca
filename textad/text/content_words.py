"""The words of a text that carry its subject."""

from dataclasses import dataclass

from textad.text.stop_words import stop_words
from textad.text.words import Span, word_spans, words


@dataclass(frozen=True)
class WordFilter:
    language: str = "en"
    strict: bool = False  # the CVDD paper's cleaning, which may leave a text with no words

    def __call__(self, text: str) -> list[tuple[str, Span]]:
        """Folded words with their spans."""
        stops = stop_words(self.language)
        every = list(zip(words(text), word_spans(text), strict=True))
        if self.strict:
            return [
                (word, span) for word, span in every if len(word) > 2 and word.isalpha() and word not in stops
            ]
        return [(word, span) for word, span in every if is_content(word, stops)] or every


def is_content(word: str, stops: frozenset[str]) -> bool:
    return word not in stops and not word[0].isdigit() and (len(word) > 1 or not word.isascii())
