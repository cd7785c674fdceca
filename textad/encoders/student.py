"""A linear student of a transformer, which gives any text a vector at the speed of the tokenizer.

It is a kernel ridge regression from a text's word pieces, and from the mean of their input embeddings, to the
vector that the model gave. Its vectors are blurred, so they are compared only with each other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array

from textad.encoders.base import unit
from textad.hashing import find_sorted, hash_values

PIECE_WEIGHT, PENALTY = 0.3, 0.3
MOST_EXAMPLES = 3_000  # fitting takes the cube of this


@runtime_checkable
class Teacher(Protocol):
    """An encoder with a table of word pieces to learn from."""

    def piece_counts(self, texts: Sequence[str]) -> csr_array:
        """How often each text has each word piece."""

    def piece_vectors(self, pieces: np.ndarray) -> np.ndarray:
        """The centred unit input embeddings of some word pieces."""


def _features(
    teacher: Teacher, counts: csr_array, rarity: np.ndarray
) -> tuple[np.ndarray, csr_array, np.ndarray]:
    """The pieces that occur, each text's unit TF-IDF over those, and the unit sum of their embeddings."""
    pieces, columns = np.unique(counts.indices, return_inverse=True)
    values = (1 + np.log(counts.data)) * rarity[counts.indices]
    weighted = csr_array((values, columns, counts.indptr), (counts.shape[0], len(pieces)))
    weighted.data /= np.repeat(np.sqrt(weighted.power(2).sum(axis=1)), np.diff(counts.indptr))
    return pieces, weighted, unit(weighted @ teacher.piece_vectors(pieces))


@dataclass(frozen=True)
class Student:
    rarity: np.ndarray  # of every word piece
    pieces: np.ndarray  # those among the examples, sorted
    by_piece: np.ndarray  # (pieces, width)
    by_embedding: np.ndarray  # (embedding width + 1, width); the last row is the intercept
    centre: np.ndarray  # of the model's vectors, and then their usual distance from it
    examples: np.ndarray  # their hashes, sorted
    held_out: np.ndarray  # each example's prediction without itself, so that all vectors are of one kind

    @classmethod
    def fit(cls, teacher: Teacher, texts: Sequence[str], vectors: np.ndarray) -> "Student":
        """Learn from the model's `vectors` of `texts`."""
        hashes, chosen = np.unique(hash_values(texts), return_index=True)
        hashes, chosen = hashes[:MOST_EXAMPLES], chosen[:MOST_EXAMPLES]
        counts, centre = teacher.piece_counts([texts[at] for at in chosen]), vectors[chosen].mean(axis=0)
        frequency = np.bincount(counts.indices, minlength=counts.shape[1])
        rarity = 1 + np.log((1 + len(chosen)) / (1 + frequency), dtype=np.float32)
        pieces, weighted, embedded = _features(teacher, counts, rarity)
        usual, targets = embedded.mean(axis=0), vectors[chosen] - centre
        embedded -= usual

        kernel = embedded @ embedded.T + PIECE_WEIGHT * (weighted @ weighted.T).toarray()
        identity = np.eye(len(kernel), dtype=np.float32)
        inverse = cho_solve(cho_factor(kernel + PENALTY * identity), identity)
        weights = inverse @ targets
        mapping = embedded.T @ weights
        return cls(
            rarity,
            pieces,
            (PIECE_WEIGHT * weighted.T @ weights).astype(np.float16),
            np.vstack([mapping, -usual @ mapping]),
            np.append(centre, np.linalg.norm(targets, axis=1).mean()),
            hashes,
            (targets - weights / np.diag(inverse)[:, None]).astype(np.float16),
        )

    def embed(self, teacher: Teacher, texts: Sequence[str]) -> np.ndarray:
        """One unit vector for each text."""
        pieces, weighted, embedded = _features(teacher, teacher.piece_counts(texts), self.rarity)
        known = find_sorted(self.pieces, pieces)
        by_piece = self.by_piece[known].astype(np.float32) * (known >= 0)[:, None]
        predicted = embedded @ self.by_embedding[:-1] + self.by_embedding[-1] + weighted @ by_piece
        example = find_sorted(self.examples, hash_values(texts))
        predicted[example >= 0] = self.held_out[example[example >= 0]]
        # A regression draws what it doesn't know to the centre, where a foreign text would pass for the most usual.
        return unit(self.centre[:-1] + self.centre[-1] * unit(predicted))
