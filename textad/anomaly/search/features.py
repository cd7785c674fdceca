"""What a search knows of a text: its meaning, its runs of characters, and how unusual it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array, vstack

from textad.encoders.base import starts_of
from textad.threads import in_threads

BITS, LONGEST_RUN, READ_CHARACTERS = 18, 4, 300
COLUMNS = 2**BITS
TEXTS_AT_ONCE = 2_000
# A rarer run teaches nothing of other texts, and its weight would spell a marked text out in a saved detector.
FEWEST_TEXTS = 3
SCORE_RANGE = (-2, 4)
_MIXER = np.uint32(2654435761)


@cache
def _ones(bits: int) -> np.ndarray:
    """Shared by all blocks, which halves their memory."""
    return np.ones(2**bits, np.float32)


def _runs(texts: Sequence[str]) -> csr_array:
    padded = [f" {text[:READ_CHARACTERS]} " for text in texts]
    letters = np.frombuffer("".join(padded).encode("utf-32-le", "surrogatepass"), np.uint32)
    owners = np.repeat(np.arange(len(texts), dtype=np.uint32), list(map(len, padded)))
    hashes, keys = letters * _MIXER, []
    for length in range(1, LONGEST_RUN):
        hashes = (hashes[:-1] ^ (hashes[:-1] >> 15) ^ letters[length:]) * _MIXER
        within = owners[length:] == owners[:-length]
        keys.append((owners[length:] << BITS | hashes >> (32 - BITS))[within])
    ordered = np.sort(np.concatenate(keys))
    distinct = ordered[np.diff(ordered, prepend=ordered[:1] + 1) != 0]
    starts = starts_of(np.bincount(distinct >> BITS, minlength=len(texts))).astype(np.int32)
    columns = (distinct & (COLUMNS - 1)).astype(np.int32)
    ones = _ones(len(columns).bit_length())[: len(columns)]
    return csr_array((ones, columns, starts), (len(texts), COLUMNS))


def _blocks(texts: Sequence[str]) -> list[csr_array]:
    blocks = (texts[start : start + TEXTS_AT_ONCE] for start in range(0, max(len(texts), 1), TEXTS_AT_ONCE))
    return list(in_threads(_runs, blocks))


def character_runs(texts: Sequence[str]) -> csr_array:
    """Which runs of two to four characters each text's opening has, hashed. Letter case counts."""
    return vstack(_blocks(texts), format="csr")


def _rarity(blocks: Sequence[csr_array]) -> np.ndarray:
    frequency = sum(np.bincount(runs.indices, minlength=COLUMNS) for runs in blocks)
    rarity = 1 + np.log((1 + sum(runs.shape[0] for runs in blocks)) / (1 + frequency))
    return np.where(frequency >= FEWEST_TEXTS, rarity, 0).astype(np.float16)


def weigh(runs: csr_array, rarity: np.ndarray) -> csr_array:
    """As unit TF-IDF."""
    runs = csr_array(
        (rarity.astype(np.float32)[runs.indices], runs.indices.copy(), runs.indptr.copy()), runs.shape
    )
    runs.eliminate_zeros()
    lengths = np.sqrt(np.add.reduceat(np.append(runs.data**2, 0), runs.indptr[:-1]))
    runs.data /= np.repeat(lengths, np.diff(runs.indptr))
    return runs


class WeighedRuns:
    """As `weigh` gives them, but never held whole: a million texts have a quarter of a billion."""

    def __init__(self, blocks: Sequence[csr_array], rarity: np.ndarray) -> None:
        self._blocks, self._rarity = blocks, rarity.astype(np.float32)
        self._lengths = np.sqrt(self._sums(self._rarity**2)).clip(1e-6)

    def _sums(self, weights: np.ndarray) -> np.ndarray:
        return np.concatenate(list(in_threads(lambda runs: runs @ weights, self._blocks)))

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        return self._sums(weights * self._rarity) / self._lengths if weights.any() else 0 * self._lengths

    def __getitem__(self, texts: np.ndarray) -> csr_array:
        blocks, places = np.divmod(texts, TEXTS_AT_ONCE)
        rows = vstack(
            [self._blocks[block][places[blocks == block]] for block in np.unique(blocks)], format="csr"
        )
        return weigh(rows[np.argsort(np.argsort(blocks, kind="stable"))], self._rarity)


@dataclass(frozen=True)
class Scaling:
    """From the texts that a search was made in. A saved detector keeps it for later batches."""

    centre: np.ndarray  # of their vectors
    rarity: np.ndarray  # of each run of characters


@dataclass(frozen=True)
class SearchFeatures:
    """`dense` has the centred unit vectors, and then the anomaly score."""

    dense: np.ndarray
    runs: WeighedRuns
    scaling: Scaling

    @classmethod
    def of(
        cls, texts: Sequence[str], vectors: np.ndarray, scores: np.ndarray, scaling: Scaling | None = None
    ) -> "SearchFeatures":
        runs = _blocks(texts)
        scaling = scaling or Scaling(
            vectors.sum(axis=0, dtype=np.float32) / max(len(vectors), 1), _rarity(runs)
        )
        dense = np.empty((len(vectors), vectors.shape[1] + 1), np.float32)
        meaning = dense[:, :-1]  # filled in place: it is large
        np.subtract(vectors, scaling.centre, out=meaning)
        meaning /= np.sqrt(np.einsum("ij,ij->i", meaning, meaning)).clip(1e-6)[:, None]
        dense[:, -1] = scores.clip(*SCORE_RANGE) + np.arcsinh(scores) / 100  # the highest keep their order
        return cls(dense, WeighedRuns(runs, scaling.rarity), scaling)

    def __len__(self) -> int:
        return len(self.dense)


@dataclass(frozen=True)
class Direction:
    """A linear score on the features."""

    dense: np.ndarray
    runs: np.ndarray
    offset: float = 0.0

    def __call__(self, features: SearchFeatures) -> np.ndarray:
        return (
            features.dense @ self.dense
            + features.runs @ self.runs.astype(np.float32)
            + np.float32(self.offset)
        )

    def __add__(self, other: "Direction") -> "Direction":
        return Direction(self.dense + other.dense, self.runs + other.runs, self.offset + other.offset)

    def __mul__(self, factor: float) -> "Direction":
        return Direction(
            self.dense * np.float32(factor), self.runs * np.float32(factor), self.offset * factor
        )

    def standardised(self, features: SearchFeatures) -> "Direction":
        scores = self(features)
        spread = float(scores.std())
        return Direction(self.dense, self.runs, self.offset - float(scores.mean())) * (
            1 / spread if spread > 1e-6 else 0
        )
