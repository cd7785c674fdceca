"""Documents together with the PAN `.truth` files that lie beside them."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from textad.errors import InputError
from textad.evaluation.windows import read_truth
from textad.reading import Document, Source, read_documents
from textad.reading.messages import as_input_error
from textad.reading.sources import listing

LARGEST_TRUTH_FILE = 1024 * 1024


@dataclass(frozen=True)
class DocumentSet:
    documents: list[Document]
    truths: dict[str, list[int]]  # by document name
    problems: list[str]

    def labelled(self) -> "DocumentSet":
        """Only the documents whose true borders are known."""
        kept = [document for document in self.documents if document.name in self.truths]
        if not kept:
            remedy = "Give each document NAME.txt together with its NAME.truth."
            raise InputError(" ".join([*self.problems[:1], f"No document has a truth file. {remedy}"]))
        others = len(self.documents) - len(kept)
        passed_over = [f"Documents passed over for lack of a truth file: {others:,}."] if others else []
        return DocumentSet(kept, self.truths, self.problems + passed_over)


def read_with_truths(source: Source, encoding: str | None = None) -> DocumentSet:
    documents, problems = read_documents(source, encoding=encoding)
    documents = [document for document in documents if not document.name.lower().endswith(".truth")]
    truths = {}
    with listing(source) as found:
        files = {
            file.name[: -len(".truth")]: file for file in found.files if file.name.lower().endswith(".truth")
        }
        for document in documents:
            stem = str(PurePosixPath(document.name.removesuffix(".gz")).with_suffix(""))
            if file := files.get(document.name) or files.get(stem):
                try:
                    with as_input_error(file.name):
                        data = file.head(LARGEST_TRUTH_FILE)
                    truths[document.name] = read_truth(data, len(document.text))
                except InputError as error:
                    problems.append(f"{file.name}: {error}")
    return DocumentSet(documents, truths, problems)
