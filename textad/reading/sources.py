"""Paths, folders and uploads, as one flat list of files."""

import gzip
import io
import os
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, cast

from textad import limits
from textad.errors import InputError, LimitError
from textad.reading import archives
from textad.reading.extensions import extension
from textad.reading.messages import as_input_error, counted
from textad.surrogates import encodable

GZIP_SIGNATURE = b"\x1f\x8b"
SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini", "_success", "_metadata", "_common_metadata"}


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


Source = str | os.PathLike[str] | Upload | Sequence[str | os.PathLike[str] | Upload]


@dataclass(frozen=True)
class File:
    """Bytes that can be read any number of times. `size` is what they take before gunzipping."""

    name: str
    size: int
    open_stored: Callable[[], IO[bytes]]
    archived: bool = False

    @property
    def gzipped(self) -> bool:
        with self.open_stored() as stream:
            return stream.read(2) == GZIP_SIGNATURE

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        gzipped = self.gzipped
        with self.open_stored() as stream:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if gzipped else stream

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """Seeking back in a compressed stream starts it over, so such a file is held in memory."""
        with self.open() as stream:
            if self.archived or self.gzipped:
                yield io.BytesIO(b"".join(archives.blocks(stream)))
            else:
                yield stream

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)


@dataclass(frozen=True)
class Listing:
    name: str
    files: list[File]
    problems: list[str]
    single: bool  # one file, named by the user: it is read whatever its extension


def is_system_file(name: str) -> bool:
    parts = [part for part in name.replace("\\", "/").lower().split("/") if part not in (".", "..")]
    return any(part.startswith((".", "~$")) or part in SYSTEM_FILES for part in parts)


def walk(folder: Path, problems: list[str]) -> list[Path]:
    def report(error: OSError) -> None:
        problems.append(encodable(f"Can't open {error.filename}: {error.strerror}. Check its permissions."))

    most, paths = limits.FILES.value, []
    for parent, folders, names in os.walk(folder, onerror=report):
        folders[:] = [name for name in folders if not is_system_file(name)]
        found = (Path(parent, name) for name in names if not is_system_file(name))
        paths += [path for path in found if os.path.isfile(path)]  # noqa: PTH113 (never raises)
        if len(paths) > most:
            limits.FILES.check(len(paths), encodable(f"The folder {folder}"))
    return sorted(paths)


def on_disk(path: Path, name: str) -> File:
    return File(encodable(name), path.stat().st_size, partial(_open_path, path))


def _open_path(path: Path) -> IO[bytes]:
    return path.open("rb")


def existing(item: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(item))  # noqa: PTH111 (leaves an unknown ~name alone)
    if not os.fspath(item) or not os.path.exists(path):  # noqa: PTH110 (never raises)
        raise InputError(encodable(f'There is no file or folder "{item}". Check the path.'))
    if not path.is_dir() and not path.is_file():
        raise InputError(encodable(f"{item} is a pipe or a device. Save its content to a file first."))
    return path


def _members(file: File, stack: ExitStack) -> list[File] | None:
    """The files in a ZIP archive; None for anything else, office files included."""
    if not file.head(4).startswith(archives.SIGNATURES):
        return None
    if file.gzipped:
        archives.Allowance().admit(file)
    archive = archives.open_archive(stack.enter_context(file.open_seekable()), file.name)
    if archives.office_format(archive):
        return None
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    return [
        File(name, entry.file_size, partial(archives.open_entry, archive, entry), archived=True)
        for name, entry in sorted(((_entry_name(entry), entry) for entry in entries), key=_by_parts)
        if not is_system_file(name)
    ]


def _by_parts(item: tuple[str, zipfile.ZipInfo]) -> list[str]:
    return item[0].split("/")


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """A relative name with no way up, since callers name their output files after it."""
    parts = archives.entry_name(entry).replace("\\", "/").split("/")
    return "/".join(part.replace(":", "_") for part in parts if part not in ("", ".", ".."))


@contextmanager
def listing(source: Source) -> Iterator[Listing]:
    """List the files of `source`. They can be read until the context ends."""
    items = [source] if isinstance(source, str | os.PathLike | Upload) else list(source)
    if not items:
        raise InputError("No file was given. Choose a file or a folder.")
    limits.FILES.check(len(items), "The number of files")
    files: list[File] = []
    problems: list[str] = []
    single, name = len(items) == 1, ""
    for item in items:
        if isinstance(item, Upload):
            name = encodable(item.name)
            if single or not is_system_file(name):
                files.append(File(name, len(item.data), partial(io.BytesIO, item.data)))
            continue
        path = existing(item)
        name = encodable(path.name or path.resolve().name)
        with as_input_error(name):
            if path.is_dir():
                base = path if len(items) == 1 else path.parent
                files += [
                    on_disk(found, found.relative_to(base).as_posix()) for found in walk(path, problems)
                ]
                single = False
            else:
                files.append(on_disk(path, name if single else _distinct_name(path, items)))
    if len(items) > 1:
        name = counted(len(items), "file")
    with ExitStack() as stack:
        expanded = _expand_archives(files, single, stack, problems)
        yield Listing(name, expanded, problems, single and expanded == files)


def _distinct_name(path: Path, items: Sequence[str | os.PathLike[str] | Upload]) -> str:
    """The bare name, unless the files come from different folders."""
    first = items[0]
    same_folder = isinstance(first, Upload) or Path(first).parent == path.parent
    return path.name if same_folder else f"{path.resolve().parent.name}/{path.name}"


def _expand_archives(files: list[File], single: bool, stack: ExitStack, problems: list[str]) -> list[File]:
    expanded: list[File] = []
    for file in files:
        members = None
        try:
            if single or extension(file.name) == "zip":
                with as_input_error(file.name):
                    members = _members(file, stack)
        except InputError as error:
            if single or isinstance(error, LimitError):
                raise
            problems.append(str(error))
            continue
        if members is None:
            expanded.append(file)
            continue
        limits.UPLOAD_MB.check(file.size / limits.MEGABYTE, file.name)
        prefix = "" if len(files) == 1 else f"{file.name}/"
        expanded += [File(prefix + one.name, one.size, one.open_stored, archived=True) for one in members]
        limits.FILES.check(len(expanded), "The number of files")
    return expanded
