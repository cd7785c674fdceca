"""What a file format has to say about itself."""

from collections.abc import Callable
from dataclasses import dataclass

from textad.reading.corpus import Batches
from textad.reading.document import Document
from textad.reading.options import Options
from textad.reading.sources.files import File

# Old Office files, and new ones that have a password.
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
LOCKED_PART = "EncryptedPackage".encode("utf-16-le")
HEAD_BYTES = 64 * 1024


@dataclass(frozen=True)
class Glimpse:
    """Enough of a file to tell its format, since extensions are often wrong."""

    extension: str
    head: bytes
    text: str  # the head from its first visible character. Only its ASCII characters can be relied on
    parts: frozenset[str]  # see `archives.package_parts`


@dataclass(frozen=True)
class Format:
    """A table has `read_rows`, and a document `read_document`. Both import their library when called."""

    title: str
    extensions: tuple[str, ...]
    recognises: Callable[[Glimpse], bool] = lambda glimpse: False
    read_rows: Callable[[File, Options], Batches] | None = None
    read_document: Callable[[File, str | None], Document] | None = None
    binary: bool = False  # a file that `recognises` rejects is not of this format, whatever its name
    streams: bool = False  # `read_rows` needs constant memory, or checks the file's size where it doesn't
