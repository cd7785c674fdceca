"""The small arrays in `fitted/`, and the recipes that say what each file was fitted on."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from textad.errors import StorageError
from textad.files import replacing

FOLDER = Path(__file__).parent / "fitted"
Part = dict[str, np.ndarray]
Recipe = dict[str, Any]  # values as JSON gives them back


def pinned(model: str) -> str:
    from textad.encoders.transformer.hub import PINNED

    return f"{model}@{PINNED[model]}"


def save_part(path: Path, part: Part, recipe: Recipe) -> None:
    arrays = {name: np.ascontiguousarray(array) for name, array in part.items()}
    with replacing(path) as temporary:
        temporary.write_bytes(save(arrays, {"recipe": json.dumps(recipe, sort_keys=True)}))


@cache
def _read(path: Path) -> tuple[Part, Recipe]:
    with safe_open(path, "numpy") as file:
        names = file.keys()
        return {name: file.get_tensor(name) for name in names}, json.loads(file.metadata()["recipe"])


def fitted_part(name: str, needed: Recipe) -> Part:
    """The arrays of `fitted/NAME.safetensors`, if its recipe agrees with every entry of `needed`."""
    part, recipe = _read(FOLDER / f"{name}.safetensors")
    for entry, value in needed.items():
        if recipe.get(entry) != value:
            raise StorageError(
                f"textad's own file {name}.safetensors was fitted with {entry} {recipe.get(entry)}, but this "
                f"textad has {value}. Install textad again; if you changed its code, refit the file."
            )
    return part
