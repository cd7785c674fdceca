"""The XML parts of office files, through lxml. Entities are never expanded."""

from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from textad import limits
from textad.reading.messages import damaged, library_errors
from textad.reading.sources.archives import open_entry

SAFELY: dict[str, Any] = {
    "resolve_entities": False,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}
TREE_BYTES_PER_BYTE = 20


def xml_tree(archive: ZipFile, part: str) -> Any:
    """The root element, which is empty for a part that the archive lacks."""
    from lxml import etree

    if part not in archive.namelist():
        return etree.Element("missing")
    entry, name = archive.getinfo(part), str(archive.filename)
    limits.UNPACKED_MB.check(entry.file_size * TREE_BYTES_PER_BYTE / limits.MEGABYTE, f"{name}, once parsed,")
    with open_entry(archive, entry) as stream, library_errors(name, etree.LxmlError, OSError):
        tree = etree.parse(stream, etree.XMLParser(**SAFELY))
    if tree.docinfo.doctype:
        raise damaged(name, "its XML declares entities")
    return tree.getroot()


def xml_elements(archive: ZipFile, part: str) -> Iterator[Any]:
    """Each element as it ends, in constant memory: only its ancestors and the one before it are still there."""
    from lxml import etree

    name = str(archive.filename)
    if part in archive.namelist():
        with (
            open_entry(archive, archive.getinfo(part)) as stream,
            library_errors(name, etree.LxmlError, OSError),
        ):
            for _, element in etree.iterparse(stream, **SAFELY):
                yield element
                element.clear(keep_tail=True)
                if element.getprevious() is not None:
                    del element.getparent()[0]


def local(name: str) -> str:
    """A tag or an attribute's name without its namespace."""
    return name.rpartition("}")[2]


def attribute(element: Any, name: str, default: str = "") -> str:
    """By its local name. `element` may be None."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if local(key) == name), default)
