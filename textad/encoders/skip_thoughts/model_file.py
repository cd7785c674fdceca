"""The .skipthoughts file: safetensors, with the encoders but not the decoders, which only training needs.

It holds `words` (UTF-8, one a line) and, for "uni" and "bi", `NAME.table` and `NAME.reader.grus.*`.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from textad.errors import InputError, StorageError
from textad.files import replacing, storage_error

FORMAT = "textad-skip-thoughts"
FORMAT_VERSION = 1
DIRECTIONS = {"uni": 1, "bi": 2}


def check_writable(path: Path) -> None:
    """So that an unwritable place fails before minutes of work, not after."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise storage_error(error, path) from error


def save_model(
    path: Path,
    words: Sequence[str],
    weights: dict[str, np.ndarray],
    tokenizer: str,
    settings: dict[str, Any] | None = None,
) -> None:
    tensors = {name: np.ascontiguousarray(values, np.float32) for name, values in weights.items()}
    listed = np.frombuffer("\n".join(words).encode(errors="replace"), np.uint8)
    metadata = {
        "format": FORMAT,
        "version": str(FORMAT_VERSION),
        "tokenizer": tokenizer,
        "settings": json.dumps(settings),
    }
    try:
        with replacing(path) as temporary:
            save_file({**tensors, "words": listed}, temporary, metadata)
    except SafetensorError as error:
        raise StorageError(f"The model was not saved ({error}). Check the free disk space.") from error


def damaged(path: Path) -> StorageError:
    return StorageError(f"{path.name} is damaged, or is not a skip-thought model. Train or import it again.")


def open_model(path: Path) -> Any:
    """The file, memory-mapped: a tensor, or a slice of one, is read when asked for."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path, or train a skip-thought model first.")
    try:
        file = safe_open(path, framework="numpy")
    except OSError as error:
        raise StorageError(f"Can't read {path}. Check its permissions.") from error
    except SafetensorError as error:
        raise damaged(path) from error
    metadata = file.metadata() or {}
    if metadata.get("format") != FORMAT or not metadata.get("version", "").isdecimal():
        raise damaged(path)
    if int(metadata["version"]) > FORMAT_VERSION:
        raise StorageError(f"{path.name} was made by a newer version of textad. Upgrade textad to use it.")
    return file
