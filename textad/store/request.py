"""What a run is asked to do."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec

from textad.errors import StorageError
from textad.files import write_json
from textad.store.data_set import DAMAGED_INPUT

FORMAT = 3
# Raise it when a change gives other results, so that an old run isn't served as the answer to a new request.
ENGINE_REVISION = 13
REQUEST = "request.json"
CORPUS, DOCUMENTS = "corpus.parquet", "documents.json"  # a request has at most one of these inputs
ID = r"[0-9a-f]{24}"
OptionalId = Annotated[str, msgspec.Meta(pattern=f"^({ID})?$")]


def id_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Request:
    """Everything a worker needs. `title`, `compared_with` and `baseline` change neither the result nor the id."""

    kind: str
    title: str
    settings: dict[str, Any]
    inputs: dict[str, str] = field(default_factory=dict)  # each file's name and checksum
    data_set: OptionalId = ""  # "" leaves it to the workspace to find or make one
    compared_with: str = ""  # the name of the texts or the detector that say what is normal
    baseline: OptionalId = ""  # the run that fitted that detector
    # These two are not stored with the run.
    members: tuple[str, ...] = ()  # see DataSet.description
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # the inputs that are new

    @property
    def id(self) -> str:
        return id_of(FORMAT, ENGINE_REVISION, self.data_set, self.kind, self.settings, self.inputs)

    def with_file(self, name: str, data: bytes | None) -> Self:
        """With that input added, replaced or, for None, taken away."""
        inputs = {other: digest for other, digest in self.inputs.items() if other != name}
        files = {other: held for other, held in self.files.items() if other != name}
        if data is not None:
            inputs[name], files[name] = hashlib.sha256(data).hexdigest(), data
        return replace(self, inputs=inputs, files=files)

    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("members", "files")}

    def write(self, folder: Path) -> None:
        write_json(folder / REQUEST, self.stored())

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return msgspec.convert(json.loads((folder / REQUEST).read_bytes()), cls)
        except (OSError, ValueError) as error:
            raise StorageError(DAMAGED_INPUT) from error
