"""Style features, rescaled so that what varies within one writer's work counts for little."""

import hashlib
from collections.abc import Iterable

import numpy as np

from textad.breach.features import FEATURES
from textad.breach.features.base import StyleFeature
from textad.breach.fitted_parts import Part, Recipe, fitted_part, pinned
from textad.encoders.base import unit

SPACE = "style_space"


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
    if feature.whitening is None:
        return scaled
    directions = space[f"{feature.name}.directions"].astype(np.float32, copy=False)
    return scaled - (scaled @ directions * space[f"{feature.name}.shrink"]) @ directions.T


def style_vectors(rows: np.ndarray, weights: np.ndarray, space: Part, feature: StyleFeature) -> np.ndarray:
    """How each sentence departs from ordinary prose of the document's kind.

    "Ordinary" is the nearest mix of a few reference registers. Without that, any two modern writers would
    look alike for not being Victorian. Lengths are levelled so that no one odd sentence decides anything.
    """
    vectors = whitened(rows, space, feature)
    if feature.whitening is None:
        return vectors
    registers = space[f"{feature.name}.registers"]
    origin, spread = registers[0], registers[1:] - registers[0]
    mix = np.linalg.solve(spread @ spread.T, spread @ (weights @ vectors / weights.sum() - origin))
    return unit(vectors - origin - mix @ spread) / np.sqrt(weights)[:, None]
