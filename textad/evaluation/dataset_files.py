"""A data set's files, from its archive (read in memory, never extracted) or its unpacked folder."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from textad.evaluation.dataset_layouts import Layout
from textad.limits import MEGABYTE, UNPACKED_MB
from textad.progress import Progress

# A file's name, its size, how to read it, and the share of the whole that precedes it.
Entry = tuple[str, int, Callable[[], bytes], float]


def _zip_entries(path: Path) -> Iterator[Entry]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        for done, member in enumerate(members):
            yield member.filename, member.file_size, partial(archive.read, member), done / len(members)


def _tar_entries(path: Path) -> Iterator[Entry]:
    size = path.stat().st_size
    with path.open("rb") as raw, tarfile.open(fileobj=raw) as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                yield member.name, member.size, file.read, raw.tell() / size


def _folder_entries(folder: Path, layout: Layout) -> Iterator[Entry]:
    files = [file for pattern in layout.patterns for file in folder.glob(pattern) if file.is_file()]
    for done, file in enumerate(files):
        yield file.relative_to(folder).as_posix(), file.stat().st_size, file.read_bytes, done / len(files)


def read_files(source: Path, layout: Layout, progress: Progress) -> dict[str, bytes]:
    """The needed files by their path below the root, sorted, so that every source gives one order."""
    if source.is_dir():
        entries = _folder_entries(source, layout)
    else:
        entries = _zip_entries(source) if source.suffix.lower() == ".zip" else _tar_entries(source)
    files, unpacked = {}, 0
    for count, (name, size, read, share) in enumerate(entries):
        if count % 1000 == 0:
            progress(f"Reading {layout.title}", share, 1)
        unpacked += size
        UNPACKED_MB.check(unpacked / MEGABYTE, source.name)
        path = PurePosixPath(name)
        for pattern in filter(path.match, layout.patterns):
            files["/".join(path.parts[-1 - pattern.count("/") :])] = read()
    return dict(sorted(files.items()))
