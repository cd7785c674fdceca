"""Style features, rescaled so that what varies within one writer's work counts for little."""

import hashlib
from collections.abc import Iterable

import numpy as np

from textad.breach.features import FEATURES
from textad.breach.features.base import Rows, StyleFeature, Styles
from textad.breach.fitted_parts import Part, Recipe, fitted_part, pinned
from textad.encoders.base import unit

SPACE = "style_space"
_MAIN_DIRECTIONS = 16


def features_recipe(features: Iterable[StyleFeature]) -> Recipe:
    described = [
        {"name": feature.name, "version": feature.version, "model": feature.model and pinned(feature.model)}
        for feature in features
    ]
    return {"features": described}


def fitted_space() -> Part:
    return fitted_part(SPACE, features_recipe(FEATURES))


def styles_recipe(features: Iterable[StyleFeature], space: Part) -> Recipe:
    """What a part fitted on style vectors depends on."""
    digest = hashlib.sha256(b"".join(space[name].tobytes() for name in sorted(space)))
    return features_recipe(features) | {"space": digest.hexdigest()[:16]}


def whitened(rows: np.ndarray, space: Part, feature: StyleFeature) -> np.ndarray:
    """Shrinks the directions in which a single writer varies most."""
    scaled = (rows - space[f"{feature.name}.mean"]) / space[f"{feature.name}.scale"]
    directions = space[f"{feature.name}.directions"].astype(np.float32, copy=False)
    return scaled - (scaled @ directions * space[f"{feature.name}.shrink"]) @ directions.T


def style_vectors(rows: np.ndarray, weights: np.ndarray, space: Part, feature: StyleFeature) -> np.ndarray:
    """How each sentence departs from ordinary prose of the document's kind.

    "Ordinary" is the nearest mix of a few reference registers. Without that, any two modern writers would
    look alike for not being Victorian. Lengths are levelled so that no one odd sentence decides anything.
    """
    vectors = whitened(rows, space, feature)
    registers = space[f"{feature.name}.registers"]
    origin, spread = registers[0], registers[1:] - registers[0]
    mix = np.linalg.solve(spread @ spread.T, spread @ (weights @ vectors / weights.sum() - origin))
    return unit(vectors - origin - mix @ spread) / np.sqrt(weights)[:, None]


def styles_of(rows: Rows, weights: np.ndarray, space: Part) -> Styles:
    return {it: style_vectors(values, weights, space, it) for it, values in rows.items() if it.whitening}


def main_directions(styles: Styles) -> np.ndarray:
    """Unit vectors in the document's few main directions of style; in all of them, noise hides the rest."""
    vectors = np.hstack([unit(view) for view in styles.values()])
    vectors -= vectors.mean(axis=0)
    sums = np.add.reduceat(vectors, np.arange(0, len(vectors), 1 + len(vectors) // 300))
    _, mixes = np.linalg.eigh(sums @ sums.T)
    return unit(vectors @ unit(mixes[:, -_MAIN_DIRECTIONS:].T @ sums).T)
