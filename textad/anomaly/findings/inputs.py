"""What finders are given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.findings.characters import Characters, Traits
from textad.anomaly.findings.evidence import Evidence, Learnt
from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.preparing.other_columns import OtherColumns
from textad.anomaly.preparing.table import TextTable
from textad.text.content_words import WordFilter
from textad.threads import in_threads

SAMPLE_SIZE = 6_000
TEXTS_PER_BLOCK = 500


@dataclass(frozen=True)
class Texts:
    """Distinct texts, trimmed as they are compared."""

    texts: Sequence[str]
    vectors: np.ndarray
    counts: csr_array
    language: str  # of the fitted texts

    def block(self, start: int, size: int = TEXTS_PER_BLOCK) -> "Texts":
        some = slice(start, start + size)
        vectors = self.vectors[some].astype(np.float32)
        return Texts(self.texts[some], vectors, self.counts[some], self.language)

    @cached_property
    def traits(self) -> Traits:
        starts = range(0, len(self.texts), TEXTS_PER_BLOCK)
        return Traits.joined([Characters.of(self.texts[at : at + TEXTS_PER_BLOCK]).traits() for at in starts])


@dataclass(frozen=True)
class Sample(Texts):
    """Texts to learn from, one for each set of duplicates."""

    copies: np.ndarray  # how many rows each stands for
    word_filter: WordFilter
    known_normal: bool
    seed: int
    exact: np.ndarray  # the vectors of the first texts by the model itself, where `vectors` are its student's

    @classmethod
    def of(
        cls,
        table: TextTable,
        vectors: np.ndarray,
        word_filter: WordFilter,
        known_normal: bool,
        seed: int,
        exact: np.ndarray | None = None,
    ) -> "Sample":
        """`vectors` are those of the table's leading texts."""
        texts = table.leading[:SAMPLE_SIZE]
        return cls(
            [table.texts[text] for text in texts],
            vectors[:SAMPLE_SIZE].astype(np.float32),
            table.counts[texts],
            word_filter.language,
            table.copies[texts],
            word_filter,
            known_normal,
            seed,
            (vectors if exact is None else exact)[:SAMPLE_SIZE].astype(np.float32),
        )


@dataclass(frozen=True)
class Batch:
    """Scored texts, as one finder sees them. Arrays go by distinct text; `rows` turns those into rows."""

    table: TextTable
    texts: Texts
    scores: np.ndarray  # in spreads above the typical fitted text
    word_filter: WordFilter
    seed: int
    reference: Reference | None  # the texts that the model was fitted on, if those are others
    columns: OtherColumns
    embed: Callable[[list[str]], np.ndarray]
    learnt: Learnt | None = None  # None if the model was fitted without this finder
    evidence: Sequence[Evidence] = ()

    @property
    def is_new(self) -> bool:
        return self.reference is not None

    def rows(self, degree: np.ndarray) -> np.ndarray:
        """Those whose text's degree is above 0, highest first."""
        of_row = np.append(degree.astype(np.float32), 0)[self.table.text_of_row]
        rows = np.flatnonzero(of_row > 0)
        return rows[np.argsort(-of_row[rows], kind="stable")]

    def sample(self) -> Sample:
        return Sample.of(
            self.table,
            self.texts.vectors[self.table.leading[:SAMPLE_SIZE]],
            self.word_filter,
            False,
            self.seed,
        )


def judged_in_blocks(
    judges: Sequence[Callable[[Texts], list[Evidence]]], texts: Texts
) -> list[list[Evidence]]:
    """Each judge's evidence. Only a block's traits are in memory at once, and all judges share them."""

    def judged(start: int) -> list[list[Evidence]]:
        some = texts.block(start)
        return [judge(some) for judge in judges]

    def joined(*parts: Evidence) -> Evidence:
        scores = [part.least_score for part in parts if part.least_score is not None]
        degree = np.concatenate([part.degree for part in parts])
        return replace(parts[0], degree=degree, least_score=np.concatenate(scores) if scores else None)

    blocks = list(in_threads(judged, range(0, len(texts.texts), TEXTS_PER_BLOCK)))
    return [
        list(map(joined, *(block[at] for block in blocks))) if blocks else [] for at in range(len(judges))
    ]
