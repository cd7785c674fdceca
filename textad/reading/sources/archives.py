"""ZIP archives, read in memory and within the limits. Nothing is unpacked to disk."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO

from textad import limits
from textad.errors import InputError
from textad.reading.messages import library_errors
from textad.reading.sources.files import Allowance, File, blocks

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
ENCRYPTED_FLAG = 0x1
UTF8_NAME_FLAG = 0x800
DIRECTORY_RECORD = b"PK\x01\x02"
CHEAP_ENTRIES = 100_000
ZIP_ERRORS = (zipfile.BadZipFile, NotImplementedError, OSError, OverflowError, ValueError)


@contextmanager
def open_archive(file: File) -> Iterator[zipfile.ZipFile]:
    if file.gzipped:
        Allowance().admit(file)
    with file.open_seekable() as stream:
        # zipfile makes an object of every entry before they can be counted: too late for millions.
        records = sum(block.count(DIRECTORY_RECORD) for block in blocks(stream))
        # Folders, and the parts of office files stored in the archive, have such records too.
        if records > CHEAP_ENTRIES:
            limits.FILES.check(records / 4, file.name)
        with library_errors(file.name, *ZIP_ERRORS):
            archive = zipfile.ZipFile(stream)
        entries = archive.infolist()
        limits.FILES.check(sum(not entry.filename.endswith("/") for entry in entries), file.name)
        limits.UNPACKED_MB.check(sum(entry.file_size for entry in entries) / limits.MEGABYTE, file.name)
        archive.filename = file.name
        yield archive


def open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & ENCRYPTED_FLAG:
        raise InputError(f"{_entry_name(entry)} is protected by a password. Unzip it yourself first.")
    # zipfile puts no bound on what one read of the other methods may produce.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{_entry_name(entry)} is zipped by an unusual method. Unzip it yourself first.")
    with library_errors(f"{_entry_name(entry)} in {archive.filename}", *ZIP_ERRORS):
        return archive.open(entry)


def members(archive: zipfile.ZipFile) -> list[File]:
    files = [
        File(name, entry.file_size, partial(open_entry, archive, entry), archived=True)
        for entry in archive.infolist()
        if (name := _entry_name(entry)) and not entry.is_dir()
    ]
    return sorted(files, key=lambda file: file.name.split("/"))


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """A relative name with no way up, since callers name their output files after it."""
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME_FLAG:
        # macOS writes UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    parts = name.replace("\\", "/").split("/")
    return "/".join(part.replace(":", "_") for part in parts if part not in ("", ".", ".."))


def package_parts(archive: zipfile.ZipFile) -> frozenset[str]:
    """The parts of an office file or e-book, and an OpenDocument's media type. Empty for any other ZIP."""
    names = frozenset(archive.namelist())
    if "mimetype" in names and names & {"content.xml", "META-INF/container.xml"}:
        with open_entry(archive, archive.getinfo("mimetype")) as stream:
            return names | {stream.read(100).decode("ascii", "replace").strip()}
    return names if "[Content_Types].xml" in names else frozenset()
