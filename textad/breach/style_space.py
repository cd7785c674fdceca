"""Style features, rescaled so that what varies within one writer's work counts for little."""

import numpy as np

from textad.breach.fitted_parts import Part
from textad.encoders.base import unit

SURFACE, MODEL = "surface", "model"
_HEAVIEST_SENTENCE = 60


def sentence_weights(word_counts: np.ndarray) -> np.ndarray:
    return np.clip(word_counts, 1, _HEAVIEST_SENTENCE).astype(np.float32)


def whitened(features: np.ndarray, space: Part, view: str) -> np.ndarray:
    """Shrinks the directions in which a single writer varies most."""
    scaled = (features - space[f"{view}.mean"]) / space[f"{view}.scale"]
    directions = space[f"{view}.directions"].astype(np.float32, copy=False)
    return scaled - (scaled @ directions * space[f"{view}.shrink"]) @ directions.T


def style_vectors(features: np.ndarray, weights: np.ndarray, space: Part, view: str) -> np.ndarray:
    """How each sentence departs from ordinary prose of the document's kind.

    "Ordinary" is the nearest mix of a few reference registers. Without that, any two modern writers would
    look alike for not being Victorian. Lengths are levelled so that no one odd sentence decides anything.
    """
    vectors = whitened(features, space, view)
    registers = space[f"{view}.registers"]
    spread = registers[1:] - registers[0]
    mix = np.linalg.solve(spread @ spread.T, spread @ (weights @ vectors / weights.sum() - registers[0]))
    return unit(vectors - registers[0] - mix @ spread) / np.sqrt(weights)[:, None]
