"""Markdown: the text as it is rendered, without the markup."""

import re

from markdown_it import MarkdownIt

from textad.reading.decoding import find_encoding, read_text
from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.web_page import write_html
from textad.reading.sources import File

FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?=[\w-]+ *[:=]).*?\n\1[ \t]*(\r?\n|\Z)", re.S)


def read_markdown(file: File, given_encoding: str | None) -> Document:
    encoding = find_encoding(file, given_encoding)
    source = read_text(file, encoding)
    builder = DocumentBuilder(file.name)
    builder.notes += encoding.notes
    if front_matter := FRONT_MATTER.match(source):
        source = source[front_matter.end() :]
        builder.notes.append("The front matter was left out.")
    write_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source), builder)
    return builder.build("markdown", encoding.name)
