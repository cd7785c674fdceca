"""Finding a model's folder: on disk, in the Hugging Face cache, or by download."""

import json
import re
from concurrent.futures import Future
from pathlib import Path
from threading import Thread

from textad.errors import InputError, ModelUnavailableError
from textad.progress import Progress, silent

ANSWER_SECONDS = 6
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_SUPPORT_FILES = (".json", ".txt", ".model")


def _has_weights(folder: Path) -> bool:
    for index in folder.glob("*.index.json"):
        parts = set(json.loads(index.read_text(encoding="utf-8"))["weight_map"].values())
        if all((folder / part).is_file() for part in parts):
            return True
    return (folder / "model.safetensors").is_file() or (folder / "pytorch_model.bin").is_file()


def _cached(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json")
    return Path(config).parent if isinstance(config, str) and _has_weights(Path(config).parent) else None


def _list_files(name: str) -> list[str]:
    """Ask in a daemon thread: a firewall that drops packets would hold the hub client for minutes."""
    from huggingface_hub import model_info

    answer: Future[list[str]] = Future()

    def ask() -> None:
        try:
            answer.set_result([file.rfilename for file in model_info(name).siblings or []])
        except Exception as error:
            answer.set_exception(error)

    Thread(target=ask, daemon=True).start()
    return answer.result(timeout=ANSWER_SECONDS)


def _needed(files: list[str]) -> list[str]:
    """Weights come last, so a cached folder that has them is whole."""
    top = [file for file in files if "/" not in file or file == "1_Pooling/config.json"]
    weights = [file for file in top if file.startswith("model") and file.endswith(".safetensors")]
    weights = weights or [file for file in top if file.startswith("pytorch_model") and file.endswith(".bin")]
    return [file for file in top if file.endswith(_SUPPORT_FILES)] + weights


def _download(name: str, progress: Progress) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RepositoryNotFoundError

    by_hand = "or copy the model's files into a folder and give that folder as the encoder."
    try:
        files = _needed(_list_files(name))
    except RepositoryNotFoundError as error:
        raise InputError(
            f"There is no file, folder or public Hugging Face model called {name}. Check the spelling."
        ) from error
    except Exception as error:
        raise ModelUnavailableError(
            f"Hugging Face can't be reached, so {name} was not downloaded. Check the connection, {by_hand}"
        ) from error
    try:
        for done, file in enumerate(files):
            progress("Downloading the model (first use only)", done, len(files))
            hf_hub_download(name, file)
    except Exception as error:
        raise ModelUnavailableError(
            f"The download of {name} broke off. Check the connection and free disk space and try again, {by_hand}"
        ) from error


def model_folder(name: str, progress: Progress = silent) -> Path:
    """The folder of a model given by path or hub name. The network is used only if it isn't cached."""
    folder: Path | None = Path(name).expanduser()
    if not (folder and folder.is_dir()):
        if not _HUB_NAME.fullmatch(name) or ".." in name or "--" in name or name[-1] in ".-":
            raise InputError(f"There is no file or folder {name}, and it is not a Hugging Face model name.")
        folder = _cached(name)
        if folder is None:
            _download(name, progress)
            folder = _cached(name)
    if folder is None or not (folder / "config.json").is_file() or not _has_weights(folder):
        raise InputError(f"{name} is not a text model: it needs a config.json, a tokenizer and weights.")
    return folder
