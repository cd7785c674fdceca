"""Plain text. As a corpus it has one text a line or one a paragraph, unless it is a table, chat or log."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, pairwise

from textad import limits
from textad.reading.corpus import Batches, Detected
from textad.reading.document import Document
from textad.reading.formats.delimited import find_dialect, read_table, sample_lines
from textad.reading.formats.format import Format
from textad.reading.formats.logs import find_entry_start, has_long_entries, read_log
from textad.reading.formats.whatsapp import is_chat, read_chat
from textad.reading.notes import Oddities
from textad.reading.options import Options
from textad.reading.sources.decoding import TextFile
from textad.reading.sources.files import File
from textad.reading.tables.cell_kinds import TEXT_NAMES
from textad.reading.tables.frames import text_frames

SENTENCE_ENDS = tuple('.!?"”)。！？')


def _read_document(file: File, encoding: str | None) -> Document:
    text = TextFile(file, encoding)
    return Document(file.name, text.whole(), encoding=text.encoding, notes=text.notes)


def _read_rows(file: File, options: Options) -> Batches:
    text, odd = TextFile(file, options.encoding), Oddities()
    if options.split == "file":
        detected = Detected("text", text.encoding, split="file")
        return Batches(text_frames(filter(str.strip, [text.whole()])), detected, text.notes, ("text",))
    sample = sample_lines(text)
    if not (options.split or options.separator or options.header) and is_chat(file.name, sample):
        return read_chat(text)
    if not options.split:
        start = None if options.describes_table else find_entry_start(file.name, sample)
        dialect = find_dialect(sample, options, surely_table=options.describes_table)
        is_table = dialect.separator or options.describes_table or _is_named_column("".join(sample))
        if start and (not is_table or has_long_entries(start, sample)):
            return read_log(text, start)
        if is_table:
            return read_table(text, dialect, options.header)
    split = options.split or _guess_split([line.strip() for line in sample])
    lines = (line.rstrip("\r\n\x1a") for line in text.lines())
    texts = _filled_lines(lines, odd) if split == "line" else _paragraphs(lines, file.name)
    detected = Detected("text", text.encoding, split=split)
    return Batches(text_frames(texts), detected, chain(text.notes, odd), ("text",))


def _is_named_column(start: str) -> bool:
    """Whether this is a spreadsheet's only column, saved as text with its header."""
    lines = start.rstrip().splitlines()
    return len(lines) > 1 and lines[0].lower() in TEXT_NAMES and all(lines) and " " in lines[1]


def _filled_lines(lines: Iterable[str], odd: Oddities) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield line
        else:
            odd.add("blank", number)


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
