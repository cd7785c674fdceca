"""A document as the lenses read it: levelled sentences, their weights and where paragraphs start."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textad.breach.typography import level
from textad.text.paragraphs import paragraph_spans
from textad.text.stop_words import ENGLISH
from textad.text.words import Span, words

# English prose is about half function words; other languages match the list by accident only.
_ENGLISH_SHARE = 0.22
_HEAVIEST_SENTENCE = 60


@dataclass(frozen=True, eq=False)
class Prose:
    sentences: list[str]
    weights: np.ndarray
    starts_paragraph: np.ndarray

    def take(self, kept: np.ndarray) -> "Prose":
        paragraph = np.cumsum(self.starts_paragraph)[kept]
        starts_paragraph = np.diff(paragraph, prepend=-1) > 0
        return Prose([self.sentences[index] for index in kept], self.weights[kept], starts_paragraph)

    def is_english(self) -> bool:
        sample = words(" ".join(self.sentences[:: 1 + len(self.sentences) // 500]))
        return sum(word in ENGLISH for word in sample) >= _ENGLISH_SHARE * len(sample)


def paragraph_starts(text: str, sentences: Sequence[Span]) -> np.ndarray:
    return np.isin([start for start, _ in sentences], [start for start, _ in paragraph_spans(text)])


def read_prose(text: str, spans: Sequence[Span]) -> Prose:
    sentences = [level(text[start:end]) for start, end in spans]
    weights = np.clip([len(words(sentence)) for sentence in sentences], 1, _HEAVIEST_SENTENCE)
    return Prose(sentences, weights.astype(np.float32), paragraph_starts(text, spans))
