"""Every fitted part of textad/breach/fitted/."""

from functools import cached_property

import numpy as np
from safetensors.numpy import save_file

from textad.breach.fitted_parts import FOLDER, Part

from .data import Data
from .features import SUBJECT, FeatureCache
from .fit_gaps import GapFit, fit_outliers
from .fit_style import EVERYTHING, VARIANTS, StyleFit


class Fit:
    def __init__(self, data: Data, features: FeatureCache) -> None:
        self.data, self.features = data, features

    @cached_property
    def style(self) -> StyleFit:
        return StyleFit(self.data, self.features)

    @cached_property
    def outliers(self) -> Part:
        self.features.fill(SUBJECT, [sentence for it in self.data.pan17 for sentence in it.prose.sentences])
        vectors = [self.features.get(SUBJECT, it.prose.sentences) for it in self.data.pan17]
        return fit_outliers(self.data.pan17, vectors)

    @cached_property
    def gaps(self) -> dict[str, GapFit]:
        return {
            name: GapFit(self.data.pan17, self.features, self.style.spaces, model)
            for name, model in (("any", True), ("any_model_free", False))
        }

    def save(self) -> None:
        space = self.style.spaces[EVERYTHING]
        parts = {
            "style_space": {name: _compact(name, array) for name, array in space.items()},
            **{variant: self.style.parts[variant, EVERYTHING] for variant in VARIANTS},
            "outliers": self.outliers,
            **{name: fit.part for name, fit in self.gaps.items()},
        }
        for name, part in parts.items():
            path = FOLDER / f"{name}.safetensors"
            save_file({key: np.ascontiguousarray(array) for key, array in part.items()}, path)
            path.chmod(0o644)


def _compact(name: str, array: np.ndarray) -> np.ndarray:
    return array.astype(np.float16) if name.endswith("directions") else array
