"""Shared passages from Python."""

import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias

from textad.breach.analysis import plain_document
from textad.breach.overlaps.pairs import overlaps
from textad.errors import InputError
from textad.reading import Document, read_documents

Given: TypeAlias = str | PathLike[str] | Document
Documents: TypeAlias = Given | Iterable[Given] | Mapping[str, str]


def _documents(given: Documents) -> list[Document]:
    if isinstance(given, Mapping):
        if not all(isinstance(text, str) for text in given.values()):
            raise InputError("Give each name a text, as in {'ann': 'Her essay'}.")
        return [plain_document(text, str(name)) for name, text in given.items()]
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    documents = [item for item in items if isinstance(item, Document)]
    paths = [item for item in items if isinstance(item, str | PathLike) and len(str(item)) < 1000]
    if len(documents) + len(paths) < len(items):
        raise InputError("Give paths or what read_document returns. Give texts as a dict of name to text.")
    read, problems = read_documents(paths) if paths else ([], {})
    for problem in problems.values():
        warnings.warn(problem, stacklevel=3)
    return documents + read


def find_overlaps(
    documents: Documents, *, task: Documents = (), sources: Documents = (), everything: bool = False
) -> list[dict[str, Any]]:
    """The pairs of documents that share passages, most shared words first. It needs no model.

    Quotations and references are left out. A pair doesn't show who copied. A passage that many documents have
    makes no pairs, nor do the documents in one student's folder; a warning says where either happened.

    Parameters
    ----------
    documents : a folder or ZIP, a list of paths or of what `read_document` returns, or a dict of name to text.
        A file that can't be read gives a warning.
    task : the task sheet, in any of those forms. Its wording is ignored.
    sources : texts to compare every document with, in any of those forms.
    everything : in place of those warnings, list them after the pairs. Their kinds are "widely shared", with a
        name and a span for each document that has the passage, and "same student".

    Returns
    -------
    The dicts that `textad breaches --overlaps` writes: "documents" (two names), "words", "passages" (for each, its
    start and end in both, in characters) and "kind" ("passages", "same text", "same file" or "source").

    Examples
    --------
    >>> find_overlaps({"ann": "An essay of her own.", "ben": "An essay  of her OWN"})[0]["kind"]
    'same text'
    """
    essays, originals = _documents(documents), _documents(sources)
    found = overlaps(essays, _documents(task), originals)
    for line in () if everything else found.not_paired(essays):
        warnings.warn(line, stacklevel=2)
    return found.records(essays, originals, everything)
