"""The files in a model's folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from textad.errors import InputError

WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")  # the first kind that a model has is used
_VOCABULARIES = ("vocab.*", "merges.txt", "*.model")
_SETTINGS = (
    "config.json",
    "tokenizer_config.json",
    "modules.json",
    "sentence_*_config.json",
    "config_sentence_transformers.json",
    "*Pooling/config.json",
)


class Entries(dict[str, Any]):
    """The settings or weights in a model's file, which is refused if one that is asked for is not there."""

    def __init__(self, path: Path, entries: dict[str, Any]) -> None:
        super().__init__(entries)
        self._path = path

    def __missing__(self, name: str) -> Any:
        raise InputError(f"{self._path} lacks {name}. Download or copy the model again.")


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Only a library's reading of the files belongs inside: for a bad one, tokenizers raises a bare Exception."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(
            f"The model in {folder} can't be loaded ({str(error).strip().partition(chr(10))[0]}). "
            "Models that need their own code are not run; if its files are damaged, delete the folder."
        ) from error


def read_json(path: Path, kind: type = dict) -> Any:
    """Empty if there is no such file."""
    try:
        return kind(json.loads(path.read_text(encoding="utf-8")) if path.is_file() else ())
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged. Download or copy the model again.") from error


def _matching(folder: Path, *patterns: str) -> list[Path]:
    return sorted(file for pattern in patterns for file in folder.glob(pattern) if file.is_file())


def weight_files(folder: Path) -> list[Path]:
    """Empty unless every part is there."""
    for single in (folder / pattern.replace("*", "") for pattern in WEIGHTS):
        index = read_json(folder / f"{single.name}.index.json").get("weight_map", {})
        parts = [single] if single.is_file() else sorted({folder / part for part in index.values()})
        if parts and all(part.is_file() for part in parts):
            return parts
    return []


def tokenizer_files(folder: Path) -> list[Path]:
    return _matching(folder, "tokenizer.json") or _matching(folder, *_VOCABULARIES)


def deciding_files(folder: Path) -> list[Path]:
    """Those on which the model's vectors depend."""
    return _matching(folder, *_SETTINGS) + tokenizer_files(folder) + weight_files(folder)


def missing_parts(folder: Path) -> list[str]:
    """transformers would load a folder with no tokenizer, and read every word as unknown."""
    parts = {
        "config.json": _matching(folder, "config.json"),
        "tokenizer files": tokenizer_files(folder),
        "weights": weight_files(folder),
    }
    return [part for part, files in parts.items() if not files]
