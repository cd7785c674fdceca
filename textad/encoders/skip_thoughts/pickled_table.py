"""Reading a .npy file that holds a pickled array of arrays, without running anything that it names."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy


class _Inert:
    """Stands in for NumPy's array and dtype and only keeps their state: even the real ones can be
    talked into treating a file's bytes as pointers."""

    state: Any

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _ArraysOnly(pickle.Unpickler):
    _ADMITTED = frozenset(
        {
            "numpy.core.multiarray._reconstruct",
            "numpy._core.multiarray._reconstruct",
            "numpy.ndarray",
            "numpy.dtype",
        }
    )

    def find_class(self, module: str, name: str) -> type[_Inert]:
        if f"{module}.{name}" not in self._ADMITTED:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is not part of an array")
        # A class of its own each time, since a pickle can set attributes on what it is handed.
        return type("Inert", (_Inert,), {})


def _text(value: str | bytes) -> str:
    return value.decode() if isinstance(value, bytes) else value


def _row(array: _Inert) -> np.ndarray:
    *_, dtype, _, data = array.state
    kind = _text(dtype.state[1]) + _text(dtype.arguments[0])
    if kind not in ("<f4", "<f8", ">f4", ">f8"):
        raise ValueError("a row holds something other than floating-point numbers")
    return np.frombuffer(data, kind)


def read_table(path: Path) -> np.ndarray:
    """A (words, width) table from a plain .npy file, or from one of objects, each a word's vector."""
    with path.open("rb") as file:
        major, _ = npy.read_magic(file)
        _, _, dtype = (npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0)(file)
        if not dtype.hasobject:
            table = np.load(path, mmap_mode="r", allow_pickle=False)
            return table.reshape(len(table), -1)
        *_, rows = _ArraysOnly(file, encoding="bytes").load().state
    return np.stack([_row(row) for row in rows], dtype=np.float32)
