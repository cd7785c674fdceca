"""One person's data sets, runs and jobs."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from textad.errors import InputError, StorageError
from textad.home import home, private_folder
from textad.store.data_set import DATA, DataSet
from textad.store.lock import changing
from textad.store.request import CORPUS, DOCUMENTS, ID, Request, id_of
from textad.store.run import RUNS, Run, data_set_of

JOBS, TRASH = "jobs", "trash"


@dataclass(frozen=True)
class Workspace:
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

    def area(self, name: str) -> Path:
        """Its folder of that name, ready to be written to."""
        return private_folder(private_folder(self.root) / name)

    def folder(self, area: str, run_id: str) -> Path:
        if not re.fullmatch(ID, run_id):
            raise InputError("This link doesn't name a run. Pick one on the Runs page, or start a new one.")
        return self.root / area / run_id

    def folders(self, area: str) -> list[Path]:
        return sorted(path for path in (self.root / area).glob("*") if re.fullmatch(ID, path.name))

    def run(self, run_id: str) -> Run:
        return Run(self.folder(RUNS, run_id))

    def runs(self) -> list[Run]:
        return list(map(Run, self.folders(RUNS)))

    def data_set(self, data_set_id: str) -> DataSet:
        return DataSet(self.folder(DATA, data_set_id))

    def data_sets(self) -> list[DataSet]:
        return list(map(DataSet, self.folders(DATA)))

    def analyses(self) -> dict[DataSet, list[Path]]:
        """The folders of each data set's runs and jobs."""
        found = defaultdict(list)
        for folder in (*self.folders(RUNS), *self.folders(JOBS)):
            found[data_set_of(folder)].append(folder)
        return dict(found)

    def _same_upload(self, request: Request) -> DataSet | None:
        """The data set that has this very file, or else most of whose members it has, as a class with a late essay."""
        subjects = [(name, digest) for name, digest in request.inputs.items() if name in (CORPUS, DOCUMENTS)]
        candidates, members = [], set(request.members)
        for data_set in self.data_sets():
            if (described := data_set.description()).get("kind") == request.kind:
                has_file = any(data_set.input(*subject).exists() for subject in subjects)
                shared = len(members.intersection(described["members"]))
                if has_file or 2 * shared > len(described["members"]):
                    candidates.append((shared, has_file, data_set.id))
        return self.data_set(max(candidates)[-1]) if candidates else None

    def placed(self, request: Request) -> Request:
        """The request with its data set, which is made if it is new."""
        with changing(Path("the data set")):
            if request.data_set:
                if not (data_set := self.data_set(request.data_set)).exists and not request.members:
                    raise StorageError("This data set has been deleted. Upload it again.")
            else:
                data_set = self._same_upload(request) or self.data_set(id_of(request.kind, request.members))
            self.area(DATA)
            if request.members:
                data_set.describe(request.kind, request.title, request.members)
        return replace(request, data_set=data_set.id)

    def store_inputs(self, request: Request) -> None:
        """Of a request that has been placed. That also mends a damaged copy."""
        for name, digest in request.inputs.items():
            self.data_set(request.data_set).add_input(name, digest, request.files.get(name))
