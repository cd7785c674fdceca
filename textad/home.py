"""The data directory, which only its owner can open."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    override = os.environ.get("TEXTAD_HOME")
    return Path(override).expanduser().absolute() if override else user_data_path("textad", appauthor=False)


def private_folder(folder: Path) -> Path:
    """Make `folder` if need be, and close it to other users."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    mode = folder.stat().st_mode
    if mode & 0o077 and not mode & stat.S_ISVTX:  # one like /tmp is everybody's; ours within it are closed
        with suppress(PermissionError):  # FAT and some network shares have no modes
            folder.chmod(0o700)
    return folder


def in_home(name: str) -> Path:
    """A folder of the data directory, ready to be written to."""
    return private_folder(private_folder(home()) / name)
