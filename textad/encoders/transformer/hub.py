"""Finding a model's folder: on disk, in the Hugging Face cache, or by download."""

import re
from contextlib import suppress
from fnmatch import fnmatch
from http import HTTPStatus
from pathlib import Path

from textad import downloads
from textad.encoders.base import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from textad.encoders.transformer.model_files import WEIGHTS, missing_parts
from textad.errors import InputError, ModelUnavailableError, TextadError
from textad.progress import Progress, silent

PINNED = {
    DEFAULT_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_SMALL_FILES = re.compile(r"[^/]+\.(json|txt|model)|\w*Pooling/config\.json")
_BY_HAND = "or copy the model's files into a folder and give that folder as the encoder."


def _cached(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json", revision=PINNED.get(name))
    return Path(config).parent if isinstance(config, str) and not missing_parts(Path(config).parent) else None


def _failure(name: str, error: BaseException, otherwise: str) -> TextadError:
    from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, RepositoryNotFoundError

    answer = error if isinstance(error, HfHubHTTPError) else error.__cause__
    if isinstance(answer, GatedRepoError):
        return InputError(
            f"{name} is a gated model: its owner must let you in. Ask for access on its Hugging Face page "
            "and set HF_TOKEN to your access token, or choose another model."
        )
    if isinstance(answer, RepositoryNotFoundError):
        return InputError(
            f"There is no file, folder or public Hugging Face model called {name}. Check the spelling."
        )
    if isinstance(answer, HfHubHTTPError) and answer.response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        return ModelUnavailableError(
            f"Hugging Face has had too many requests from this network (its rate limit), so {name} was not "
            f"downloaded. Try again in a few minutes, {_BY_HAND}"
        )
    return ModelUnavailableError(f"{otherwise}, {_BY_HAND}")


def _download(name: str, progress: Progress) -> Path:
    from huggingface_hub import model_info, snapshot_download

    revision = PINNED.get(name)
    try:
        listed = model_info(name, revision=revision, timeout=downloads.ANSWER_SECONDS).siblings or []
    except Exception as error:  # the client's own errors, its HTTP library's, and the system's
        unreachable = f"Hugging Face can't be reached, so {name} was not downloaded. Check the connection"
        raise _failure(name, error, unreachable) from error
    files = [file.rfilename for file in listed]
    weights = next((kind for kind in WEIGHTS if any(fnmatch(file, kind) for file in files)), WEIGHTS[0])
    # Weights come last, so a cached folder that has them is whole.
    batches = [list(filter(_SMALL_FILES.fullmatch, files)), [weights]]
    for done, batch in enumerate(batches):
        progress("Downloading the model (first use only)", done, len(batches))
        try:
            folder = snapshot_download(name, revision=revision, allow_patterns=batch)
        except Exception as error:
            broken = (
                f"The download of {name} broke off. Check the connection and free disk space and try again"
            )
            raise _failure(name, error, broken) from error
    return Path(folder)


def _from_hub(name: str, progress: Progress) -> Path:
    cached = _cached(name)
    if cached and name.startswith("sentence-transformers/") and not (cached / "modules.json").is_file():
        # transformers cached it for another program, without the files that state its pooling and length.
        with suppress(ModelUnavailableError):
            return _download(name, progress)
    return cached or _download(name, progress)


def model_folder(name: str, progress: Progress = silent) -> Path:
    """The folder of a model given by path or hub name. The network is used only if it isn't cached."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if not _HUB_NAME.fullmatch(name) or ".." in name or "--" in name or name[-1] in ".-":
            raise InputError(f"There is no file or folder {name}, and it is not a Hugging Face model name.")
        folder = _from_hub(name, progress)
    if missing := missing_parts(folder):
        raise InputError(
            f"{name} is not a whole text model: it has no {' and no '.join(missing)}. "
            "Copy all of the model's files, or choose another model."
        )
    return folder
