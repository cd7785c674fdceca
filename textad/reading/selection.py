"""Decide which files of a folder or archive are read."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path, PurePosixPath

from textad.errors import InputError
from textad.reading.formats.catalogue import DOCUMENT_SUFFIXES, FORMATS, TABLE_SUFFIXES, titles
from textad.reading.formats.format import Format
from textad.reading.formats.slack import day_files
from textad.reading.formats.whatsapp import CHAT_NAME
from textad.reading.messages import CHOICES_LISTED, listed
from textad.reading.notes import ReadingNote
from textad.reading.sources.files import File, extension, without_extension
from textad.reading.sources.listing import Listing, existing, walk
from textad.surrogates import encodable
from textad.wording import counted

ABOUT_THE_DATA = re.compile(r"(readme|licen[cs]e|citation|changelog|dataset_infos?)(\.\w+)?", re.I)
REPORT_SUFFIX = ".report.html"


@dataclass(frozen=True)
class PassedOver(ReadingNote, kind="files_passed_over"):
    count: int
    first: tuple[str, ...]

    @property
    def sentence(self) -> str:
        more = f" and {self.count - len(self.first):,} more" if self.count > len(self.first) else ""
        return f"Passed over {counted(self.count, 'other file')}: {listed(self.first, CHOICES_LISTED)}{more}."


def passed_over(names: Sequence[str]) -> list[ReadingNote]:
    return [PassedOver(len(names), tuple(names[:CHOICES_LISTED]))] if names else []


def _companions(names: Sequence[str]) -> set[str]:
    """The truth files, and the reports that textad wrote beside their documents."""
    documents = [name for name in names if extension(name) in DOCUMENT_SUFFIXES]
    reports = {stem + REPORT_SUFFIX for name in documents for stem in (name, without_extension(name))}
    return {name for name in names if extension(name) == "truth" or name in reports}


def chosen_files(found: Listing, choose: Callable[[list[str]], list[bool]]) -> tuple[list[File], list[str]]:
    """The files to read, and the names of those left out that the user is to be told about."""
    if found.single:
        return found.files, []
    beside = _companions([file.name for file in found.files])
    files = {file.name: file for file in found.files if file.name not in beside}
    chosen = [files.pop(name) for name in compress(list(files), choose(list(files)))]
    return chosen, list(files)


def document_files(names: Sequence[str]) -> list[bool]:
    return [extension(name) in DOCUMENT_SUFFIXES for name in names]


def corpus_files(names: Sequence[str]) -> list[bool]:
    """Tables or documents, whichever there are more of: labels.csv beside 500 texts is not a text."""
    # In a chat's export, the other files are its lists and attachments.
    for chats in (day_files(names), [bool(CHAT_NAME.search(name)) for name in names]):
        if any(chats):
            return chats
    suffixes = [extension(name) for name in names]
    about = [bool(ABOUT_THE_DATA.fullmatch(PurePosixPath(name).name)) for name in names]
    tables = [suffix in TABLE_SUFFIXES and not skip for suffix, skip in zip(suffixes, about, strict=True)]
    # Collections such as 20 Newsgroups name their texts with bare numbers.
    known = [suffix in DOCUMENT_SUFFIXES or suffix == "log" for suffix in suffixes]
    bare = [not suffix or suffix.isdigit() for suffix in suffixes]
    documents = (
        known if sum(known) + sum(tables) >= sum(bare) else [a or b for a, b in zip(known, bare, strict=True)]
    )
    if any(tables):
        documents = [document and not skip for document, skip in zip(documents, about, strict=True)]
    if sum(tables) == sum(documents):
        return [table or document for table, document in zip(tables, documents, strict=True)]
    return max(tables, documents, key=sum)


def nothing_to_read(name: str, others: Sequence[str], formats: Sequence[Format] = FORMATS) -> InputError:
    only = f", only {listed(others, CHOICES_LISTED)}" if others else ""
    return InputError(f"{name} holds no files that textad reads{only}. Use {titles(formats)} files.")


def list_shards(path: str | os.PathLike[str]) -> list[Path]:
    """The corpus files of a folder and its subfolders, sorted; or the file itself."""
    root = existing(path)
    if not root.is_dir():
        return [root]
    problems: dict[str, str] = {}
    paths = walk(root, problems)
    if problems:
        raise InputError(next(iter(problems.values())))
    beside = _companions([found.as_posix() for found in paths])
    paths = [found for found in paths if found.as_posix() not in beside]
    chosen = corpus_files([found.relative_to(root).as_posix() for found in paths])
    shards = [
        found for found, keep in zip(paths, chosen, strict=True) if keep or extension(found.name) == "zip"
    ]
    if not shards:
        raise nothing_to_read(encodable(str(path)), [found.name for found in paths])
    return shards
