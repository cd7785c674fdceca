"""A file's bytes, wherever they are kept, and the limits on how many may be held."""

import gzip
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from posixpath import splitext
from typing import IO, cast

from textad import limits
from textad.errors import InputError, LimitError
from textad.reading.messages import stream_errors

GZIP_SIGNATURE = b"\x1f\x8b"
ROTATION = re.compile(r"(?<=\.log)[.-]\d[\d_-]*$")  # app.log.1, app.log-20250314


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


def extension(name: str) -> str:
    """Lower case, without the dot, and looking through a final .gz."""
    # Apple Mail exports NAME.mbox/mbox.
    name = name.lower().rstrip().removesuffix(".gz").replace(".mbox/mbox", ".mbox")
    return splitext(ROTATION.sub("", name))[-1].removeprefix(".")


def without_extension(name: str) -> str:
    return re.sub(r"(?<=[^/])(\.[^./]+)?(\.gz)?$", "", name, count=1, flags=re.I)


def blocks(stream: IO[bytes], size: int = limits.MEGABYTE) -> Iterator[bytes]:
    while block := stream.read(size):
        yield block


@dataclass(frozen=True)
class File:
    """Bytes that can be read any number of times. `size` is what they take before gunzipping."""

    name: str
    size: int
    open_stored: Callable[[], IO[bytes]]
    archived: bool = False
    renamed_from: str | None = None  # the name that it shared with an earlier file

    @property
    def gzipped(self) -> bool:
        with self.open_stored() as stream:
            return stream.read(len(GZIP_SIGNATURE)) == GZIP_SIGNATURE

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        gzipped = self.gzipped
        with self.open_stored() as stream:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if gzipped else stream

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """Seeking back in a compressed stream starts it over, so such a file is held in memory."""
        with self.open() as stream:
            yield io.BytesIO(b"".join(blocks(stream))) if self.archived or self.gzipped else stream

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)


class Allowance:
    """Adds up what one request holds in memory, and refuses it once past a limit."""

    def __init__(self) -> None:
        self.stored = 0
        self.unpacked = 0

    def admit(self, *files: File) -> None:
        """Measure files without keeping their content, so that a bomb costs no memory."""
        for file in files:
            subject = f"With {file.name}, the input" if self.stored or self.unpacked else file.name
            if file.archived:
                self.spend(file.size, subject)
            else:
                self.stored += file.size
                limits.UPLOAD_MB.check(self.stored / limits.MEGABYTE, subject)
            try:
                with stream_errors(file.name), file.open() as stream:
                    for block in blocks(stream) if file.gzipped else ():
                        self.spend(len(block), subject)
            except InputError as error:
                # Damage is reported when the file is read, where it need not stop the others.
                if isinstance(error, LimitError):
                    raise

    def spend(self, size: int, subject: str) -> None:
        self.unpacked += size
        limits.UNPACKED_MB.check(self.unpacked / limits.MEGABYTE, subject)


def numbered_name(name: str, number: int) -> str:
    stem = without_extension(name)
    return f"{stem} ({number}){name.removeprefix(stem)}"
