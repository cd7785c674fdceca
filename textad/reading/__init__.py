"""Bytes to a Corpus or a Document."""

from textad.reading.corpus import Corpus, Detected
from textad.reading.corpus_reader import iter_corpus, read_corpus
from textad.reading.document import Document
from textad.reading.document_reader import read_document, read_documents
from textad.reading.formats.catalogue import (
    CORPUS_EXTENSIONS,
    CORPUS_TITLES,
    DOCUMENT_EXTENSIONS,
    DOCUMENT_TITLES,
)
from textad.reading.selection import list_shards
from textad.reading.sources.files import Upload
from textad.reading.sources.listing import Source
from textad.reading.storage import load_corpus, save_corpus
from textad.reading.tables.cell_text import cell_text
from textad.reading.tables.frames import cells
from textad.reading.tables.text_columns import NoTextColumnError

__all__ = [
    "CORPUS_EXTENSIONS",
    "CORPUS_TITLES",
    "DOCUMENT_EXTENSIONS",
    "DOCUMENT_TITLES",
    "Corpus",
    "Detected",
    "Document",
    "NoTextColumnError",
    "Source",
    "Upload",
    "cell_text",
    "cells",
    "iter_corpus",
    "list_shards",
    "load_corpus",
    "read_corpus",
    "read_document",
    "read_documents",
    "save_corpus",
]
