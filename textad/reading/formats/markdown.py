"""Markdown: the text as it is rendered, without the markup."""

import re

from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.format import Format
from textad.reading.markup import write_html
from textad.reading.notes import ReadingNote
from textad.reading.sources.decoding import TextFile
from textad.reading.sources.files import File

FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?=[\w-]+ *[:=]).*?\n\1[ \t]*(\r?\n|\Z)", re.S)


class FrontMatterLeftOut(ReadingNote, kind="front_matter_left_out"):
    sentence = "The front matter was left out."


def _read_document(file: File, encoding: str | None) -> Document:
    from markdown_it import MarkdownIt

    text = TextFile(file, encoding)
    source, builder = text.whole(), DocumentBuilder(file.name, text.notes)
    if front_matter := FRONT_MATTER.match(source):
        source = source[front_matter.end() :]
        builder.notes.append(FrontMatterLeftOut())
    write_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source), builder)
    return builder.build("markdown", text.encoding)


MARKDOWN = Format("Markdown", ("md", "markdown"), read_document=_read_document)
