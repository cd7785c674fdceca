"""Plain text. As a corpus it has one text a line or one a paragraph, unless it is a table."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, pairwise

from textad import limits
from textad.reading.corpus import Batches, Detected
from textad.reading.document import Document
from textad.reading.formats.delimited import read_delimited, sample_lines
from textad.reading.formats.format import Format
from textad.reading.options import Options
from textad.reading.remarks import PlaceCounter, ReadingNote
from textad.reading.sources.decoding import find_encoding, read_lines, read_text
from textad.reading.sources.files import File
from textad.reading.tables.frames import text_frames

SENTENCE_ENDS = tuple('.!?"”)。！？')


def _read_document(file: File, given_encoding: str | None) -> Document:
    encoding = find_encoding(file, given_encoding)
    return Document(file.name, read_text(file, encoding), encoding=encoding.name, remarks=encoding.notes)


def _read_rows(file: File, options: Options) -> Batches:
    encoding = find_encoding(file, options.encoding)
    if not options.split and (
        table := read_delimited(file, encoding, options, surely_table=options.describes_table)
    ):
        return table
    lines = read_lines(file, encoding)
    sample = sample_lines(lines)
    split = options.split or _guess_split([line.strip() for line in sample])
    notes = list(encoding.notes)
    bare = (line.rstrip("\r\n\x1a") for line in chain(sample, lines))
    texts = _filled_lines(bare, notes) if split == "line" else _paragraphs(bare, file.name)
    return Batches(text_frames(texts), Detected("text", encoding.name, split=split), notes, ("text",))


def _filled_lines(lines: Iterable[str], notes: list[ReadingNote]) -> Iterator[str]:
    blank = PlaceCounter("blank")
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield line
        else:
            blank.add(number)
    notes += blank.notes()


def _paragraphs(lines: Iterable[str], name: str) -> Iterator[str]:
    longest = limits.TEXT_CHARACTERS.value
    paragraph: list[str] = []
    size = 0
    for number, line in enumerate(chain(lines, [""]), 1):
        if line.strip():
            size += len(line) + bool(paragraph)
            paragraph.append(line)
            if size > longest:
                limits.TEXT_CHARACTERS.check(size, f"The paragraph at line {number:,} of {name}")
        elif paragraph:
            yield "\n".join(paragraph)
            paragraph, size = [], 0


def _guess_split(lines: list[str]) -> str:
    """Paragraphs, if blank lines come regularly or part blocks of hard-wrapped lines."""
    blocks = [list(group) for filled, group in groupby(lines, bool) if filled]
    breaks = [pair for block in blocks for pair in pairwise(block)]
    if len(blocks) < 2 or not breaks:
        return "line"
    width = max(len(line) for line, _ in breaks)
    wraps = sum(len(line) > max(30, 0.7 * width) and not line.endswith(SENTENCE_ENDS) for line, _ in breaks)
    ended = sum(block[-1].endswith(SENTENCE_ENDS) for block in blocks)
    if wraps >= 0.6 * len(breaks) and ended >= len(blocks) / 2:
        return "paragraph"
    return "paragraph" if len(blocks) >= 5 and len(breaks) <= 6 * len(blocks) else "line"


TEXT = Format("TXT", ("txt", "text"), read_rows=_read_rows, read_document=_read_document, streams=True)
