"""Plain text as a corpus: one text a line, or one a paragraph."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, pairwise

from textad import limits
from textad.reading.corpus import Detected
from textad.reading.decoding import Encoding, read_lines
from textad.reading.formats.delimited import sample_lines
from textad.reading.frames import Batches, batched, frame_of
from textad.reading.messages import Tally
from textad.reading.sources import File

SENTENCE_ENDS = tuple('.!?"”)。！？')


def read_text_lines(file: File, encoding: Encoding, split: str | None) -> Batches:
    lines = read_lines(file, encoding)
    sample = sample_lines(lines)
    split = split or _guess_split([line.strip() for line in sample])
    notes = list(encoding.notes)
    bare = (line.rstrip("\r\n\x1a") for line in chain(sample, lines))
    texts = _filled_lines(bare, notes) if split == "line" else _paragraphs(bare, file.name)
    frames = (frame_of({"text": batch}) for batch in batched(texts))
    return Batches(frames, Detected("text", encoding.name, split=split), notes, ("text",))


def _filled_lines(lines: Iterable[str], notes: list[str]) -> Iterator[str]:
    blank = Tally("Left out as blank")
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield line
        else:
            blank.add(number)
    notes += blank.notes()


def _paragraphs(lines: Iterable[str], name: str) -> Iterator[str]:
    longest = limits.TEXT_CHARACTERS.value
    for filled, group in groupby(enumerate(lines, 1), lambda item: bool(item[1].strip())):
        if filled:
            paragraph, size = [], -1
            for number, line in group:
                paragraph.append(line)
                size += len(line) + 1
                if size > longest:
                    limits.TEXT_CHARACTERS.check(size, f"The paragraph at line {number:,} of {name}")
            yield "\n".join(paragraph)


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
