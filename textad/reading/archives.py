"""ZIP and gzip, read in memory and within the limits. Nothing is unpacked to disk."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, TYPE_CHECKING

from textad import limits
from textad.errors import InputError, LimitError

if TYPE_CHECKING:
    from textad.reading.sources import File

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
ENCRYPTED_FLAG = 0x1
UTF8_NAME_FLAG = 0x800
DIRECTORY_RECORD = b"PK\x01\x02"
CHEAP_ENTRIES = 100_000


def blocks(stream: IO[bytes]) -> Iterator[bytes]:
    while block := stream.read(limits.MEGABYTE):
        yield block


class Allowance:
    """Adds up what one request holds in memory, and refuses it once past a limit."""

    def __init__(self) -> None:
        self.stored = 0
        self.unpacked = 0

    def admit(self, file: "File") -> None:
        """Measure a file without keeping its content, so that a bomb costs no memory."""
        subject = f"With {file.name}, the input" if self.stored or self.unpacked else file.name
        if file.archived:
            self.spend(file.size, subject)
        else:
            self.stored += file.size
            limits.UPLOAD_MB.check(self.stored / limits.MEGABYTE, subject)
        try:
            if file.gzipped:
                with file.open() as stream:
                    for block in blocks(stream):
                        self.spend(len(block), subject)
        except LimitError:
            raise
        except Exception:
            return  # Damage is reported when the file is read, where it need not stop the others.

    def spend(self, size: int, subject: str) -> None:
        self.unpacked += size
        limits.UNPACKED_MB.check(self.unpacked / limits.MEGABYTE, subject)


def open_archive(stream: IO[bytes], name: str) -> zipfile.ZipFile:
    _check_directory_size(stream, name)
    archive = zipfile.ZipFile(stream)
    entries = archive.infolist()
    limits.FILES.check(sum(not entry.is_dir() for entry in entries), name)
    limits.UNPACKED_MB.check(sum(entry.file_size for entry in entries) / limits.MEGABYTE, name)
    return archive


def _check_directory_size(stream: IO[bytes], name: str) -> None:
    """zipfile makes an object of every entry before they can be counted: too late for millions."""
    stream.seek(0)
    records = sum(block.count(DIRECTORY_RECORD) for block in blocks(stream))
    # Folders, and the parts of office files stored in the archive, have such records too.
    if records > CHEAP_ENTRIES:
        limits.FILES.check(records / 4, name)


def open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & ENCRYPTED_FLAG:
        raise InputError(f"{entry_name(entry)} is protected by a password. Unzip it yourself first.")
    # zipfile puts no bound on what one read of the other methods may produce.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{entry_name(entry)} is zipped by an unusual method. Unzip it yourself first.")
    return archive.open(entry)


def entry_name(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & UTF8_NAME_FLAG:
        # macOS writes UTF-8 names without saying so.
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode("utf-8")
    return entry.filename


def office_format(archive: zipfile.ZipFile) -> str | None:
    """The kind of office file that this archive is, if it is one."""
    names = set(archive.namelist())
    if "[Content_Types].xml" in names:
        if "xl/workbook.xml" in names:
            return "xlsx"
        return "docx" if any(name.startswith("word/document") for name in names) else "other"
    if "mimetype" in names and names & {"content.xml", "META-INF/container.xml"}:
        with open_entry(archive, archive.getinfo("mimetype")) as stream:
            return "ods" if b"spreadsheet" in stream.read(100) else "other"
    return None
