"""Ids and postcodes that an XLSX stores as 7 and shows as 00007. calamine doesn't report a cell's format."""

import posixpath
import re
from typing import Any
from zipfile import ZipFile

from textad.reading.formats.stray_cells import column_number
from textad.reading.formats.xml_parts import attribute, local, xml_elements, xml_tree

PADDED_FORMAT = re.compile(r"0{2,30}(?:[- ]0{1,30}){0,5}")
PLACE = re.compile(r"([A-Za-z]+)(\d{1,9})")


def restore_leading_zeros(archive: ZipFile, sheet: str, rows: list[list[Any]], top: int, left: int) -> None:
    """Rewrites such numbers as text. `top` and `left` are the sheet's place of `rows[0][0]`, from 0."""
    formats, styles = {}, []
    for element in xml_elements(archive, "xl/styles.xml"):
        if local(element.tag) == "numFmt" and local(element.getparent().tag) == "numFmts":
            formats[element.get("numFmtId")] = re.sub(r'[\\"]|;@$', "", element.get("formatCode", ""))
        elif local(element.tag) == "xf" and local(element.getparent().tag) == "cellXfs":
            styles.append(formats.get(element.get("numFmtId"), ""))
    padded = {str(number): code for number, code in enumerate(styles) if PADDED_FORMAT.fullmatch(code)}
    for cell in xml_elements(archive, sheet_part(archive, sheet)) if padded else ():
        if (code := padded.get(cell.get("s", "0"))) and (place := PLACE.fullmatch(cell.get("r", ""))):
            down, across = int(place[2]) - 1 - top, column_number(place[1].encode()) - 1 - left
            row = rows[down] if 0 <= down < len(rows) else []
            if 0 <= across < len(row) and type(row[across]) is int and row[across] >= 0:
                row[across] = _as_shown(row[across], code)


def sheet_part(archive: ZipFile, sheet: str) -> str:
    sheets = xml_tree(archive, "xl/workbook.xml").iter("{*}sheet")
    link = next((attribute(found, "id") for found in sheets if found.get("name") == sheet), None)
    links = xml_tree(archive, "xl/_rels/workbook.xml.rels")
    target = next((found.get("Target", "") for found in links if found.get("Id") == link), "")
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _as_shown(number: int, code: str) -> str:
    digits = list(str(number).zfill(code.count("0")))
    shown = [digits.pop() if sign == "0" else sign for sign in reversed(code)]
    return "".join([*digits, *reversed(shown)])
