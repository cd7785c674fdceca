"""Paths, folders and uploads, as one flat list of files."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO

from textad import limits
from textad.errors import InputError, LimitError
from textad.reading.messages import stream_errors, unreadable
from textad.reading.sources import archives
from textad.reading.sources.files import File, Upload, extension, numbered_name
from textad.surrogates import encodable
from textad.wording import counted

SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini", "_success", "_metadata", "_common_metadata"}
Source = str | os.PathLike[str] | Upload | Sequence[str | os.PathLike[str] | Upload]


@dataclass(frozen=True)
class Listing:
    name: str
    files: list[File]
    problems: dict[str, str]  # by the name of the file or folder
    single: bool  # one file, named by the user: it is read whatever its extension


def is_system_file(name: str) -> bool:
    parts = [part for part in name.replace("\\", "/").lower().split("/") if part not in (".", "..")]
    return any(part.startswith((".", "~$")) or part in SYSTEM_FILES for part in parts)


def walk(folder: Path, problems: dict[str, str]) -> list[Path]:
    most, paths, errors = limits.FILES.value, [], list[OSError]()
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = [name for name in folders if not is_system_file(name)]
        found = (Path(parent, name) for name in names if not is_system_file(name))
        paths += [path for path in found if os.path.isfile(path)]  # noqa: PTH113 (never raises)
        if len(paths) > most:
            limits.FILES.check(len(paths), encodable(f"The folder {folder}"))
    problems |= {encodable(error.filename): str(unreadable(error.filename, error)) for error in errors}
    return sorted(paths)


def _on_disk(path: Path, name: str) -> File:
    def open_it() -> IO[bytes]:
        try:
            return path.open("rb")
        except OSError as error:
            raise unreadable(name, error) from error

    return File(encodable(name), path.stat().st_size, open_it)


def existing(item: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(item))  # noqa: PTH111 (leaves an unknown ~name alone)
    if not os.fspath(item) or not os.path.exists(path):  # noqa: PTH110 (never raises)
        raise InputError(encodable(f'There is no file or folder "{item}". Check the path.'))
    if not path.is_dir() and not path.is_file():
        raise InputError(encodable(f"{item} is a pipe or a device. Save its content to a file first."))
    return path


@contextmanager
def listing(source: Source) -> Iterator[Listing]:
    """List the files of `source`. They can be read until the context ends."""
    items = [source] if isinstance(source, str | os.PathLike | Upload) else list(source)
    if not items:
        raise InputError("No file was given. Choose a file or a folder.")
    limits.FILES.check(len(items), "The number of files")
    files: list[File] = []
    problems: dict[str, str] = {}
    single, name = len(items) == 1, ""
    for item in items:
        if isinstance(item, Upload):
            name = encodable(item.name)
            if single or not is_system_file(name):
                files.append(File(name, len(item.data), partial(io.BytesIO, item.data)))
            continue
        path = existing(item)
        name = encodable(path.name or path.resolve().name)
        if path.is_dir():
            base, single = path if len(items) == 1 else path.parent, False
            files += [_on_disk(found, found.relative_to(base).as_posix()) for found in walk(path, problems)]
        else:
            files.append(_on_disk(path, _distinct_name(path, items[0])))
    if len(items) > 1:
        name = counted(len(items), "file")
    with ExitStack() as stack:
        expanded = _told_apart(_expand_archives(_told_apart(files), single, stack, problems))
        yield Listing(name, expanded, problems, single and expanded == files)


def _distinct_name(path: Path, first: str | os.PathLike[str] | Upload) -> str:
    """The bare name, unless the files come from different folders."""
    same_folder = isinstance(first, Upload) or existing(first).parent == path.parent
    return path.name if same_folder else f"{path.resolve().parent.name}/{path.name}"


def _told_apart(files: list[File]) -> list[File]:
    """A second essay.txt becomes "essay (2).txt"."""
    taken = {file.name for file in files}
    numbers: dict[str, Iterator[int]] = {}
    distinct = []
    for file in files:
        if file.name in numbers:
            choices = (numbered_name(file.name, number) for number in numbers[file.name])
            name = next(choice for choice in choices if choice not in taken)
            taken.add(name)
            distinct.append(replace(file, name=name, renamed_from=file.name))
        else:
            numbers[file.name] = count(2)
            distinct.append(file)
    return distinct


def _expand_archives(
    files: list[File], single: bool, stack: ExitStack, problems: dict[str, str]
) -> list[File]:
    expanded: list[File] = []
    for file in files:
        try:
            members = _members(file, stack) if single or extension(file.name) == "zip" else None
        except InputError as error:
            if single or isinstance(error, LimitError):
                raise
            problems[file.name] = str(error)
            continue
        if members is None:
            expanded.append(file)
            continue
        limits.UPLOAD_MB.check(file.size / limits.MEGABYTE, file.name)
        prefix = "" if len(files) == 1 else f"{file.name}/"
        expanded += [replace(one, name=prefix + one.name) for one in members]
        limits.FILES.check(len(expanded), "The number of files")
    return expanded


def _members(file: File, stack: ExitStack) -> list[File] | None:
    """The files in a ZIP archive; None for anything else, office files included."""
    with stream_errors(file.name):
        if not file.head(4).startswith(archives.SIGNATURES):
            return None
        archive = stack.enter_context(archives.open_archive(file))
        if archives.package_parts(archive):
            return None
    return [member for member in archives.members(archive) if not is_system_file(member.name)]
