"""LaTeX source, through pylatexenc: the prose, without the preamble, comments, floats and displayed formulas."""

import re
from dataclasses import dataclass

from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.format import Format
from textad.reading.messages import library_errors, listed
from textad.reading.notes import ReadingNote
from textad.reading.sources.decoding import TextFile
from textad.reading.sources.files import File

LATEX_START = re.compile(r"(?:\s*+(?:%|\\(?!document)).*+)*+\s*\\document(?:class|style)\s*[\[{]")


@dataclass(frozen=True)
class InputsNotRead(ReadingNote, kind="latex_inputs_not_read"):
    names: tuple[str, ...]

    @property
    def sentence(self) -> str:
        return f"The files that it includes were left out: {listed(self.names)}. The PDF has the whole text."


def _read_document(file: File, encoding: str | None) -> Document:
    from pylatexenc.latexwalker import LatexWalkerError

    from textad.reading.formats.latex_prose import LatexProse

    text, prose = TextFile(file, encoding), LatexProse()
    with library_errors(file.name, LatexWalkerError, RecursionError, IndexError, AttributeError, TypeError):
        paragraphs = prose.paragraphs(text.whole())
    builder = DocumentBuilder(
        file.name, [*text.notes, *([InputsNotRead(tuple(prose.inputs))] if prose.inputs else [])]
    )
    for role, paragraph in paragraphs:
        builder.write(paragraph)
        builder.end_paragraph(role)
    return builder.build("latex", text.encoding)


LATEX = Format(
    "LaTeX",
    ("tex", "latex", "ltx"),
    lambda glimpse: bool(LATEX_START.match(glimpse.text)),
    read_document=_read_document,
)
