"""How a skip-thought encoder is named: PATH.skipthoughts, then optionally :uni, :bi or :combined."""

import re
from pathlib import Path

from textad.errors import InputError

SUFFIX = ".skipthoughts"
VARIANTS = {"uni": ("uni",), "bi": ("bi",), "combined": ("uni", "bi")}
_NAME = re.compile(rf"(?P<path>.*{re.escape(SUFFIX)})(?::(?P<variant>\w*))?", re.IGNORECASE | re.DOTALL)


def is_skip_thoughts(name: str) -> bool:
    """By the name alone, so that a missing file is reported as such and not sought on the model hub."""
    return _NAME.fullmatch(name) is not None


def split_name(name: str) -> tuple[Path, str]:
    match = _NAME.fullmatch(name)
    if not match:
        raise InputError(f"{name} is not a skip-thought model. Give a file whose name ends in {SUFFIX}.")
    variant = (match["variant"] or "combined").lower()
    if variant not in VARIANTS:
        raise InputError(f"A skip-thought model has no {variant!r} encoder. Use :uni, :bi or :combined.")
    return Path(match["path"]).expanduser(), variant


def check_destination(path: Path) -> None:
    if path.suffix.lower() != SUFFIX or path.is_dir():
        raise InputError(f"Can't save a skip-thought model as {path}. Name a file that ends in {SUFFIX}.")
