"""What every encoder offers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeAlias

import numpy as np

from textad.notes import Note
from textad.progress import Progress, silent
from textad.text.words import fold

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CORPUS_ENCODER = "corpus"
AUTO_ENCODER = "auto"  # for corpora: one of the two models above, by the texts' language
TEXTS_PER_STEP = 250


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1; a row of zeros stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def starts_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def positions_of(starts: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """Where the words of `texts` lie in arrays that hold all texts' words end to end."""
    lengths = starts[texts + 1] - starts[texts]
    return np.repeat(starts[texts] - starts_of(lengths)[:-1], lengths) + np.arange(lengths.sum())


@dataclass(frozen=True)
class EncodedTexts:
    """The words of several texts end to end, with no padding.

    Text i has the words `starts[i]:starts[i + 1]`. Word j has the vector `table[rows[j]]`, so that static
    vectors are held, and attended to, once per distinct word.
    """

    vectors: np.ndarray  # (texts, width): one unit vector per text
    stored: np.ndarray  # (distinct vectors, width)
    rows: np.ndarray  # (words,)
    spans: np.ndarray  # (words, 2): character offsets in the word's text
    starts: np.ndarray  # (texts + 1,)
    cut: np.ndarray  # (texts,): whether the end of the text went unread
    scales: np.ndarray | None = None  # (distinct vectors, 1), if they are stored in 8 bits

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def table(self) -> np.ndarray:
        """From 8 bits it is made anew each time, at four times the size."""
        return self.stored if self.scales is None else self.stored * self.scales

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    def words(self, texts: Sequence[str]) -> list[str]:
        """The folded word behind each word vector, given the texts that were encoded."""
        spans, starts = self.spans.tolist(), self.starts.tolist()
        return [
            fold(text[a:b]) for at, text in enumerate(texts) for a, b in spans[starts[at] : starts[at + 1]]
        ]

    def arranged(self, texts: np.ndarray) -> "EncodedTexts":
        """These texts, with the whole table, which is not copied."""
        positions, starts = positions_of(self.starts, texts), starts_of(self.lengths[texts])
        return EncodedTexts(
            self.vectors[texts],
            self.stored,
            self.rows[positions],
            self.spans[positions],
            starts,
            self.cut[texts],
            self.scales,
        )

    def take(self, texts: np.ndarray) -> "EncodedTexts":
        """These texts, with only the rows of the table that they use."""
        arranged = self.arranged(texts)
        used, rows = np.unique(arranged.rows, return_inverse=True)
        scales = None if self.scales is None else self.scales[used]
        return replace(arranged, stored=self.stored[used], rows=rows, scales=scales)

    def steps(self) -> Iterator["EncodedTexts"]:
        """So few texts at a time that their table is small."""
        return map(self.take, np.array_split(np.arange(len(self)), max(1, -(-len(self) // TEXTS_PER_STEP))))


class SentenceEncoder(Protocol):
    @property
    def notes(self) -> tuple[Note, ...]:
        """What the user should know of the encoding done so far."""

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        """One unit float32 vector per text, shape (texts, width); zeros where no word is known."""


class Encoder(SentenceEncoder, Protocol):
    def encode(self, texts: Sequence[str]) -> EncodedTexts:
        """A vector per text and a vector per content word."""


class TextModel(Protocol):
    def encode(self, texts: list[str], /) -> Any:
        """An array with one row per text, as a SentenceTransformer gives."""


EncoderChoice: TypeAlias = str | SentenceEncoder | TextModel


def concatenate(parts: Sequence[EncodedTexts]) -> EncodedTexts:
    """The parts are from one encoder."""
    table_starts = starts_of([len(part.stored) for part in parts])
    scales = [part.scales for part in parts if part.scales is not None]
    return EncodedTexts(
        vectors=np.concatenate([part.vectors for part in parts]),
        stored=np.concatenate([part.stored for part in parts]),
        rows=np.concatenate([part.rows + start for part, start in zip(parts, table_starts, strict=False)]),
        spans=np.concatenate([part.spans for part in parts]),
        starts=starts_of(np.concatenate([part.lengths for part in parts])),
        cut=np.concatenate([part.cut for part in parts]),
        scales=np.concatenate(scales) if scales else None,
    )
