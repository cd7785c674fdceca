"""Ids and postcodes that an XLSX stores as 7 and shows as 00007. calamine doesn't report a cell's format."""

import posixpath
import re
import zipfile
from collections.abc import Callable
from typing import Any
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from textad.reading.formats.xml_parts import column_number, local_name, parse_part

PADDED_FORMAT = re.compile(r"0{2,30}(?:[- ]0{1,30}){0,5}")
PLACE = re.compile(r"([A-Za-z]+)(\d+)")
Visit = Callable[[str, dict[str, str]], None]


class _Elements(ContentHandler):
    """Hands on each element's name and attributes, without namespace prefixes."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self._visit(local_name(name), {local_name(key): value for key, value in attrs.items()})


def _walk(archive: zipfile.ZipFile, part: str, visit: Visit) -> None:
    if part in archive.namelist():
        parse_part(archive, part, _Elements(visit))


def _padded_styles(archive: zipfile.ZipFile) -> dict[str, str]:
    """A cell style's number to its format, such as 00000-0000."""
    formats: dict[str | None, str] = {}
    styles: dict[str, str] = {}
    number = None  # counts within cellXfs; the xf elements before it are named styles

    def visit(name: str, attributes: dict[str, str]) -> None:
        nonlocal number
        if name == "numFmt" and number is None:
            code = re.sub(r'[\\"]|;@$', "", attributes.get("formatCode", ""))
            if PADDED_FORMAT.fullmatch(code):
                formats[attributes.get("numFmtId")] = code
        elif name == "cellXfs":
            number = 0
        elif name == "xf" and number is not None:
            if code := formats.get(attributes.get("numFmtId"), ""):
                styles[str(number)] = code
            number += 1

    _walk(archive, "xl/styles.xml", visit)
    return styles


def _sheet_part(archive: zipfile.ZipFile, sheet: str) -> str:
    link, target = None, ""

    def visit(name: str, attributes: dict[str, str]) -> None:
        nonlocal link, target
        if name == "sheet" and attributes.get("name") == sheet:
            link = attributes.get("id")
        elif name == "Relationship" and attributes.get("Id") == link:
            target = attributes.get("Target", "")

    _walk(archive, "xl/workbook.xml", visit)
    _walk(archive, "xl/_rels/workbook.xml.rels", visit)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _as_shown(number: int, code: str) -> str:
    digits = list(str(number).zfill(code.count("0")))
    shown = [digits.pop() if sign == "0" else sign for sign in reversed(code)]
    return "".join([*digits, *reversed(shown)])


def restore_leading_zeros(
    archive: zipfile.ZipFile, sheet: str, rows: list[list[Any]], start: tuple[int, int]
) -> None:
    """Rewrites such numbers in `rows` as text. `start` is the sheet's place of `rows[0][0]`, from 0."""
    styles = _padded_styles(archive)
    row = column = 0  # from 1; a row or cell may leave its place unsaid

    def visit(name: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        if name == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif name == "c":
            place = PLACE.fullmatch(attributes.get("r", ""))
            row, column = (int(place[2]), column_number(place[1].encode())) if place else (row, column + 1)
            down, across = row - 1 - start[0], column - 1 - start[1]
            code = styles.get(attributes.get("s", "0"))
            if code and 0 <= down < len(rows) and 0 <= across < len(rows[down]):
                value = rows[down][across]
                if type(value) is int and value >= 0:
                    rows[down][across] = _as_shown(value, code)

    if styles:
        _walk(archive, _sheet_part(archive, sheet), visit)
