"""The small arrays in `fitted/`, which `python -m benchmarks.breaches fit` makes."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

FOLDER = Path(__file__).parent / "fitted"
Part = dict[str, np.ndarray]


@cache
def fitted_part(name: str) -> Part:
    return load_file(FOLDER / f"{name}.safetensors")
