"""Read one document, or all those in a folder or archive."""

import hashlib
from dataclasses import replace

from textad.errors import InputError
from textad.reading.document import Document
from textad.reading.formats.catalogue import DOCUMENT_FORMATS, DOCUMENT_TITLES, TABLE_SUFFIXES, format_of
from textad.reading.formats.json_file import JSON
from textad.reading.formats.mail import MBOX
from textad.reading.formats.plain_text import TEXT
from textad.reading.messages import stream_errors
from textad.reading.notes import ReadingNote
from textad.reading.options import Options
from textad.reading.selection import chosen_files, document_files, nothing_to_read, passed_over
from textad.reading.sources.files import Allowance, File, blocks, extension
from textad.reading.sources.listing import Source, listing
from textad.wording import counted


class NoText(ReadingNote, kind="document_has_no_text"):
    sentence = (
        "The document is empty, so nothing was checked. If it shows pictures of text, run it through OCR."
    )


def read_document(source: Source, *, encoding: str | None = None) -> Document:
    """Read a file of one of the document formats, which may be gzipped or alone in a ZIP archive."""
    Options(encoding=encoding)
    with listing(source) as found:
        files, others = chosen_files(found, document_files)
        if not files and found.problems:
            raise InputError(next(iter(found.problems.values())))
        if not files:
            raise nothing_to_read(found.name, others, DOCUMENT_FORMATS)
        if len(files) > 1:
            raise InputError(f"{found.name} holds {counted(len(files), 'document')}. Choose one of them.")
        Allowance().admit(*files)
        document = extract_document(files[0], encoding)
        return replace(document, notes=(*document.notes, *passed_over(others)))


def read_documents(source: Source, *, encoding: str | None = None) -> tuple[list[Document], dict[str, str]]:
    """The documents, named by their path inside the folder or archive, and why each other file was not read."""
    Options(encoding=encoding)
    documents: list[Document] = []
    held = Allowance()
    with listing(source) as found:
        problems = dict(found.problems)
        files, others = chosen_files(found, document_files)
        Allowance().admit(*files)
        for file in files:
            try:
                documents.append(extract_document(file, encoding))
            except InputError as error:
                problems[file.name] = str(error)
            else:
                held.spend(len(documents[-1].text), f"The text of {found.name}")
    problems |= {
        name: f"{name} was passed over. If it is a document, save it as {DOCUMENT_TITLES}." for name in others
    }
    return documents, problems


def extract_document(file: File, encoding: str | None) -> Document:
    with stream_errors(file.name):
        format = format_of(file)
        # A text may well begin like JSON or a mailbox.
        if format in (JSON, MBOX) and extension(file.name) not in TABLE_SUFFIXES:
            format = TEXT
        if not format.read_document:
            raise InputError(
                f"{file.name} is a table, not a document. Read it as a corpus, or use {DOCUMENT_TITLES}."
            )
        digest = hashlib.sha256()
        with file.open_stored() as stream:
            for block in blocks(stream):
                digest.update(block)
        document = format.read_document(file, encoding)
    notes = document.notes if document.text.strip() else (*document.notes, NoText())
    return replace(document, sha256=digest.hexdigest(), notes=notes)
