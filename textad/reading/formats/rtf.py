"""RTF, through striprtf. It gives bare text, so what else is needed travels through it as marks."""

import re

from textad import limits
from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.format import Format
from textad.reading.formats.web_page import MARKUP_PER_TEXT
from textad.reading.messages import damaged, library_errors
from textad.reading.sources.files import File

PICTURE = re.compile(r"(?:[0-9a-f]{64,256}+\r?\n){2,}+|[0-9a-f]{256,}+")
CHANGED = re.compile(
    r"""(?P<escape>\\[\\{}])
    |(?P<unseen>\\(?:v|deleted)(?![a-z0-9])(?:\\[\\{}]|[^{}])*?(?=\\v0|\\deleted0|\\plain|[{}]|\Z))
    |\\(?P<setting>pard|li|fi|ls|intbl|outlinelevel|line|cell|nestcell)(?![a-z])(?P<value>-?\d{0,9})[ ]?
    |(?P<byte>[\x80-\xff])
    |(?<=[ {])HYPERLINK(?=\s+["\\])""",
    re.X,
)
BREAKS = {"line": "\u2028", "cell": "\\par ", "nestcell": "\\par "}
MARK = re.compile("\ue000([a-z]+)(-?\\d+)\ue001")
TWIPS_PER_POINT = 20


def _changed(match: re.Match[str]) -> str:
    """striprtf would give hidden and deleted text, the addresses of links, and a | for each cell."""
    if setting := match["setting"]:
        return BREAKS.get(setting) or f"\ue000{setting}{match['value'].rstrip('-') or 0}\ue001"
    return f"\\'{ord(match['byte']):x}" if match["byte"] else match["escape"] or "{}"


def write_rtf(file: File, builder: DocumentBuilder) -> None:
    from striprtf.striprtf import remove_pict_groups, rtf_to_text

    content = file.head(limits.TEXT_CHARACTERS.value * MARKUP_PER_TEXT + 1)
    limits.TEXT_CHARACTERS.check(len(content) / MARKUP_PER_TEXT, file.name)
    if not content.rstrip(b"\x00\x1a \t\r\n").endswith(b"}"):
        raise damaged(builder.name, "it stops in the middle")
    with library_errors(builder.name, ValueError, LookupError, TypeError, OverflowError):
        source = PICTURE.sub("", remove_pict_groups(content.removeprefix(b"\xef\xbb\xbf").decode("latin-1")))
        text = rtf_to_text(CHANGED.sub(_changed, source), errors="replace")
    settings: dict[str, int] = {}
    for paragraph in re.split("[\r\n]", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")):
        for setting, value in MARK.findall(paragraph):
            settings = {} if setting == "pard" else settings | {setting: int(value)}
        builder.write(MARK.sub("", paragraph).replace("\u2028", "\n").replace("\xad", ""))
        is_block = settings.get("fi", 0) >= 0 and not settings.keys() & {"ls", "intbl"}
        builder.end_paragraph(
            "heading" if settings.get("outlinelevel", 9) < 9 else "body",
            settings.get("li", 0) / TWIPS_PER_POINT if is_block else None,
        )


def _read_document(file: File, encoding: str | None) -> Document:
    builder = DocumentBuilder(file.name)
    write_rtf(file, builder)
    return builder.build("rtf")


RTF = Format(
    "RTF",
    ("rtf",),
    lambda glimpse: glimpse.text.startswith("{\\rtf"),
    read_document=_read_document,
    binary=True,
)
