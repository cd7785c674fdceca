"""Documents together with the PAN `.truth` files that lie beside them."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from textad.errors import InputError
from textad.evaluation.windows import read_truth
from textad.reading import Document, Source, read_documents
from textad.reading.messages import stream_errors
from textad.reading.sources.files import File, extension, numbered_name, without_extension
from textad.reading.sources.listing import listing
from textad.wording import counted

LARGEST_TRUTH_FILE = 1024 * 1024


@dataclass(frozen=True)
class DocumentSet:
    documents: list[Document]
    truths: dict[str, list[int]]  # by document name
    problems: list[str]
    unread: dict[str, str] = field(default_factory=dict)  # the problems that cost a file, by its name
    task: list[Document] = field(default_factory=list)  # wording that shared passages ignore
    sources: list[Document] = field(default_factory=list)  # compared with the documents, for shared passages

    def with_late(self, late: "DocumentSet") -> "DocumentSet":
        """A late file takes the place of an unread one of its name, but never that of a document."""
        documents, truths = list(self.documents), dict(self.truths)
        for document in late.documents:
            taken = {one.name for one in documents}
            names = (numbered_name(document.name, number) for number in range(2, len(taken) + 3))
            name = next(name for name in (document.name, *names) if name not in taken)
            documents.append(replace(document, name=name))
            truths |= {name: late.truths[document.name]} if document.name in late.truths else {}
        mended = {self.unread.get(document.name) for document in late.documents}
        return replace(
            self,
            documents=documents,
            truths=truths,
            problems=[problem for problem in self.problems if problem not in mended] + late.problems,
            unread={name: cause for name, cause in self.unread.items() if cause not in mended} | late.unread,
        )

    def labelled(self) -> "DocumentSet":
        """Only the documents whose true borders are known."""
        kept = [document for document in self.documents if document.name in self.truths]
        if not kept:
            remedy = "Give each document NAME.txt together with its NAME.truth."
            raise InputError(" ".join([*self.problems[:1], f"No document has a truth file. {remedy}"]))
        others = len(self.documents) - len(kept)
        passed_over = [f"Passed over {counted(others, 'document')} with no truth file."] if others else []
        return DocumentSet(kept, self.truths, self.problems + passed_over)


def read_with_truths(source: Source, encoding: str | None = None) -> DocumentSet:
    documents, unread = read_documents(source, encoding=encoding)
    problems = list(unread.values())
    lengths = {one.name: len(one.text) for one in documents if extension(one.name) != "truth"}
    truths = {}
    with listing(source) as found:
        for name, file in _truth_files(found.files, set(lengths), problems).items():
            try:
                with stream_errors(file.name):
                    data = file.head(LARGEST_TRUTH_FILE)
                truths[name] = read_truth(data, lengths[name])
            except InputError as error:
                problems.append(f"{file.name}: {error}")
    return DocumentSet([one for one in documents if one.name in lengths], truths, problems, unread)


def _truth_files(files: list[File], documents: set[str], problems: list[str]) -> dict[str, File]:
    """By document name. Files that were given under one name are paired in their order, if none is missing."""
    truths: defaultdict[str, list[File]] = defaultdict(list)
    namesakes: defaultdict[str, list[str]] = defaultdict(list)
    for file in files:
        given = file.renamed_from or file.name
        if extension(given) == "truth":
            truths[without_extension(given)].append(file)
        else:
            namesakes[given].append(file.name)
    paired: dict[str, File] = {}
    for given, names in namesakes.items():
        own = truths.get(given) or truths.get(without_extension(given))
        if not own or documents.isdisjoint(names):
            continue
        shared = (
            f"{given} was given as {counted(len(names), 'document')} with {counted(len(own), 'truth file')}"
        )
        if len(own) != len(names):
            problems.append(f"{shared}, so no truth file was used. Give each pair a name of its own.")
            continue
        if len(names) > 1:
            problems.append(f"{shared}, which were paired in the order given.")
        paired |= {name: file for name, file in zip(names, own, strict=True) if name in documents}
    return paired
