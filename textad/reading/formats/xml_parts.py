"""The XML parts of office files, streamed."""

import zipfile
from xml.sax.handler import ContentHandler

from defusedxml.expatreader import create_parser

from textad.reading import archives


def parse_part(archive: zipfile.ZipFile, part: str, handler: ContentHandler) -> None:
    parser = create_parser(forbid_dtd=True)
    parser.setContentHandler(handler)
    with archives.open_entry(archive, archive.getinfo(part)) as stream:
        for block in archives.blocks(stream):
            parser.feed(block)
    parser.close()


def local_name(name: str) -> str:
    return name.rpartition(":")[2]


def column_number(letters: bytes) -> int:
    """A sheet's column, from 1: A is 1 and AA is 27."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()[:8])))
