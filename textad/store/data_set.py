"""A table, document or class that was uploaded: one folder with its inputs, its encodings and its review."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textad.errors import StorageError
from textad.files import write_bytes, write_json
from textad.store.review import NAME, ReviewLog
from textad.surrogates import encodable

if TYPE_CHECKING:
    from textad.encoders.cache import EncodingCache

DATA = "data"
DESCRIPTION, INPUT, REVIEW, ENCODINGS = "data_set.json", "input", "review.sqlite", "encodings.sqlite"
UNREADABLE = "unreadable"  # what an earlier release stored of the review, where that can't be read
DAMAGED_INPUT = "The stored copy of this input is damaged. Upload the same file again; its marks are kept."
OWN_NAME = ""  # in the review, beside the ids of runs


def checksum(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class DataSet:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def exists(self) -> bool:
        return self.folder.is_dir()

    @property
    def review(self) -> ReviewLog:
        return ReviewLog(self.folder / REVIEW)

    @property
    def encodings(self) -> Path:
        return self.folder / ENCODINGS

    @property
    def cache(self) -> "EncodingCache":
        from textad.encoders.cache import EncodingCache  # with NumPy, which the app's start can do without

        return EncodingCache(self.encodings)

    @property
    def is_reviewed(self) -> bool:
        return self.review.path.exists() or (self.folder / UNREADABLE).exists()

    def description(self) -> dict[str, Any]:
        """Its `kind`, `title` and `members`: the keys by which another upload is known to be the same."""
        try:
            stored = json.loads((self.folder / DESCRIPTION).read_bytes())
            return {
                "kind": str(stored["kind"]),
                "title": str(stored["title"]),
                "members": list(stored["members"]),
            }
        except (OSError, ValueError, TypeError, KeyError):
            return {}

    def describe(self, kind: str, title: str, members: Iterable[str]) -> None:
        """Create it, or let it grow by more members."""
        known = self.description()
        grown = list(dict.fromkeys([*known.get("members", ()), *members]))
        if grown != known.get("members"):
            write_json(self.folder / DESCRIPTION, {"kind": kind, "title": title, "members": grown})

    def name_of(self, key: str = OWN_NAME) -> str:
        """The name that was given to it or, by its id, to one of its runs."""
        try:
            return self.review.values(NAME).get(key, "")
        except StorageError:  # the pages that use the review say so
            return ""

    def rename(self, name: str, key: str = OWN_NAME) -> None:
        name = encodable(name).strip()
        self.review.record(NAME, {key: name or None}, value=name)

    @property
    def title(self) -> str:
        return self.name_of() or self.description().get("title", "A data set that can't be opened")

    def input(self, name: str, digest: str) -> Path:
        """Inputs are named by their checksums, so runs share them and a class can have several versions."""
        return self.folder / INPUT / f"{digest}-{name}"

    def add_input(self, name: str, digest: str, data: bytes | None) -> None:
        """Store it unless a whole copy is there."""
        if checksum(path := self.input(name, digest)) != digest:
            if data is None:
                raise StorageError(DAMAGED_INPUT)
            write_bytes(path, data)
