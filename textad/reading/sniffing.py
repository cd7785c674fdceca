"""Tell a file's format from its first bytes, since extensions are often wrong."""

import json
import re

from textad.errors import InputError
from textad.reading import archives
from textad.reading.decoding import wide_encoding
from textad.reading.extensions import DOCUMENT_FORMATS, TABLE_FORMATS, extension
from textad.reading.sources import File

HEAD_BYTES = 64 * 1024
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
UNSUPPORTED = {
    rb"\{\\rtf": "an RTF file. Save it as DOCX or plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00": "an image. Run it through OCR to get its text",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\x00 ][0 ]|\x1f\x8b": (
        "a kind of archive that textad does not open. Unpack it first, or use ZIP"
    ),
    rb"\x80[\x02-\x05]": "a Python pickle, which is never opened as it can run code. Export CSV or Parquet",
    rb"SQLite format 3": "a database. Export the table as CSV or Parquet",
}
HTML_START = re.compile(r"(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html[\s>])", re.I | re.S)
JSON_START = re.compile(r'\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|\[\s*["{\d]|"[^\n]*"\s*[,\]])')


def sniff(file: File) -> str:
    head = file.head(HEAD_BYTES)
    suffix = extension(file.name)
    if head.startswith(archives.SIGNATURES):
        return _zipped_format(file)
    if head.startswith(OLD_OFFICE_SIGNATURE):
        return _old_office_format(file, suffix)
    if head.startswith(b"PAR1") and (b"\x00" in head or b"\x15" in head):
        return "parquet"
    if head.lstrip().startswith(b"%PDF-") or (suffix == "pdf" and b"%PDF-" in head[:1024]):
        return "pdf"
    for signature, description in UNSUPPORTED.items():
        if re.match(signature, head, re.S):
            raise InputError(f"{file.name} is {description}.")
    return _text_format(file, suffix, head.decode(wide_encoding(head) or "utf-8", "replace"))


def _zipped_format(file: File) -> str:
    if file.gzipped:
        archives.Allowance().admit(file)
    with file.open_seekable() as stream:
        found = archives.office_format(archives.open_archive(stream, file.name))
    if found is None:
        raise InputError(f"{file.name} is an archive inside an archive or folder. Unzip it first.")
    if found == "other":
        raise InputError(
            f"{file.name} is an office file of a kind textad can't read. Save it as DOCX or XLSX."
        )
    return found


def _old_office_format(file: File, suffix: str) -> str:
    with file.open() as stream:
        for block in archives.blocks(stream):
            if "EncryptedPackage".encode("utf-16-le") in block:
                raise InputError(f"{file.name} is protected by a password. Save a copy without one.")
            if suffix != "xls" and "WordDocument".encode("utf-16-le") in block:
                raise InputError(f"{file.name} is in Word's old DOC format. Save it as DOCX.")
    return "xls"


def _text_format(file: File, suffix: str, head: str) -> str:
    head = head.lstrip("\ufeff \t\r\n")
    named = TABLE_FORMATS.get(suffix) or DOCUMENT_FORMATS.get(suffix, "text")
    if named in ("json", "jsonl", "markdown", "html") or not head:
        return named if named in ("json", "jsonl", "markdown", "html", "csv") else "text"
    if HTML_START.match(head) or (named in ("xls", "xlsx") and head.startswith("<")):
        if suffix in TABLE_FORMATS:
            raise InputError(
                f"{file.name} is a web page, not a table. If it shows a table in Excel, save it from there "
                "as XLSX; otherwise download it again."
            )
        return "html"
    if head.startswith("<?xml") and suffix not in ("txt", "text"):
        raise InputError(f"{file.name} is XML, which textad does not read. Convert it to CSV or JSONL.")
    if head.startswith("version https://git-lfs"):
        raise InputError(f"{file.name} is a Git LFS pointer, not the data. Run git lfs pull.")
    if JSON_START.match(head) and _starts_with_json(head):
        return "json"
    if named in ("pdf", "docx", "parquet") or suffix == "zip":
        raise InputError(
            f"{file.name} is not really a {suffix.upper()} file. Save or download it again, "
            "or rename it to .txt or .csv if it is plain text."
        )
    return "text" if named == "text" else "csv"


def _starts_with_json(head: str) -> bool:
    try:
        end = json.JSONDecoder().raw_decode(head)[1]
    except json.JSONDecodeError as error:
        cut_off = error.pos > len(head) - 16 or error.msg.startswith("Unterminated")
        return cut_off and len(head) > HEAD_BYTES // 8
    except (ValueError, RecursionError):
        return True
    return head[end:].lstrip()[:1] in ("", "{", "[")
