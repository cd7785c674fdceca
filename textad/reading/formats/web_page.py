"""HTML."""

import re

from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.format import Format
from textad.reading.markup import write_html
from textad.reading.sources.decoding import TextFile
from textad.reading.sources.files import File

HTML_START = re.compile(r"(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html[\s>])", re.I | re.S)
# Markup, styles and embedded images take far more room than the text.
MARKUP_PER_TEXT = 10


def _read_document(file: File, encoding: str | None) -> Document:
    text = TextFile(file, encoding, markup=True)
    builder = DocumentBuilder(file.name, text.notes)
    write_html(text.whole(MARKUP_PER_TEXT), builder)
    return builder.build("html", text.encoding)


HTML = Format(
    "HTML",
    ("html", "htm", "xhtml"),
    lambda glimpse: bool(HTML_START.match(glimpse.text)),
    read_document=_read_document,
)
