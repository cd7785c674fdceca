"""Reading the documents that a command is given."""

from pathlib import Path

from textad.cli.terminal import say
from textad.errors import InputError
from textad.reading import DOCUMENT_TITLES, Document, read_documents


def readable_documents(source: Path, encoding: str | None) -> list[Document]:
    """At least one. The other files are named."""
    documents, problems = read_documents(source, encoding=encoding)
    if not documents:
        raise InputError("\n".join(problems.values()) or f"{source} holds no {DOCUMENT_TITLES} file.")
    for problem in problems.values():
        say(f"Not read: {problem}")
    return documents
