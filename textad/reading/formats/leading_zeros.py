"""Ids and postcodes that an XLSX stores as 7 and shows as 00007. calamine doesn't report a cell's format."""

import posixpath
import re
import zipfile
from itertools import dropwhile
from typing import Any

from textad.reading.formats.xml_parts import column_number, xml_elements

PADDED_FORMAT = re.compile(r"0{2,30}(?:[- ]0{1,30}){0,5}")
PLACE = re.compile(r"(?P<column>[A-Za-z]*)(?P<row>\d{1,9})")


def restore_leading_zeros(
    archive: zipfile.ZipFile, sheet: str, rows: list[list[Any]], start: tuple[int, int]
) -> None:
    """Rewrites such numbers in `rows` as text. `start` is the sheet's place of `rows[0][0]`, from 0."""
    styles = _padded_styles(archive)
    top, left = start
    row = column = 0  # from 1; a row or cell may leave its place unsaid
    for name, attributes in xml_elements(archive, _sheet_part(archive, sheet)) if styles else ():
        place = PLACE.fullmatch(attributes.get("r", ""))
        if name == "row":
            row, column = int(place["row"]) if place else row + 1, 0
        elif name == "c":
            row, column = (
                (int(place["row"]), column_number(place["column"].encode())) if place else (row, column + 1)
            )
            down, across = row - 1 - top, column - 1 - left
            code = styles.get(attributes.get("s", "0"))
            if code and 0 <= down < len(rows) and 0 <= across < len(rows[down]):
                value = rows[down][across]
                if type(value) is int and value >= 0:
                    rows[down][across] = _as_shown(value, code)


def _padded_styles(archive: zipfile.ZipFile) -> dict[str, str]:
    """A cell style's number to its format, such as 00000-0000."""
    formats: dict[str | None, str] = {}
    for name, attributes in xml_elements(archive, "xl/styles.xml"):
        if name == "cellXfs":
            break
        code = re.sub(r'[\\"]|;@$', "", attributes.get("formatCode", ""))
        if PADDED_FORMAT.fullmatch(code):
            formats[attributes.get("numFmtId")] = code
    if not formats:
        return {}
    # The xf elements before cellXfs are named styles.
    elements = dropwhile(lambda element: element[0] != "cellXfs", xml_elements(archive, "xl/styles.xml"))
    used = (attributes.get("numFmtId") for name, attributes in elements if name == "xf")
    return {str(number): formats[format] for number, format in enumerate(used) if format in formats}


def _sheet_part(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = (found for name, found in xml_elements(archive, "xl/workbook.xml") if name == "sheet")
    link = next((found.get("id") for found in sheets if found.get("name") == sheet), None)
    links = (found for _, found in xml_elements(archive, "xl/_rels/workbook.xml.rels"))
    target = next((found.get("Target", "") for found in links if found.get("Id") == link), "")
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _as_shown(number: int, code: str) -> str:
    digits = list(str(number).zfill(code.count("0")))
    shown = [digits.pop() if sign == "0" else sign for sign in reversed(code)]
    return "".join([*digits, *reversed(shown)])
