"""Converting the files that Kiros et al. published."""

import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from textad.encoders.skip_thoughts.model_file import DIRECTIONS, check_writable, save_model
from textad.encoders.skip_thoughts.pickled_table import read_table
from textad.encoders.skip_thoughts.tokens import UNKNOWN
from textad.errors import InputError
from textad.progress import Progress

DICTIONARY = "dictionary.txt"
TABLES = {"uni": "utable.npy", "bi": "btable.npy"}
ENCODERS = {"uni": "uni_skip.npz", "bi": "bi_skip.npz"}
_PREFIXES = ("encoder", "encoder_r")
_FAULTS = (
    OSError,
    EOFError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    pickle.PickleError,
    BadZipFile,
)


@contextmanager
def _reading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except _FAULTS as error:
        raise InputError(
            f"{path.name} is not as the skip-thought authors published it ({error}). Download it again."
        ) from error


def _gru(arrays: Mapping[str, np.ndarray], prefix: str, word_width: int) -> dict[str, np.ndarray]:
    """Their gates are in torch's order (reset, update, candidate), but transposed and held apart."""
    width = len(arrays[f"{prefix}_bx"])

    def joined(name: str, *rows: int) -> np.ndarray:
        values = np.concatenate([arrays[f"{prefix}_{name}"], arrays[f"{prefix}_{name}x"]], axis=-1)
        if values.shape != (*rows, 3 * width):
            raise ValueError(f"{prefix}_{name} doesn't fit the other arrays")
        return values.T

    return {
        "weight_ih_l0": joined("W", word_width),
        "weight_hh_l0": joined("U", width),
        "bias_ih_l0": joined("b"),
        "bias_hh_l0": np.zeros(3 * width),
    }


def _encoder(folder: Path, name: str, word_count: int) -> dict[str, np.ndarray]:
    with _reading(folder / TABLES[name]) as path:
        table = read_table(path)
        if len(table) != word_count:
            raise ValueError(f"it has {len(table):,} rows for the {word_count:,} words of {DICTIONARY}")
    weights = {f"{name}.table": table}
    with _reading(folder / ENCODERS[name]) as path, np.load(path, allow_pickle=False) as arrays:
        for direction, prefix in enumerate(_PREFIXES[: DIRECTIONS[name]]):
            for key, values in _gru(arrays, prefix, table.shape[1]).items():
                weights[f"{name}.reader.grus.{direction}.{key}"] = values
    return weights


def convert(folder: Path, path: Path, progress: Progress) -> None:
    needed = [DICTIONARY, *TABLES.values(), *ENCODERS.values()]
    if missing := [name for name in needed if not (folder / name).is_file()]:
        raise InputError(
            f"{folder} lacks {', '.join(missing)}. Put the published files there; "
            "github.com/ryankiros/skip-thoughts links to them."
        )
    with _reading(folder / DICTIONARY) as dictionary, dictionary.open("rb") as lines:
        words = [line.decode().strip() for line in lines]
        if UNKNOWN not in words:
            raise ValueError(f"it has no entry {UNKNOWN}")
    stage, total = "Importing the skip-thought weights", len(DIRECTIONS) + 1
    check_writable(path)
    weights: dict[str, np.ndarray] = {}
    for done, name in enumerate(DIRECTIONS):
        progress(stage, done, total)
        weights |= _encoder(folder, name, len(words))
    progress(stage, total - 1, total)
    save_model(path, words, weights, "treebank")
    progress(stage, total, total)
