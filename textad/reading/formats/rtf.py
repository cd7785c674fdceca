"""RTF, with striprtf's tables of control words.

Its `rtf_to_text` keeps no state for hidden text, indents or `\\plain`, drops text boxes, miscounts `\\bin`,
and goes a character at a time.
"""

import codecs
import re
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from typing import Literal

from textad import limits
from textad.reading.document import Document, DocumentBuilder, Role
from textad.reading.formats.format import Format
from textad.reading.formats.symbol_fonts import as_shown
from textad.reading.formats.web_page import MARKUP_PER_TEXT
from textad.reading.messages import damaged
from textad.reading.sources.files import File

TOKEN = re.compile(
    rb"(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}){1,9999}+)"
    rb"|(?P<letters>(?:\\u-?\d{1,7} ?(?:\?|\\'[0-9a-fA-F]{2})){2,9999}+)"
    rb"|\\(?P<word>[a-zA-Z]{1,32}+)(?P<value>-?\d{1,10})? ?|\\(?P<symbol>.)|(?P<brace>[{}])",
    re.S,
)
# Control words, pictures, and all but one byte of an escaped letter.
MARKUP = re.compile(rb"\\(?:[a-zA-Z]++-?\d*+ ?|'.)|[0-9a-fA-F]{16,}+")
TEXT_BOXES = ("shptxt", "dptxbxtext")
# Groups with no text of their own, in which a text box or the Unicode form of a text may lie.
CONTAINERS = ("shp", "shpgrp", "shpinst", "do", "upr", "fonttbl")
PARAGRAPH_ENDS = ("par", "\n", "\r", "sect", "page", "cell", "nestcell", "row")
SETTINGS = ("li", "fi", "ls", "intbl", "outlinelevel")
CODE_PAGES = {"mac": "mac-roman", "pc": "cp437", "pca": "cp850"}
TWIPS_PER_POINT = 20
DEEPEST = 5000


@dataclass
class _Group:
    """What a brace saves and restores."""

    content: Literal["text", "container", "skipped"] = "text"
    font: int | None = None
    hidden: bool = False
    deleted: bool = False
    stand_ins: int = 1  # the characters after a Unicode one, for readers that lack it
    settings: dict[str, int] = field(default_factory=dict)
    pieces: list[str] = field(default_factory=list)  # of the paragraph so far; a text box has its own
    in_fonts: bool = False


class _Reader:
    def __init__(self, builder: DocumentBuilder) -> None:
        from striprtf import striprtf

        self.tables, self.builder, self.group = striprtf, builder, _Group()
        self.code_page, self.default_font = "cp1252", 0
        self.code_pages: dict[int | None, str] = {}
        self.font_names: dict[int | None, str] = {}
        self.to_skip, self.is_optional = 0, False

    def read(self, content: bytes) -> None:
        outer, at = list[_Group](), content.index(b"{")
        while token := TOKEN.search(content, at):
            at, kind = token.end(), token.lastgroup
            if token[0] == b"{":
                outer.append(self.group)
                self.group, self.to_skip = copy(self.group), 0
                if len(outer) > DEEPEST:
                    raise damaged(self.builder.name, "its groups never end")
            elif kind == "brace":
                if len(outer) == 1 or self.group.pieces is not outer[-1].pieces:
                    self._end_paragraph()
                self.group, self.to_skip = outer.pop(), 0
                if not outer:
                    return
            elif token["word"] == b"bin":
                at += max(0, int(token["value"] or 0))
            elif self.group.content == "skipped":
                continue
            elif kind == "text":
                self._text(token[0])
            elif kind == "letters":
                self._letters(token[0])
            elif kind == "symbol":
                self._word(token["symbol"].decode("latin-1"), None)
            else:
                self._word(token["word"].decode(), int(token["value"]) if token["value"] else None)
        if at > len(content):
            raise damaged(self.builder.name, "it stops in the middle")
        self._end_paragraph()

    def _word(self, word: str, value: int | None) -> None:
        group, is_optional = self.group, self.is_optional
        self.is_optional = word == "*"
        if word in TEXT_BOXES:
            group.content, group.pieces, group.settings = "text", [], {}
        elif word == "ud":
            group.content = "text"
        elif word in CONTAINERS:
            group.content, group.in_fonts = "container", word == "fonttbl"
        elif is_optional or word in self.tables.destinations or word == "listtext":
            group.content = "skipped"
        elif word in PARAGRAPH_ENDS:
            if group.content == "text" and not (group.hidden or group.deleted):
                self._end_paragraph()
        elif word in self.tables.specialchars:
            self._write(self.tables.specialchars[word])
        elif word == "u" and value is not None:
            self._write(_letter(value))
            self.to_skip = group.stand_ins
        elif word == "pard" or word in SETTINGS:
            group.settings = {} if word == "pard" else group.settings | {word: value or 0}
        else:
            self._character_setting(word, value)

    def _character_setting(self, word: str, value: int | None) -> None:
        group = self.group
        if word == "plain":
            group.font, group.hidden, group.deleted = None, False, False
        elif word == "f":
            group.font = value
        elif word == "v":
            group.hidden = value != 0
        elif word == "deleted":
            group.deleted = value != 0
        elif word == "uc":
            group.stand_ins = max(0, value or 0)
        elif word == "deff":
            self.default_font = value or 0
        elif word == "ansicpg" or word in CODE_PAGES:
            self.code_page = _known(CODE_PAGES.get(word, f"cp{value}")) or self.code_page
        elif word in ("fcharset", "cpg"):
            name = f"cp{value}" if word == "cpg" else self.tables.charset_map.get(value or 0, "")
            self.code_pages[group.font] = "latin-1" if (word, value) == ("fcharset", 2) else _known(name)

    def _text(self, typed: bytes) -> None:
        # Without its line ends, and with \'e9 as \xe9, it is a string as Python escapes them.
        content = codecs.decode(typed.translate(None, b"\r\n\x00").replace(b"\\'", b"\\x"), "unicode_escape")
        content, self.to_skip = content[self.to_skip :], max(0, self.to_skip - len(content))
        font = self.default_font if self.group.font is None else self.group.font
        if self.group.in_fonts:
            self.font_names[font] = self.font_names.get(font) or content.strip(" ;")
        elif content:
            text = content.encode("latin-1").decode(self.code_pages.get(font) or self.code_page, "replace")
            self._write(as_shown(text, self.font_names.get(font, "")))

    def _letters(self, typed: bytes) -> None:
        """A run of Unicode characters that each have one stand-in, as most text outside the code page is."""
        if self.group.stand_ins:
            self._write("".join(map(_letter, map(int, re.findall(rb"u(-?\d+)", typed)))))
            self.to_skip = self.group.stand_ins - 1
            return
        for number, rest in re.findall(rb"u(-?\d+) ?(\?|\\'..)", typed):
            self._write(_letter(int(number)))
            self._text(rest)

    def _write(self, text: str) -> None:
        if self.group.content == "text" and not (self.group.hidden or self.group.deleted):
            self.group.pieces.append(text)

    def _end_paragraph(self) -> None:
        settings, pieces = self.group.settings, self.group.pieces
        text = "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        pieces.clear()
        role: Role = "heading" if settings.get("outlinelevel", 9) < 9 else "body"
        is_block = settings.get("fi", 0) >= 0 and not settings.keys() & {"ls", "intbl"}
        self.builder.write(text.replace("\xad", "").replace("\u2028", "\n"))
        self.builder.end_paragraph(role, settings.get("li", 0) / TWIPS_PER_POINT if is_block else None)


def _letter(number: int) -> str:
    return chr(number if 0 <= number < 0x110000 else number % 0x10000)


def _known(code_page: str) -> str:
    with suppress(LookupError):
        return codecs.lookup(code_page).name
    return ""


def _check_length(content: bytes, name: str) -> None:
    """Roughly, with hidden text too. Following the groups up to the limit can take a minute."""
    length = -sum(map(int, re.findall(rb"\\bin(\d{1,10})", content)))
    for start in range(0, len(content), limits.MEGABYTE):
        block = content[start : start + limits.MEGABYTE]
        length += len(MARKUP.sub(b"", block).translate(None, b"{}\r\n"))
        limits.TEXT_CHARACTERS.check(length, name)


def write_rtf(file: File, builder: DocumentBuilder) -> None:
    content = file.head(limits.TEXT_CHARACTERS.value * MARKUP_PER_TEXT + 1)
    limits.TEXT_CHARACTERS.check(len(content) / MARKUP_PER_TEXT, file.name)
    if not content.rstrip(b"\x00\x1a \t\r\n").endswith(b"}"):
        raise damaged(builder.name, "it stops in the middle")
    _check_length(content, file.name)
    _Reader(builder).read(content)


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
