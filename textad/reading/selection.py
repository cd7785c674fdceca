"""Decide which files of a folder or archive make up the corpus."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from textad.errors import InputError
from textad.reading.extensions import DOCUMENT_FORMATS, TABLE_FORMATS, extension
from textad.reading.sources import existing, walk
from textad.surrogates import encodable

ABOUT_THE_DATA = re.compile(r"(readme|licen[cs]e|citation|changelog|dataset_infos?)(\.\w+)?", re.I)


def corpus_files(names: Sequence[str]) -> list[bool]:
    """Tables or documents, whichever there are more of: labels.csv beside 500 texts is not a text."""
    suffixes = [extension(name) for name in names]
    about = [bool(ABOUT_THE_DATA.fullmatch(PurePosixPath(name).name)) for name in names]
    tables = [suffix in TABLE_FORMATS and not skip for suffix, skip in zip(suffixes, about, strict=True)]
    # Collections such as 20 Newsgroups name their texts with bare numbers.
    known = [suffix in DOCUMENT_FORMATS or suffix == "log" for suffix in suffixes]
    bare = [not suffix or suffix.isdigit() for suffix in suffixes]
    documents = (
        known if sum(known) + sum(tables) >= sum(bare) else [a or b for a, b in zip(known, bare, strict=True)]
    )
    if any(tables):
        documents = [document and not skip for document, skip in zip(documents, about, strict=True)]
    if sum(tables) == sum(documents):
        return [table or document for table, document in zip(tables, documents, strict=True)]
    return max(tables, documents, key=sum)


def nothing_to_read(name: str) -> InputError:
    return InputError(
        f"{name} holds no files that textad reads. Use CSV, TSV, XLSX, JSON, JSONL, Parquet, TXT, "
        "Markdown, HTML, DOCX or PDF files."
    )


def list_shards(path: str | os.PathLike[str]) -> list[Path]:
    """The corpus files of a folder and its subfolders, sorted; or the file itself."""
    root = existing(path)
    if not root.is_dir():
        return [root]
    problems: list[str] = []
    paths = walk(root, problems)
    if problems:
        raise InputError(problems[0])
    chosen = corpus_files([found.name for found in paths])
    shards = [
        found for found, keep in zip(paths, chosen, strict=True) if keep or extension(found.name) == "zip"
    ]
    if not shards:
        raise nothing_to_read(encodable(str(path)))
    return shards
