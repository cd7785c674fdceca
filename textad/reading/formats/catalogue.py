"""Every format that textad reads, and which of them a file has."""

import re
from collections.abc import Iterable

from textad.errors import InputError
from textad.reading.formats.code import code_language
from textad.reading.formats.delimited import DELIMITED
from textad.reading.formats.docx import DOCX
from textad.reading.formats.format import HEAD_BYTES, LOCKED_PART, OLE_SIGNATURE, Format, Glimpse
from textad.reading.formats.json_file import JSON
from textad.reading.formats.latex import LATEX
from textad.reading.formats.mail import EML, MBOX
from textad.reading.formats.markdown import MARKDOWN
from textad.reading.formats.odt import ODT
from textad.reading.formats.parquet import PARQUET
from textad.reading.formats.pdf import PDF
from textad.reading.formats.plain_text import TEXT
from textad.reading.formats.rtf import RTF
from textad.reading.formats.spreadsheet import ODS, XLS, XLSX
from textad.reading.formats.transcripts import SRT, VTT
from textad.reading.formats.web_page import HTML
from textad.reading.sources import archives
from textad.reading.sources.files import File, extension

FORMATS = (
    DELIMITED,
    XLSX,
    XLS,
    ODS,
    JSON,
    PARQUET,
    TEXT,
    MARKDOWN,
    HTML,
    DOCX,
    ODT,
    RTF,
    PDF,
    LATEX,
    EML,
    MBOX,
    VTT,
    SRT,
)

DOCUMENT_FORMATS = tuple(format for format in FORMATS if format.read_document)
BY_EXTENSION = {suffix: format for format in FORMATS for suffix in format.extensions}
# These are taken in so that they get a message of their own, unless they are really RTF or HTML.
OLD_SUFFIXES = ("doc", "msg")
DOCUMENT_SUFFIXES = (*(suffix for format in DOCUMENT_FORMATS for suffix in format.extensions), *OLD_SUFFIXES)
TABLE_SUFFIXES = tuple(suffix for suffix in BY_EXTENSION if suffix not in DOCUMENT_SUFFIXES)
DOCUMENT_EXTENSIONS = (*DOCUMENT_SUFFIXES, "gz", "zip")
CORPUS_EXTENSIONS = (*BY_EXTENSION, *OLD_SUFFIXES, "log", "gz", "zip")
UNSUPPORTED = {
    OLE_SIGNATURE + b".*" + LOCKED_PART: "protected by a password. Save a copy without one",
    OLE_SIGNATURE: (
        "in Word's old DOC format, or has a password. Save it as DOCX from Word or LibreOffice, without one"
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00": "an image. Run it through OCR to get its text",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\x00 ][0 ]|\x1f\x8b": (
        "a kind of archive that textad does not open. Unpack it first, or use ZIP"
    ),
    rb"\x80[\x02-\x05]": "a Python pickle, which is never opened as it can run code. Export CSV or Parquet",
    rb"SQLite format 3": "a database. Export the table as CSV or Parquet",
    rb"version https://git-lfs": "a Git LFS pointer, not the data. Run git lfs pull",
}


def titles(formats: Iterable[Format]) -> str:
    *others, last = (format.title for format in formats)
    return f"{', '.join(others)} or {last}"


DOCUMENT_TITLES = titles(DOCUMENT_FORMATS)
CORPUS_TITLES = f"{titles(FORMATS)}, or a WhatsApp or Slack export"


def format_of(file: File, *, as_plain_text: bool = False) -> Format:
    """The content decides, and the extension where the content leaves it open.

    Code and unknown markup are refused, unless they are wanted `as_plain_text`.
    """
    glimpse = _glimpse(file)
    named = BY_EXTENSION.get(glimpse.extension)
    found = [format for format in FORMATS if format.recognises(glimpse)]
    if binary := next((format for format in found if format.binary), None):
        return binary
    if problem := _problem(glimpse, is_web_page=HTML in found):
        raise InputError(f"{file.name} is {problem}.")
    # A .txt file is taken as it is, even if it holds markup: its offsets must count its own characters.
    if named in (MARKDOWN, HTML, JSON, EML) or (
        named is TEXT and (HTML in found or (as_plain_text and MBOX in found))
    ):
        return named
    if found:
        return found[0]
    if named is not TEXT and (language := code_language(glimpse, is_known=bool(named))):
        if as_plain_text:
            return TEXT
        raise InputError(
            f"{file.name} is {language}, which is code or markup that textad does not read. Convert it to TXT, "
            "CSV or JSONL. To take it as it is, rename it to .txt or, for a corpus, split it by line.",
            option="--split line",
        )
    # Many programs give a text export the extension of a workbook.
    if named in (XLSX, XLS, ODS):
        return DELIMITED
    if glimpse.text and (glimpse.extension == "zip" or (named and named.binary)):
        raise InputError(
            f"{file.name} is not really a {glimpse.extension.upper()} file. Save or download it again, "
            "or rename it to .txt or .csv if it is plain text."
        )
    return named if named and not named.binary else TEXT


def _glimpse(file: File) -> Glimpse:
    head, parts = file.head(HEAD_BYTES), frozenset[str]()
    if head.startswith(archives.SIGNATURES):
        with archives.open_archive(file) as archive:
            parts = archives.package_parts(archive)
    # Without its zero bytes, ASCII in UTF-16 or UTF-32 is ASCII.
    text = head.replace(b"\x00", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n").decode("latin-1")
    return Glimpse(extension(file.name), head, text, parts)


def _problem(glimpse: Glimpse, is_web_page: bool) -> str | None:
    if glimpse.parts:
        return "an office file of a kind textad can't read. Save it as DOCX or XLSX"
    if glimpse.head.startswith(archives.SIGNATURES):
        return "an archive inside an archive or folder. Unzip it first"
    if glimpse.extension == "msg" and glimpse.head.startswith(OLE_SIGNATURE):
        return "in Outlook's own format. Save it as EML or as text"
    named = BY_EXTENSION.get(glimpse.extension)
    if (is_web_page and glimpse.extension in TABLE_SUFFIXES) or (
        named in (XLS, XLSX) and glimpse.text[:1] == "<"
    ):
        return (
            "a web page, not a table. If it shows a table in Excel, save it from there as XLSX; "
            "otherwise download it again"
        )
    return next((what for start, what in UNSUPPORTED.items() if re.match(start, glimpse.head, re.S)), None)
