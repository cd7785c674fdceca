"""Read one document, or all those in a folder or archive."""

import hashlib
from dataclasses import replace

from textad.errors import InputError
from textad.reading.document import Document
from textad.reading.formats.catalogue import (
    DOCUMENT_FORMATS,
    DOCUMENT_SUFFIXES,
    TABLE_SUFFIXES,
    format_of,
    titles,
)
from textad.reading.formats.json_file import JSON
from textad.reading.formats.plain_text import TEXT
from textad.reading.messages import stream_errors
from textad.reading.options import Options
from textad.reading.selection import without_companions
from textad.reading.sources.files import Allowance, File, blocks, extension
from textad.reading.sources.listing import Listing, Source, listing
from textad.wording import counted

FORMAT_NAMES = titles(DOCUMENT_FORMATS)


def read_document(source: Source, *, encoding: str | None = None) -> Document:
    """Read a TXT, Markdown, HTML, DOCX or PDF file, which may be gzipped or alone in a ZIP archive."""
    Options(encoding=encoding)
    with listing(source) as found:
        files, _ = _documents_and_others(found)
        if not files:
            raise InputError(" ".join([*found.problems[:1], f"{found.name} holds no {FORMAT_NAMES} file."]))
        if len(files) > 1:
            raise InputError(f"{found.name} holds {counted(len(files), 'document')}. Choose one of them.")
        return extract_document(files[0], encoding)


def read_documents(source: Source, *, encoding: str | None = None) -> tuple[list[Document], list[str]]:
    """The documents, named by their path inside the folder or archive, and a message for each other file."""
    Options(encoding=encoding)
    documents: list[Document] = []
    held = Allowance()
    with listing(source) as found:
        problems = list(found.problems)
        files, others = _documents_and_others(found)
        for file in files:
            try:
                documents.append(extract_document(file, encoding))
            except InputError as error:
                problems.append(str(error))
            else:
                held.spend(len(documents[-1].text), f"The text of {found.name}")
    problems += [
        f"{name} was passed over. If it is a document, save it as {FORMAT_NAMES}." for name in others
    ]
    return documents, problems


def _documents_and_others(found: Listing) -> tuple[list[File], list[str]]:
    files = without_companions(found)
    documents = [file for file in files if found.single or extension(file.name) in DOCUMENT_SUFFIXES]
    Allowance().admit(*documents)
    chosen = {file.name for file in documents}
    return documents, [file.name for file in files if file.name not in chosen]


def extract_document(file: File, encoding: str | None) -> Document:
    with stream_errors(file.name):
        format = format_of(file)
        # A text may well begin like JSON.
        if format is JSON and extension(file.name) not in TABLE_SUFFIXES:
            format = TEXT
        if not format.read_document:
            raise InputError(
                f"{file.name} is a table, not a document. Read it as a corpus, or use {FORMAT_NAMES}."
            )
        digest = hashlib.sha256()
        with file.open_stored() as stream:
            for block in blocks(stream):
                digest.update(block)
        return replace(format.read_document(file, encoding), sha256=digest.hexdigest())
