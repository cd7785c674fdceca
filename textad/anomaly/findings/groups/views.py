"""Three views of the texts, each a few dozen numbers a text: their meaning, spelling and typing."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.findings.characters import LEAST_SPREADS
from textad.anomaly.findings.inputs import Texts
from textad.anomaly.preparing import terms

Features: TypeAlias = np.ndarray | csr_array
MOST_DIMENSIONS, FEWEST_DIMENSIONS, TEXTS_PER_DIMENSION = 64, 6, 8
SPELLING_SHARE, TYPING_SHARE = 3 / 4, 3 / 8  # of those dimensions
RUNS, WORD_COLUMNS = ("spelling", "typing", "words"), 2**17
# The variance that each kind of feature is scaled to.
VARIANCES = {"meaning": 1, "spelling": 1, "rare words": 0.1, "typing": 0.5, "form": 0.5}
EXTRA_DIMENSIONS, POWER_STEPS = 10, 2


def _runs(texts: Texts) -> dict[str, csr_array]:
    """Which runs of characters, and which words, each text has."""
    counts = texts.counts
    words = csr_array(
        (counts.data, counts.indices % WORD_COLUMNS, counts.indptr), (counts.shape[0], WORD_COLUMNS)
    )
    return dict(zip(RUNS, (texts.traits.spelling, texts.traits.typing, words), strict=True))


def rarities(texts: Texts) -> dict[str, np.ndarray]:
    frequencies = {
        name: np.bincount(runs.indices, minlength=runs.shape[1]) for name, runs in _runs(texts).items()
    }
    return {
        name: 1 + np.log(len(texts.texts) / counts.clip(1), dtype=np.float32)
        for name, counts in frequencies.items()
    }


def features(texts: Texts, rarity: dict[str, np.ndarray]) -> dict[str, Features]:
    runs = _runs(texts)
    words = runs["words"]
    total_rarity = np.add.reduceat(np.append(rarity["words"][words.indices], 0), words.indptr[:-1])
    return {
        "meaning": texts.vectors,
        "spelling": terms.tfidf(runs["spelling"], rarity["spelling"]),
        "rare words": (total_rarity / np.diff(words.indptr).clip(1))[:, None],
        "typing": terms.tfidf(runs["typing"], rarity["typing"]),
        "form": texts.traits.scaled_form,
    }


def main_axes(points: np.ndarray, count: int) -> np.ndarray:
    centred = points - points.mean(axis=0, dtype=float)
    return np.linalg.eigh(centred.T @ centred)[1][:, : -count - 1 : -1]


def _sparse_axes(rows: csr_array, count: int, random: np.random.Generator) -> np.ndarray:
    """A randomised SVD. scikit-learn's takes longer to import than all the finders take to run."""
    axes = rows.T @ random.standard_normal((rows.shape[0], count + EXTRA_DIMENSIONS), np.float32)
    for _ in range(POWER_STEPS):
        axes = rows.T @ np.linalg.qr((rows @ axes).astype(float))[0].astype(np.float32)
    axes = np.linalg.qr(axes.astype(float))[0]
    return axes @ main_axes(rows @ axes.astype(np.float32), count)


@dataclass(frozen=True)
class Views:
    """Each is centred and has a total variance of about 1."""

    meaning: np.ndarray
    spelling: np.ndarray  # with how rare the words are
    typing: np.ndarray  # with the measures of form
    axes: dict[str, np.ndarray]  # from each kind of feature to its columns of `joined`

    @property
    def joined(self) -> np.ndarray:
        return np.c_[self.meaning, self.spelling, self.typing]

    @classmethod
    def of(cls, given: dict[str, Features], random: np.random.Generator) -> "Views":
        count = int(np.clip(len(given["form"]) // TEXTS_PER_DIMENSION, FEWEST_DIMENSIONS, MOST_DIMENSIONS))
        axes = {
            "meaning": main_axes(given["meaning"], count),
            "spelling": _sparse_axes(given["spelling"], int(SPELLING_SHARE * count), random),
            "rare words": np.ones((1, 1)),
            "typing": _sparse_axes(given["typing"], int(TYPING_SHARE * count), random),
            "form": np.diag(1 / np.maximum(given["form"].std(axis=0), LEAST_SPREADS)),
        }
        points = {}
        for name, share in VARIANCES.items():
            projected = given[name] @ axes[name]
            scale = np.sqrt(share / (projected.var(axis=0).sum() + 1e-6))
            points[name], axes[name] = scale * (projected - projected.mean(axis=0)), scale * axes[name]
        return cls(
            points["meaning"],
            np.c_[points["spelling"], points["rare words"]],
            np.c_[points["typing"], points["form"]],
            axes,
        )

    def on_features(self, directions: np.ndarray) -> dict[str, np.ndarray]:
        """Directions in `joined`, as weights on each kind of feature."""
        ends = np.cumsum([axes.shape[1] for axes in self.axes.values()])
        parts = zip(self.axes.items(), np.split(directions, ends[:-1]), strict=True)
        return {name: (axes @ part).astype(np.float32) for (name, axes), part in parts}
