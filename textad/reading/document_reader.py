"""Read one document, or all those in a folder or archive."""

import hashlib
from dataclasses import replace

from textad.errors import InputError
from textad.reading.archives import Allowance, blocks
from textad.reading.decoding import find_encoding, read_text
from textad.reading.document import Document
from textad.reading.extensions import DOCUMENT_FORMATS, TABLE_FORMATS, extension
from textad.reading.messages import as_input_error, counted
from textad.reading.options import Options
from textad.reading.sniffing import sniff
from textad.reading.sources import File, Listing, Source, listing

FORMAT_NAMES = "TXT, Markdown, HTML, DOCX or PDF"


def read_document(source: Source, *, encoding: str | None = None) -> Document:
    """Read a TXT, Markdown, HTML, DOCX or PDF file, which may be gzipped or alone in a ZIP archive."""
    Options(encoding=encoding)
    with listing(source) as found:
        files = _admitted_documents(found)
        if not files:
            raise InputError(" ".join([*found.problems[:1], f"{found.name} holds no {FORMAT_NAMES} file."]))
        if len(files) > 1:
            raise InputError(f"{found.name} holds {counted(len(files), 'document')}. Choose one of them.")
        return extract_document(files[0], encoding)


def read_documents(source: Source, *, encoding: str | None = None) -> tuple[list[Document], list[str]]:
    """The documents, named by their path inside the folder or archive, and a message for each bad one."""
    Options(encoding=encoding)
    documents: list[Document] = []
    held = Allowance()
    with listing(source) as found:
        problems = list(found.problems)
        for file in _admitted_documents(found):
            try:
                documents.append(extract_document(file, encoding))
            except InputError as error:
                problems.append(str(error))
            else:
                held.spend(len(documents[-1].text), f"The text of {found.name}")
    return documents, problems


def _admitted_documents(found: Listing) -> list[File]:
    files = [file for file in found.files if found.single or extension(file.name) in DOCUMENT_FORMATS]
    allowance = Allowance()
    for file in files:
        allowance.admit(file)
    return files


def extract_document(file: File, encoding: str | None) -> Document:
    with as_input_error(file.name):
        digest = hashlib.sha256()
        with file.open_stored() as stream:
            for block in blocks(stream):
                digest.update(block)
        return replace(_extract(file, encoding), sha256=digest.hexdigest())


def _extract(file: File, given_encoding: str | None) -> Document:
    format = sniff(file)
    if format == "pdf":
        from textad.reading.formats.pdf import read_pdf

        return read_pdf(file)
    if format == "docx":
        from textad.reading.formats.docx import read_docx

        return read_docx(file)
    # A .txt file is taken as it is, even if it holds markup: its offsets must count its own characters.
    if format == "html" and DOCUMENT_FORMATS.get(extension(file.name)) != "text":
        from textad.reading.formats.web_page import read_html

        return read_html(file, given_encoding)
    if format == "markdown":
        from textad.reading.formats.markdown import read_markdown

        return read_markdown(file, given_encoding)
    if format in ("parquet", "xlsx", "xls", "ods") or extension(file.name) in TABLE_FORMATS:
        raise InputError(
            f"{file.name} is a table, not a document. Read it as a corpus, or use {FORMAT_NAMES}."
        )
    encoding = find_encoding(file, given_encoding)
    return Document(file.name, read_text(file, encoding), encoding=encoding.name, notes=encoding.notes)
