"""How a model's token states become a text's vector, as sentence-transformers' files state it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textad.encoders.transformer.model_files import read_json
from textad.errors import InputError

POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda states: states.mean(axis=0),
    "mean_sqrt_len_tokens": lambda states: states.mean(axis=0),  # the same, once scaled to length 1
    "cls": lambda states: states[0],
    "lasttoken": lambda states: states[-1],
    "max": lambda states: states.max(axis=0),
    "weightedmean": lambda states: np.arange(1, len(states) + 1, dtype=np.float32) @ states,
}
# Older releases of sentence-transformers write a flag for each pooling, newer ones its name.
_FLAGS = {
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_cls_token": "cls",
    "pooling_mode_lasttoken": "lasttoken",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_weightedmean_tokens": "weightedmean",
}
_KNOWN_MODULES = ("Transformer", "Pooling", "Normalize", "Dropout")
_USUAL_POOLING_FOLDER = "1_Pooling"


@dataclass(frozen=True)
class ModelRecipe:
    pooling: str = "mean"
    longest: int | None = None  # tokens, special ones included
    prompt: str = ""
    lower_case: bool = False


def _refusal(name: str, cause: str) -> InputError:
    return InputError(
        f"{name} {cause}, which textad can't apply, so its vectors would be wrong. Choose another model."
    )


def _pooling(name: str, settings: dict[str, Any]) -> str:
    modes = settings.get("pooling_mode") or [mode for flag, mode in _FLAGS.items() if settings.get(flag)]
    mode = modes if isinstance(modes, str) else " and ".join(modes) or "mean"
    if mode not in POOLINGS:
        raise _refusal(name, f"pools its tokens by {mode}")
    return mode


def read_recipe(name: str, folder: Path) -> ModelRecipe:
    modules = {
        module.get("type", "").rpartition(".")[-1]: module.get("path", "")
        for module in read_json(folder / "modules.json", list)
    }
    for module in modules:
        if module not in _KNOWN_MODULES:
            raise _refusal(name, f"has a {module} layer")
    pooling_file = folder / modules.get("Pooling", _USUAL_POOLING_FOLDER) / "config.json"
    if "Pooling" in modules and not pooling_file.is_file():
        raise InputError(
            f"{name} lacks {pooling_file}, which states its pooling. Copy the whole model again."
        )
    pooling = read_json(pooling_file)
    general = read_json(folder / "config_sentence_transformers.json")
    prompt = (general.get("prompts") or {}).get(general.get("default_prompt_name")) or ""
    if prompt and not pooling.get("include_prompt", True):
        raise _refusal(name, "leaves its prompt out of its pooling")
    if general.get("truncate_dim"):
        raise _refusal(name, "shortens its vectors")
    reading = read_json(next(folder.glob("sentence_*_config.json"), folder / "sentence_bert_config.json"))
    # Newer releases state the length as the tokenizer's.
    tokenizer = read_json(folder / "tokenizer_config.json") if modules else {}
    longest = reading.get("max_seq_length") or tokenizer.get("model_max_length")
    return ModelRecipe(_pooling(name, pooling), longest, prompt, bool(reading.get("do_lower_case")))
