"""Runs over one or more documents: asking, doing and opening."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from textad.breach.analysis import Analysis, BreachSettings, analyse_class
from textad.breach.lenses import LENSES
from textad.breach.lenses.base import Lens
from textad.breach.overlaps.pairs import holders_of, overlaps
from textad.breach.overlaps.results import ClassOverlaps, Pair, Sharing
from textad.breach.storage import load_analysis, save_analysis
from textad.breach.verdict import Verdict, decide
from textad.errors import LimitError, StorageError
from textad.evaluation.truths import DocumentSet
from textad.files import file_stamp, write_json
from textad.migrations.overlaps import upgraded
from textad.reading import Document
from textad.store.execution import Task
from textad.store.request import DOCUMENTS, Request, id_of
from textad.store.run import NewerFormatError, Run
from textad.wording import counted, distinct_labels

PROBLEMS, OVERLAPS = "problems.json", "overlaps.json"
OVERLAPS_FORMAT = 2
_LISTS = ("documents", "task", "sources")


def documents_bytes(given: DocumentSet) -> bytes:
    lists = {name: [one.stored() for one in getattr(given, name)] for name in _LISTS}
    return json.dumps(vars(given) | lists).encode()


def load_documents(path: Path) -> DocumentSet:
    stored = json.loads(path.read_bytes())
    return DocumentSet(
        **stored | {name: list(map(Document.restored, stored.get(name, ()))) for name in _LISTS}
    )


def document_keys(documents: Sequence[Document]) -> list[str]:
    """By which a review knows them. A file's checksum stays when a later release reads its text otherwise."""
    contents = [id_of(one.name, one.sha256 or one.text) for one in documents]
    return distinct_labels(contents)


def unread_key(name: str) -> str:
    return id_of("unread", name)


def request_over(documents: DocumentSet, kind: str, settings: dict[str, Any], data_set: str = "") -> Request:
    first, others = documents.documents[0].name, len(documents.documents) - 1
    title = f"{first} and {others:,} more" if others else first
    request = Request(
        kind, title, settings, data_set=data_set, members=tuple(document_keys(documents.documents))
    )
    return request.with_file(DOCUMENTS, documents_bytes(documents))


def documents_request(documents: DocumentSet, settings: BreachSettings, data_set: str = "") -> Request:
    described = {"analyse": asdict(settings), "encoder_file": file_stamp(settings.encoder)}
    return request_over(documents, "documents", described, data_set)


def class_answer(lens: Lens, verdicts: Sequence[Verdict], shared: ClassOverlaps) -> str:
    sharing = len({number for pair in shared.pairs for number in pair.documents})
    if len(verdicts) == 1:
        return verdicts[0].answer + "; it shares passages" * bool(sharing)
    marked = sum(bool(verdict.borders) for verdict in verdicts)
    parts = [
        lens.answers.of_class.format(marked=marked, documents=counted(len(verdicts), "document")),
        *[f"shared passages in {sharing:,}"] * bool(sharing),
        *[counted(len(shared.widespread), "widely shared passage")] * bool(shared.widespread),
    ]
    return "; ".join(parts)


@dataclass(frozen=True)
class DocumentRun:
    run: Run
    given: DocumentSet
    analyses: list[Analysis]
    too_long: list[str]  # why each document that has no analysis has none
    overlaps: ClassOverlaps

    @property
    def settings(self) -> BreachSettings:
        return self.analyses[0].settings

    def answer(self, verdicts: Sequence[Verdict]) -> str:
        return class_answer(self.analyses[0].lens, verdicts, self.overlaps)

    @cached_property
    def positions(self) -> list[int]:
        """Of each analysis's document among those given."""
        given = iter(enumerate(self.given.documents))
        return [next(at for at, one in given if one == analysis.document) for analysis in self.analyses]

    @cached_property
    def unread(self) -> dict[str, str]:
        """Each file that has no analysis, with the cause."""
        left_out = [one.name for at, one in enumerate(self.given.documents) if at not in self.positions]
        return self.given.unread | dict(zip(left_out, self.too_long, strict=True))

    @property
    def is_class(self) -> bool:
        return len(self.given.documents) + len(self.given.sources) > 1

    @cached_property
    def shares(self) -> list[Sharing]:
        """For each analysis."""
        shares = self.overlaps.by_document(self.given.documents, self.given.sources)
        return [shares[at] for at in self.positions]

    @property
    def problems(self) -> list[str]:
        return self.given.problems + self.too_long

    @cached_property
    def keys(self) -> list[str]:
        """By which the review knows each of `names`."""
        return document_keys([it.document for it in self.analyses]) + list(map(unread_key, self.unread))

    @cached_property
    def names(self) -> list[str]:
        """Of each analysis's document, and then of each file that has none."""
        return [analysis.document.name for analysis in self.analyses] + list(self.unread)

    def sides(self, pair: Pair) -> tuple[Document, Document]:
        return pair.sides(self.given.documents, self.given.sources)


def _overlaps(given: DocumentSet) -> ClassOverlaps:
    return overlaps(given.documents, given.task, given.sources)


def _stored_overlaps(path: Path, given: DocumentSet) -> ClassOverlaps:
    record = upgraded(
        json.loads(path.read_bytes()), lambda text: list(map(asdict, holders_of(text, given.documents)))
    )
    if record["format_version"] > OVERLAPS_FORMAT:
        raise NewerFormatError("This run is from a newer textad. Upgrade textad to open it.")
    return msgspec.convert(record, ClassOverlaps)


def open_document_run(run: Run) -> DocumentRun:
    run.verify()
    given, stored = (
        load_documents(run.data_set.input(DOCUMENTS, run.request.inputs[DOCUMENTS])),
        run.folder / OVERLAPS,
    )
    count = len(list(run.folder.glob("document-*")))
    return DocumentRun(
        run,
        given,
        [load_analysis(run.folder / f"document-{number}") for number in range(count)],
        json.loads((run.folder / PROBLEMS).read_bytes()),
        _stored_overlaps(stored, given) if stored.exists() else _overlaps(given),
    )


def _already_read(task: Task) -> dict[Document, Path]:
    """The analyses of the data set's latest run that this version made with the same settings."""
    for run in sorted(task.workspace.runs(), key=lambda run: -run.created):
        with suppress(StorageError):
            asked = run.request
            if (asked.data_set, asked.settings, asked.id) == (task.request.data_set, task.settings, run.id):
                return {
                    analysis.document: run.folder / f"document-{number}"
                    for number, analysis in enumerate(open_document_run(run).analyses)
                    if not analysis.offline
                }
    return {}


def execute(task: Task) -> str:
    given, settings = load_documents(task.input(DOCUMENTS)), BreachSettings(**task.settings["analyse"])
    already_read = _already_read(task)
    verdicts: list[Verdict] = []
    problems = []
    fresh = analyse_class(
        [one for one in given.documents if one not in already_read], settings, task.progress
    )
    for document in given.documents:
        folder = task.output / f"document-{len(verdicts)}"
        if document in already_read:
            analysis = load_analysis(shutil.copytree(already_read[document], folder))
        elif isinstance(outcome := next(fresh), LimitError):
            problems.append(str(outcome))
            continue
        else:
            save_analysis(analysis := outcome, folder)
        verdicts.append(decide(analysis))
    if not verdicts:
        raise LimitError(problems[0])
    task.progress("Looking for shared passages", 0, 1)
    shared = _overlaps(given)
    write_json(task.output / OVERLAPS, {"format_version": OVERLAPS_FORMAT} | asdict(shared))
    write_json(task.output / PROBLEMS, problems)
    return class_answer(LENSES[settings.lens], verdicts, shared)
