"""Finished runs. Each is a folder named by a digest of its input and settings; see docs/storage.md."""

import hashlib
import json
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from textad.errors import InputError, StorageError
from textad.files import home, remove, storage_error, write_json
from textad.version import __version__

FORMAT = 2
# Raise it when a change gives other results, so that an old run isn't served as the answer to a new request.
ENGINE_REVISION = 10
MANIFEST, REQUEST, INPUT = "manifest.json", "request.json", "input"
CORPUS = "corpus.parquet"  # among the inputs
# What a person adds to a run. These have no checksum, outlast a redo, and keep the run from being evicted.
MARKS, NOTES, LABELS = "marks.json", "notes.json", "labels.json"
NAME, TRUTHS = "name.json", "truths.json"
ADDED = (MARKS, NOTES, LABELS, NAME, TRUTHS)
UNDO_SECONDS = 600
DAMAGED_INPUT = "This run's copy of its input is damaged. Upload the same file again; its marks are kept."
_RUN_ID = re.compile(r"[0-9a-f]{24}")


@dataclass(frozen=True)
class Request:
    """Everything a worker needs. `title`, `compared_with` and `follows` don't change the result, nor the id."""

    kind: str
    title: str
    settings: dict[str, Any]
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    compared_with: str = ""  # the name of the texts or the detector that say what is normal
    follows: str = ""  # the id of a run on the same texts, whose marks and truth files carry over

    @property
    def id(self) -> str:
        contents = {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}
        identity = json.dumps([FORMAT, ENGINE_REVISION, self.kind, self.settings, contents], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()[:24]

    def write(self, folder: Path) -> None:
        (folder / INPUT).mkdir(parents=True)
        for name, data in self.files.items():
            (folder / INPUT / name).write_bytes(data)
        write_json(folder / REQUEST, {name: value for name, value in vars(self).items() if name != "files"})

    @classmethod
    def read(cls, folder: Path, with_files: bool = True) -> "Request":
        try:
            files = (
                {file.name: file.read_bytes() for file in (folder / INPUT).iterdir()} if with_files else {}
            )
            return cls(**json.loads((folder / REQUEST).read_bytes()), files=files)
        except (OSError, ValueError, TypeError) as error:
            raise StorageError(DAMAGED_INPUT) from error


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(folder: Path, request: Request, summary: str) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    for path in files:
        with path.open("ab") as file:
            os.fsync(file.fileno())
    manifest = {
        "format": FORMAT,
        "version": __version__,
        "kind": request.kind,
        "title": request.title,
        "summary": summary,
        "created": time.time(),
        "files": {path.relative_to(folder).as_posix(): _checksum(path) for path in files},
    }
    write_json(folder / MANIFEST, manifest)


class NewerFormatError(StorageError):
    """A run that only a later version can open. It must not be redone or evicted."""


@dataclass(frozen=True)
class Run:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def exists(self) -> bool:
        return self.folder.is_dir()

    def _damaged(self, file: str) -> StorageError:
        return StorageError(
            f"This run is damaged: {file} is missing or has changed. Run it again; its marks are kept."
        )

    def manifest(self) -> dict[str, Any]:
        try:
            manifest = json.loads((self.folder / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise NewerFormatError(
                    f"This run was saved by a newer textad (format {manifest['format']}; this one reads up to "
                    f"{FORMAT}). Upgrade textad to open it."
                )
            types = {"kind": str, "title": str, "summary": str, "created": float, "files": dict}
            return {key: convert(manifest[key]) for key, convert in types.items()}
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise self._damaged(MANIFEST) from error

    @property
    def title(self) -> str:
        try:
            return self.manifest()["title"]
        except StorageError:
            return "A run that can't be opened"

    def verify(self, prefix: str = "") -> None:
        """Check every file whose path starts with `prefix` against its checksum."""
        for name, checksum in self.manifest()["files"].items():
            path = self.folder / name
            if name.startswith(prefix) and (not path.is_file() or _checksum(path) != checksum):
                raise self._damaged(name)

    def touch(self) -> None:
        """Count as used now, for the order of eviction."""
        with suppress(OSError):
            os.utime(self.folder)

    @property
    def name(self) -> str:
        try:
            return str(json.loads((self.folder / NAME).read_bytes()))
        except (OSError, ValueError):
            return ""

    def rename(self, name: str) -> None:
        if not self.exists:
            raise StorageError("This run has been deleted, so the name was not saved.")
        if name.strip():
            write_json(self.folder / NAME, name.strip())
        else:
            remove(self.folder / NAME)

    @property
    def is_kept(self) -> bool:
        return any((self.folder / file).exists() for file in ADDED)

    def set_aside(self) -> Path:
        """Take the run off the list. `bring_back` can undo that for `UNDO_SECONDS`; then it is erased."""
        self.touch()
        try:
            return self.folder.rename(self.folder.with_name(f".deleted-{self.id}-{time.time_ns()}"))
        except FileNotFoundError as error:
            raise StorageError("This run has been deleted already.") from error
        except OSError as error:
            raise storage_error(error, self.folder) from error

    def bring_back(self, aside: Path) -> None:
        if not aside.exists():
            raise StorageError("This run has been erased, so it can't be brought back.")
        if not self.exists:
            aside.rename(self.folder)
            return
        for file in ADDED:  # the same run was made again meanwhile
            if (aside / file).exists() and not (self.folder / file).exists():
                (aside / file).rename(self.folder / file)

    def delete(self) -> None:
        if self.exists:
            remove(self.set_aside())


@dataclass(frozen=True)
class Workspace:
    """One person's runs, jobs and cached encodings."""

    root: Path

    @classmethod
    def of(cls, visitor: str | None = None) -> "Workspace":
        """`visitor` is a secret or a login name, on a shared server."""
        if visitor is None:
            return cls(home())
        return cls(home() / "visitors" / hashlib.sha256(visitor.encode()).hexdigest()[:32])

    @classmethod
    def every(cls) -> list["Workspace"]:
        return [cls(home()), *map(cls, home().glob("visitors/*"))]

    @property
    def encodings(self) -> Path:
        return self.root / "encodings.sqlite"

    def folder(self, area: str, run_id: str) -> Path:
        if not _RUN_ID.fullmatch(run_id):
            raise InputError("This link doesn't name a run. Pick one on the Runs page, or start a new one.")
        return self.root / area / run_id

    def ids(self, area: str) -> list[str]:
        return [path.name for path in (self.root / area).glob("*") if _RUN_ID.fullmatch(path.name)]

    def run(self, run_id: str) -> Run:
        return Run(self.folder("runs", run_id))

    def runs(self) -> list[Run]:
        return [self.run(run_id) for run_id in self.ids("runs")]

    def erase_deleted(self) -> None:
        for aside in (self.root / "runs").glob(".deleted-*"):
            with suppress(OSError):
                if time.time() - aside.stat().st_mtime > UNDO_SECONDS:
                    remove(aside)
