"""The data sets, cut into sentences as the product cuts them, and dealt into groups for validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd

from textad.breach.analysis import plain_document
from textad.breach.prose import Prose, read_prose
from textad.breach.skipping import skip_reasons
from textad.evaluation.windows import read_truth
from textad.text.sentences import sentence_spans

GROUPS = 6
# PAN 2023 is large and its texts are short, so only the first problems of level `hard` are read.
PAN23_FITTED, PAN23_HELD_OUT = 600, 300


@dataclass(frozen=True, eq=False)
class Text:
    text: str
    borders: Sequence[int] = ()

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return sentence_spans(self.text)

    @cached_property
    def starts(self) -> np.ndarray:
        return np.array([start for start, _ in self.spans], int)

    @cached_property
    def prose(self) -> Prose:
        return read_prose(self.text, self.spans)

    @cached_property
    def kept(self) -> np.ndarray:
        """The sentences that `style` compares."""
        return np.flatnonzero([not reason for reason in skip_reasons(plain_document(self.text), self.spans)])

    @cached_property
    def own_prose(self) -> Prose:
        return self.prose.take(self.kept)

    @cached_property
    def border_sentences(self) -> list[int]:
        return [int(np.abs(self.starts - border).argmin()) for border in self.borders]

    def segments(self) -> list[Prose]:
        edges = pairwise([0, *self.border_sentences, len(self.spans)])
        return [self.prose.take(self.kept[(first <= self.kept) & (self.kept < end)]) for first, end in edges]


def joined(pieces: Sequence[Prose]) -> Prose:
    return Prose(
        [sentence for piece in pieces for sentence in piece.sentences],
        np.concatenate([piece.weights for piece in pieces]),
        np.concatenate([piece.starts_paragraph for piece in pieces]),
    )


class Data:
    def __init__(self, folder: Path, share: float = 1.0) -> None:
        self.folder, self._share = folder, share

    def scaled(self, count: int) -> int:
        """A trial fit takes only a share of every source, and of the documents spliced from them."""
        return ceil(count * self._share)

    @cached_property
    def books(self) -> dict[str, Prose]:
        frame = pd.read_parquet(self.folder / "books.parquet").sort_values(["author", "position"])
        return {
            str(author): joined([Text(text).own_prose for text in rows.text[: self.scaled(len(rows))]])
            for author, rows in frame.groupby("author")
        }

    @cached_property
    def author_groups(self) -> dict[str, int]:
        return {author: index % GROUPS for index, author in enumerate(self.books)}

    @cached_property
    def essays(self) -> pd.DataFrame:
        return pd.read_parquet(self.folder / "essays.parquet")

    @cached_property
    def pan17(self) -> list[Text]:
        """In order of problem number; document i is in group i % GROUPS."""
        paths = list((self.folder / "pan17_train").glob("problem-*.txt"))
        documents = []
        for path in sorted(paths, key=lambda path: int(path.stem.removeprefix("problem-")))[
            : self.scaled(len(paths))
        ]:
            text = path.read_bytes().decode()
            documents.append(Text(text, read_truth(path.with_suffix(".truth").read_bytes(), len(text))))
        return documents

    @cached_property
    def pan23(self) -> list[tuple[list[Prose], list[int]]]:
        """Paragraphs, and whether the author changes after each; the held-out problems come last."""
        frame = pd.read_parquet(self.folder / "pan23_train.parquet")
        hard = frame[frame.level == "hard"].head(self.scaled(PAN23_FITTED + PAN23_HELD_OUT))
        return [
            ([Text(paragraph).prose for paragraph in paragraphs], list(changes))
            for paragraphs, changes in zip(hard.paragraphs, hard.changes, strict=True)
        ]
