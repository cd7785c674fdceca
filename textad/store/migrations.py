"""Turning a store of format 1 or 2 into data sets with reviews.

There, each run held a copy of its input and of what had been said of it. Every step is first worked out and
saved as a plan. A step can be taken twice, so after a kill the same plan is simply carried out again.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from textad.errors import StorageError
from textad.files import remove, write_json
from textad.store.data_set import INPUT, UNREADABLE, checksum
from textad.store.lock import changing
from textad.store.request import CORPUS, DOCUMENTS, FORMAT, REQUEST, Request
from textad.store.review import MARK, NAME, NOTE, TRUTH, label_field
from textad.store.run import MANIFEST, RUNS
from textad.store.workspace import JOBS, Workspace

PLAN = "migration.json"
_ADDED = {"marks.json": MARK, "notes.json": NOTE, "labels.json": "", "truths.json": TRUTH, "name.json": NAME}
_WITHOUT = re.compile(r"(.*), without ([\d,]+) texts?", re.DOTALL)


@dataclass
class _Step:
    """What becomes of one run or job."""

    folder: str  # within the workspace
    request: Request
    manifest: dict[str, Any] | None  # None for a job, and where it is damaged
    own_inputs: dict[str, str]  # the files of its own that the data set takes over, with their checksums
    set_aside: str | None
    unreadable: list[str] = field(default_factory=list)


@dataclass
class _Said:
    """One file of marks, notes, labels, true borders or a name."""

    data_set: str
    origin: str
    time: float
    field: str
    changes: list[tuple[int | str, str | None]]
    undone: bool = False
    replaces: int = 0  # how many of an earlier run's values it disagrees with


@dataclass
class _Plan:
    steps: list[_Step]
    said: list[_Said]


def _read(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        if isinstance(stored := json.loads(path.read_bytes()), dict):
            return stored
    return {}


@lru_cache(4)
def _rows(path: Path, digest: str) -> tuple[str, list[int], list[int]]:
    """A table's key, and hashes of its rows and of its texts. Nothing if it is damaged."""
    from textad.reading import cell_text, cells, load_corpus
    from textad.store.corpus_runs import table_key

    with suppress(StorageError):
        if checksum(path) == digest:
            corpus = load_corpus(path)
            columns = [map(cell_text, cells(column)) for _, column in corpus.table.items()]
            rows = zip(corpus.texts, *columns, strict=True)
            return table_key(corpus), list(map(hash, rows)), list(map(hash, corpus.texts))
    return "", [], []


@dataclass
class _Old:
    folder: Path
    source: "_Old | None" = None  # the run whose table this one has a part of
    places: list[int] | None = None  # of its rows in that table

    @cached_property
    def manifest(self) -> dict[str, Any]:
        manifest = _read(self.folder / MANIFEST)
        return manifest if isinstance(manifest.get("files"), dict) else {}

    @cached_property
    def asked(self) -> dict[str, Any]:
        guessed: dict[str, Any] = {
            "kind": "corpus" if CORPUS in self.inputs else "documents",
            "title": "",
            "settings": {},
        }
        return guessed | self.manifest | _read(self.folder / REQUEST)

    @cached_property
    def inputs(self) -> dict[str, str]:
        """By their recorded checksums, so that a damaged one stays known as such."""
        recorded = {
            name.removeprefix(f"{INPUT}/"): digest
            for name, digest in self.manifest.get("files", {}).items()
            if name.startswith(f"{INPUT}/")
        }
        found = (path for path in (self.folder / INPUT).glob("*") if path.name not in recorded)
        return recorded | {path.name: checksum(path) or "" for path in found}

    @property
    def table(self) -> tuple[str, list[int], list[int]]:
        return _rows(self.folder / INPUT / CORPUS, self.inputs.get(CORPUS, ""))

    @cached_property
    def document_keys(self) -> tuple[list[str], list[str]]:
        """Of those given, and of those analysed, by whose numbers a run knew them."""
        from textad.breach.storage import load_analysis
        from textad.store.document_runs import document_keys, load_documents

        given, analysed = [], []
        with suppress(OSError, ValueError, TypeError, KeyError):
            given = document_keys(load_documents(self.folder / INPUT / DOCUMENTS).documents)
        count = len(list(self.folder.glob("document-*")))
        if count != len(given):  # some were too long, or the input is damaged
            with suppress(StorageError):
                analyses = (load_analysis(self.folder / f"document-{number}") for number in range(count))
                analysed = document_keys([analysis.document for analysis in analyses])
        return given or analysed, analysed or given

    @property
    def members(self) -> tuple[str, ...]:
        known: list[str] = []
        if CORPUS in self.inputs:
            known = list(filter(None, self.table[:1]))
        elif DOCUMENTS in self.inputs:
            known = self.document_keys[0]
        return tuple(
            known or [self.inputs.get(CORPUS) or self.asked["settings"].get("dataset") or self.folder.name]
        )


def _places_in(part: list[int], whole: list[int]) -> list[int] | None:
    remaining = enumerate(whole)
    places = [next((at for at, row in remaining if row == wanted), -1) for wanted in part]
    return places if places and places[-1] >= 0 else None


def _join_to_source(old: _Old, earlier: list[_Old]) -> None:
    """A run with rows set aside had "NAME, without 3 texts" as its title, and only the other rows as its input."""
    if old.asked["kind"] != "corpus" or not _WITHOUT.fullmatch(title := old.asked["title"]):
        return
    sources = {}
    for other in earlier:
        name, left_out = title, 0
        while name != other.asked["title"] and (match := _WITHOUT.fullmatch(name)):
            name, left_out = match[1], left_out + int(match[2].replace(",", ""))
        if name != other.asked["title"] or other.asked["kind"] != "corpus":
            continue
        part, whole = old.table[1], other.table[1]
        if len(whole) == len(part) + left_out and (places := _places_in(part, whole)):
            joined = (other.source or other, [other.places[at] for at in places] if other.places else places)
            if other.folder.name == old.asked.get("follows") and (left_out or other.source):
                old.source, old.places = joined
                return
            if left_out:
                sources[joined[0].table[0]] = joined
    if len(sources) == 1:  # of two tables with that name, neither can be told to be the one
        ((old.source, old.places),) = sources.values()


def _compared_with(old: _Old) -> str:
    """Format 1 didn't record it."""
    from textad.reading import load_corpus

    if "compared_with" in old.asked or "reference.parquet" not in old.inputs:
        return old.asked.get("compared_with") or "a saved detector" * ("detector.textad" in old.inputs)
    with suppress(StorageError):
        return load_corpus(old.folder / INPUT / "reference.parquet").name
    return "known-normal texts"


def _step(workspace: Workspace, old: _Old, placed: dict[Path, Request]) -> _Step:
    asked, own_inputs, set_aside = old.asked, dict(old.inputs), None
    request = Request(asked["kind"], asked["title"], asked["settings"], old.inputs, "", _compared_with(old))
    if old.source and old.places:
        source, rows = (
            placed[old.source.folder],
            sorted(set(range(len(old.source.table[1]))) - set(old.places)),
        )
        set_aside = json.dumps([{"title": f"{len(rows):,} text{'s' * (len(rows) > 1)}", "rows": rows}])
        inputs = {CORPUS: source.inputs[CORPUS], "set_aside.json": sha256(set_aside.encode()).hexdigest()}
        request = replace(request, title=source.title, inputs=old.inputs | inputs, data_set=source.data_set)
        del own_inputs[CORPUS]
    else:
        # What a run followed, or shares its file with, says more than its members, which damage may have hidden.
        subject = [(name, old.inputs[name]) for name in (CORPUS, DOCUMENTS) if name in old.inputs]
        related = (
            other.data_set
            for folder, other in placed.items()
            if other.kind == request.kind
            and (
                (subject and subject[0] in other.inputs.items())
                or (request.kind == "documents" and folder.name == asked.get("follows"))
            )
        )
        request = workspace.placed(replace(request, data_set=next(related, ""), members=old.members))
    placed[old.folder] = request = replace(request, members=())
    manifest = None
    if old.manifest:
        files = {
            name: digest for name, digest in old.manifest["files"].items() if not name.startswith(f"{INPUT}/")
        }
        if files.get(REQUEST) == checksum(old.folder / REQUEST):  # a damaged request stays known as such
            files[REQUEST] = sha256(json.dumps(request.stored()).encode()).hexdigest()
        changes = {"format": FORMAT, "title": request.title, "data_set": request.data_set, "files": files}
        manifest = old.manifest | changes
    return _Step(old.folder.relative_to(workspace.root).as_posix(), request, manifest, own_inputs, set_aside)


def _changes(old: _Old, file: str) -> list[tuple[int | str, str | None]]:
    stored = json.loads((old.folder / file).read_bytes())
    if file == "name.json":
        return [(old.folder.name, str(stored).encode(errors="replace").decode())]
    keys = old.document_keys[1] if old.asked["kind"] == "documents" else old.places
    return [
        (
            int(number) if keys is None else keys[int(number)],
            json.dumps(value)
            if file == "truths.json"
            else str(value).encode(errors="replace").decode() or None,
        )
        for number, value in stored.items()
    ]


def _said(old: _Old, step: _Step) -> Iterator[_Said]:
    for file, name in _ADDED.items():
        if not (path := old.folder / file).exists():
            continue
        try:
            changes = _changes(old, file)
        except (OSError, ValueError, AttributeError, IndexError):
            step.unreadable.append(file)
            continue
        name = name or label_field(old.asked["settings"].get("columns", {}).get("label") or "")
        said = _Said(step.request.data_set, f"{old.folder.name}/{file}", path.stat().st_mtime, name, changes)
        if file == "labels.json" and old.source:
            # Labels were copied to every row of the same text. Those that nobody accepted stay in the log, undone.
            accepted, texts = _read(old.source.folder / file), old.source.table[2]
            copied = {(texts[int(row)], label) for row, label in accepted.items()}
            unasked = [
                (row, label)
                for row, label in changes
                if str(row) not in accepted and (texts[int(row)], label) in copied
            ]
            yield replace(said, origin=f"{said.origin} copied", changes=unasked, undone=True)
            said.changes = [change for change in changes if change not in unasked]
        yield said


def _differences(said: list[_Said]) -> Iterator[_Said]:
    """Oldest first, each with only what it changes. Where two disagree, the later stands and the log has both."""
    values: dict[tuple[str, str], dict[int | str, str | None]] = {}
    for one in sorted(said, key=lambda one: one.time):
        now = values.setdefault((one.data_set, one.field), {})
        changes = [(key, value) for key, value in one.changes if now.get(key) != value]
        yield replace(one, changes=changes, replaces=sum(now.get(key) is not None for key, _ in changes))
        now.update(() if one.undone else changes)


def _plan(workspace: Workspace, folders: list[Path]) -> _Plan:
    olds = [old for old in map(_Old, folders) if old.manifest.get("format", 1) in (1, 2)]
    # A whole table before its parts, and a class before its late essays.
    olds.sort(key=lambda old: (old.asked["title"].count(", without "), old.manifest.get("created", 1e99)))
    steps, said, placed = list[_Step](), list[_Said](), dict[Path, Request]()
    for number, old in enumerate(olds):
        _join_to_source(old, olds[:number])
        steps.append(step := _step(workspace, old, placed))
        said += _said(old, step)
    _rows.cache_clear()
    return _Plan(steps, list(_differences(said)))


def _carry_out(workspace: Workspace, plan: _Plan) -> None:
    for one in plan.said:
        review = workspace.data_set(one.data_set).review
        details = {"imported": True, "replaces": one.replaces}
        review.take_over(one.origin, one.time, one.field, dict(one.changes), one.undone, **details)
    for step in plan.steps:
        folder, data_set = workspace.root / step.folder, workspace.data_set(step.request.data_set)
        moves = {
            folder / file: data_set.folder / UNREADABLE / f"{folder.name}-{file}" for file in step.unreadable
        }
        for name, digest in step.own_inputs.items():
            if checksum(target := data_set.input(name, digest)) != digest:
                moves[folder / INPUT / name] = target
        for source in filter(Path.exists, moves):
            moves[source].parent.mkdir(exist_ok=True)
            source.replace(moves[source])
        if step.set_aside:
            data_set.add_input(
                "set_aside.json", step.request.inputs["set_aside.json"], step.set_aside.encode()
            )
        step.request.write(folder)
        if step.manifest:
            write_json(folder / MANIFEST, step.manifest)
        for name in (*_ADDED, "process.json", INPUT):
            remove(folder / name)


def remove_shared_encodings(workspace: Workspace) -> None:
    """Formats 1 and 2 kept every text's encoding in one file, from which its words can be read back."""
    for path in workspace.root.glob("encodings.sqlite*"):
        remove(path)


def upgrade(workspace: Workspace) -> None:
    path = workspace.root / PLAN
    with changing(path):
        if not path.exists():
            for deleted in (workspace.root / RUNS).glob(".deleted-*"):
                remove(deleted)
            folders = [
                one for area in (RUNS, JOBS) for one in workspace.folders(area) if (one / INPUT).is_dir()
            ]
            if not folders:
                return
            write_json(path, asdict(_plan(workspace, folders)))
        _carry_out(workspace, msgspec.convert(json.loads(path.read_bytes()), _Plan))
        remove(path)
