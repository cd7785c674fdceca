"""The XML parts of office files, streamed."""

import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from textad.reading.messages import library_errors
from textad.reading.sources.archives import open_entry
from textad.reading.sources.files import blocks

BLOCK_BYTES = 16 * 1024
# What was met, an element's name or the text, and the attributes. Names have no namespace prefix.
XmlEvent = tuple[Literal["start", "text", "end"], str, dict[str, str]]


class _Recorder(ContentHandler):
    def __init__(self) -> None:
        self.events: list[XmlEvent] = []

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        pairs = attrs.items()
        self.events.append(
            ("start", _local(name), {_local(key): value for key, value in pairs} if pairs else {})
        )

    def characters(self, content: str) -> None:
        self.events.append(("text", content, {}))

    def endElement(self, name: str) -> None:
        self.events.append(("end", _local(name), {}))


@lru_cache(maxsize=1024)
def _local(name: str) -> str:
    return name[name.find(":") + 1 :]


def xml_events(archive: zipfile.ZipFile, part: str) -> Iterator[XmlEvent]:
    """Nothing, for a part that the archive lacks."""
    from defusedxml.expatreader import create_parser

    if part not in archive.namelist():
        return
    parser, recorder = create_parser(forbid_dtd=True), _Recorder()
    parser.setContentHandler(recorder)
    with open_entry(archive, archive.getinfo(part)) as stream:
        for block in blocks(stream, BLOCK_BYTES):
            with library_errors(str(archive.filename)):
                parser.feed(block)
            yield from recorder.events
            recorder.events.clear()
    with library_errors(str(archive.filename)):
        parser.close()
    yield from recorder.events


def xml_elements(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[str, dict[str, str]]]:
    return ((name, attributes) for event, name, attributes in xml_events(archive, part) if event == "start")


def column_number(letters: bytes) -> int:
    """A sheet's column, from 1: A is 1 and AA is 27."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:8])))
