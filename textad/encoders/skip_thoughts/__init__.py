"""Skip-thought sentence vectors (Kiros et al. 2015). Importing this package doesn't import torch."""

from collections.abc import Sequence
from pathlib import Path

from textad.encoders.base import SentenceEncoder
from textad.encoders.skip_thoughts.names import (
    SUFFIX,
    VARIANTS,
    check_destination,
    is_skip_thoughts,
    split_name,
)
from textad.encoders.skip_thoughts.settings import SkipThoughtSettings
from textad.progress import Progress, silent

__all__ = [
    "SUFFIX",
    "VARIANTS",
    "SkipThoughtSettings",
    "import_published",
    "is_skip_thoughts",
    "load_skip_thoughts",
    "train_skip_thoughts",
]

_DEFAULTS = SkipThoughtSettings()


def train_skip_thoughts(
    documents: Sequence[str],
    path: Path,
    settings: SkipThoughtSettings = _DEFAULTS,
    progress: Progress = silent,
) -> None:
    """Train the uni and bi encoders on running text and save them as `path`, a .skipthoughts file."""
    check_destination(path)
    from textad.encoders.skip_thoughts.training import train

    train(documents, path, settings, progress)


def import_published(folder: Path, path: Path, progress: Progress = silent) -> None:
    """Convert the authors' five files in `folder` to `path`, a .skipthoughts file."""
    check_destination(path)
    from textad.encoders.skip_thoughts.published import convert

    convert(folder, path, progress)


def load_skip_thoughts(name: str) -> SentenceEncoder:
    """`name` is PATH.skipthoughts, optionally followed by :uni, :bi or :combined (the default)."""
    path, variant = split_name(name)
    from textad.encoders.skip_thoughts.encoder import SkipThoughtEncoder

    return SkipThoughtEncoder(path, variant)
