"""Runs over one or more documents: asking, doing and opening."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from textad.breach.analysis import Analysis, BreachSettings, analyse
from textad.breach.storage import load_analysis, save_analysis
from textad.breach.verdict import Verdict, decide
from textad.errors import LimitError
from textad.evaluation.truths import DocumentSet
from textad.files import file_stamp, write_json
from textad.reading import Document
from textad.runs.execution import Task
from textad.runs.store import INPUT, Request, Run

DOCUMENTS, PROBLEMS = "documents.json", "problems.json"


def documents_bytes(documents: DocumentSet) -> bytes:
    return json.dumps(vars(documents) | {"documents": [one.stored() for one in documents.documents]}).encode()


def load_documents(inputs: Path) -> DocumentSet:
    stored = json.loads((inputs / DOCUMENTS).read_bytes())
    documents = [Document.restored(fields) for fields in stored["documents"]]
    return DocumentSet(documents, stored["truths"], stored["problems"])


def title_of(documents: DocumentSet) -> str:
    first, others = documents.documents[0].name, len(documents.documents) - 1
    return f"{first} and {others:,} more" if others else first


def documents_request(documents: DocumentSet, settings: BreachSettings) -> Request:
    described = {"analyse": asdict(settings), "encoder_file": file_stamp(settings.encoder)}
    return Request("documents", title_of(documents), described, {DOCUMENTS: documents_bytes(documents)})


def class_answer(verdicts: Sequence[Verdict]) -> str:
    if len(verdicts) == 1:
        return verdicts[0].answer
    return f"Changes found in {sum(bool(verdict.borders) for verdict in verdicts):,} of {len(verdicts):,} documents"


def execute(task: Task) -> str:
    documents, settings = load_documents(task.inputs).documents, BreachSettings(**task.settings["analyse"])
    verdicts: list[Verdict] = []
    problems = []
    for number, document in enumerate(documents):
        try:
            if len(documents) == 1:
                analysis = analyse(document, settings, task.progress)
            else:
                task.progress("Reading the documents", number, len(documents))
                analysis = analyse(document, settings)
        except LimitError as error:
            problems.append(str(error))
            continue
        save_analysis(analysis, task.output / f"document-{len(verdicts)}")
        verdicts.append(decide(analysis))
    if not verdicts:
        raise LimitError(problems[0])
    write_json(task.output / PROBLEMS, problems)
    return class_answer(verdicts)


@dataclass(frozen=True)
class DocumentRun:
    run: Run
    given: DocumentSet
    analyses: list[Analysis]
    problems: list[str]

    @property
    def settings(self) -> BreachSettings:
        return self.analyses[0].settings


def open_document_run(run: Run) -> DocumentRun:
    run.verify()
    given = load_documents(run.folder / INPUT)
    count = len(list(run.folder.glob("document-*")))
    analyses = [load_analysis(run.folder / f"document-{number}") for number in range(count)]
    return DocumentRun(
        run, given, analyses, given.problems + json.loads((run.folder / PROBLEMS).read_bytes())
    )
