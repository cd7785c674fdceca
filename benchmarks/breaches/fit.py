"""Every fitted part of textad/breach/fitted/."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from textad.breach.features.space import SPACE, features_recipe, styles_recipe
from textad.breach.fitted_parts import Part, Recipe, save_part
from textad.breach.lenses import word_scan
from textad.breach.lenses.any_change import ANY, any_recipe
from textad.breach.lenses.outliers import OUTLIERS, outliers_recipe
from textad.breach.lenses.style import STYLE

from .data import Data
from .features import FeatureCache, variants
from .fit_gaps import GapFit, fit_outliers
from .fit_space import EVERYTHING, FOLDS, Fold, SpaceFitter
from .fit_style import StyleFit
from .present_day import PresentDay


class Fit:
    def __init__(self, data: Data, features: FeatureCache) -> None:
        self.data, self.features = data, features
        self.present = PresentDay(data)

    @cached_property
    def spaces(self) -> dict[Fold, Part]:
        fitter = SpaceFitter(self.data, self.features)
        return {fold: fitter.fit(fold) for fold in FOLDS}

    @cached_property
    def style(self) -> StyleFit:
        return StyleFit(self.data, self.present, self.features, self.spaces)

    @cached_property
    def outliers(self) -> Part:
        subjects = self.features.subjects
        subjects.fill([sentence for it in self.data.pan17 for sentence in it.prose.sentences])
        return fit_outliers(self.data.pan17, [subjects.get(it.prose.sentences) for it in self.data.pan17])

    @cached_property
    def gaps(self) -> dict[str, GapFit]:
        return {
            name: GapFit(self.data.pan17, self.features, self.spaces, variant)
            for name, variant in variants(ANY, self.features.in_space).items()
        }

    def parts(self) -> Iterator[tuple[str, Part, Recipe]]:
        space = {name: _compact(name, array) for name, array in self.spaces[EVERYTHING].items()}
        yield SPACE, space, features_recipe(self.features.in_space)
        yield OUTLIERS.name, self.outliers, outliers_recipe()
        yield from self.style_parts(space)
        for name, fit in self.gaps.items():
            yield name, fit.part, any_recipe(fit.variant, space, fit.measure_names)

    def style_parts(self, space: Part) -> Iterator[tuple[str, Part, Recipe]]:
        for name, variant in self.style.variants.items():
            yield name, self.style.shipped(name), STYLE.recipe | styles_recipe(variant, space)
        yield word_scan.PART, self.style.shipped_scan(), word_scan.RECIPE


def save(parts: Iterable[tuple[str, Part, Recipe]], folder: Path) -> None:
    # All are fitted before any is written, since they only work together.
    for name, part, recipe in list(parts):
        save_part(folder / f"{name}.safetensors", part, recipe)


def _compact(name: str, array: np.ndarray) -> np.ndarray:
    return array.astype(np.float16) if name.endswith("directions") else array
