"""One finished analysis of a data set: a folder of results, named by a digest of its request."""

import json
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textad.errors import StorageError
from textad.files import write_json
from textad.store.data_set import DAMAGED_INPUT, DATA, DataSet, checksum
from textad.store.request import FORMAT, ID, Request
from textad.version import __version__

RUNS, MANIFEST = "runs", "manifest.json"
_UNKNOWN = "unknown"  # no data set has this id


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
        "data_set": request.data_set,
        "summary": summary,
        "created": time.time(),
        "files": {path.relative_to(folder).as_posix(): checksum(path) for path in files},
    }
    write_json(folder / MANIFEST, manifest)


def data_set_of(folder: Path) -> DataSet:
    """Of a run's or a job's folder. The manifest names it too, in case the request is damaged."""
    named = ""
    try:
        named = Request.read(folder).data_set
    except StorageError:
        with suppress(OSError, ValueError, TypeError, KeyError):
            named = str(json.loads((folder / MANIFEST).read_bytes())["data_set"])
    return DataSet(folder.parents[1] / DATA / (named if re.fullmatch(ID, named) else _UNKNOWN))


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

    @property
    def request(self) -> Request:
        return Request.read(self.folder)

    @property
    def data_set(self) -> DataSet:
        return data_set_of(self.folder)

    def input(self, name: str) -> Path | None:
        digest = self.request.inputs.get(name)
        return self.data_set.input(name, digest) if digest else None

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
    def created(self) -> float:
        try:
            return self.manifest()["created"]
        except StorageError:
            return 0.0

    @property
    def name(self) -> str:
        return self.data_set.name_of(self.id)

    @property
    def title(self) -> str:
        """Its own name, or else its data set's, or else that of the upload."""
        try:
            return self.name or self.data_set.name_of() or self.manifest()["title"]
        except StorageError:
            return "A run that can't be opened"

    def verify(self) -> None:
        """Check its files and its inputs against their checksums."""
        for name, digest in self.manifest()["files"].items():
            if checksum(self.folder / name) != digest:
                raise self._damaged(name)
        data_set = self.data_set
        if any(checksum(data_set.input(*named)) != named[1] for named in self.request.inputs.items()):
            raise StorageError(DAMAGED_INPUT)

    def touch(self) -> None:
        """Count as used now, for the order of eviction."""
        with suppress(OSError):
            os.utime(self.folder)
