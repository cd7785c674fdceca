"""Transcripts and subtitles, WebVTT and SRT, through webvtt-py."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile, groupby
from typing import Any, NamedTuple

from textad.reading.corpus import Batches, Detected
from textad.reading.document import Document, DocumentBuilder
from textad.reading.formats.format import Format
from textad.reading.messages import library_errors
from textad.reading.notes import Oddities
from textad.reading.options import Options
from textad.reading.sources.decoding import TextFile
from textad.reading.sources.files import File
from textad.reading.tables.frames import record_frames

SRT_START = re.compile(r"\d+\s*[\r\n]\s*\d+:\d\d:\d\d[,.]\d+ *-->")
TIMING = re.compile(r"\s*[\d:.,]+\s*-->")
VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
# Zoom, Whisper and others type the name before the words.
TYPED_NAME = re.compile(
    r"(?:>> |- )?(?:\[([^][]{1,40})\]:?"
    r"|((?=[^\W\d])(?:[^:.!?]|\.(?=\w)|(?<=\b\w)\.|(?<=\b[A-Z][a-z])\.|(?<=Mrs|rof)\.){1,60}):) "
)
TAG = re.compile(r"<rt>[^<>]*|</?(?:[a-z]|\d)[^<>]*>|\{\\[^{}]*\}", re.I)
WORD_TIME = re.compile(r"<\d[\d:.]+>")
PAUSE = 2  # seconds, after which a sentence starts a new paragraph


class Cue(NamedTuple):
    time: str
    speaker: str
    text: str
    after_pause: bool


def _captions(text: TextFile, format: str, odd: Oddities) -> list[Any]:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    lines = [line.rstrip("\r\n") for line in text.lines()]
    filled = list(dropwhile(lambda line: not line.strip(), lines))
    if not filled:
        return []
    with library_errors(text.file.name, MalformedFileError, MalformedCaptionError):
        captions = webvtt.from_buffer([filled[0].strip(), *filled[1:]], format=format).captions
    # The library passes over a cue that it can't read.
    read = Counter(caption.start_in_seconds for caption in captions)
    for number, line in enumerate(lines, 1):
        if timing := TIMING.match(line):
            parts = re.findall(r"\d{1,9}", re.split("[.,]", timing[0])[0])[-3:]
            second = sum(int(part) * 60**place for place, part in enumerate(reversed(parts)))
            read[second] -= 1
            if read[second] < 0:
                odd.add("bad_cue", number)
    return captions


def _spoken(captions: list[Any]) -> Iterator[Cue]:
    # YouTube's automatic captions time each word, and show each line again above the next.
    rolls = any(WORD_TIME.search(caption.raw_text) for caption in captions)
    shown, end = list[str](), 0
    for caption in captions:
        before, *voices = VOICE.split(caption.raw_text)
        for speaker, marked in [("", before), *zip(voices[::2], voices[1::2], strict=True)]:
            lines = [
                " ".join(line.split())
                for line in html.unescape(TAG.sub("", marked)).split("\n")
                if line.strip()
            ]
            new = lines[1:] if rolls and lines[:1] == shown[-1:] else lines
            shown = lines or shown
            if new:
                yield Cue(
                    caption.start,
                    html.unescape(speaker).strip(),
                    " ".join(new),
                    caption.start_in_seconds - end >= PAUSE,
                )
        end = caption.end_in_seconds


def _cues(text: TextFile, format: str, odd: Oddities) -> list[Cue]:
    cues = list(_spoken(_captions(text, format, odd)))
    names = [TYPED_NAME.match(cue.text) for cue in cues]
    counts = Counter(name[1] or name[2] for name in names if name)
    # "Note: ..." or "[Music] ..." now and then is no speaker.
    is_usual = 2 * counts.total() > len(cues) or (
        len(counts) > 1 and counts.total() >= max(2 * len(counts), len(cues) / 10) and bool(names[0])
    )
    if not is_usual or any(cue.speaker for cue in cues):
        return cues
    speaker = ""
    for at, name in enumerate(names):
        speaker = name[1] or name[2] if name else speaker
        cues[at] = cues[at]._replace(speaker=speaker, text=cues[at].text[name.end() if name else 0 :])
    return cues


def _read_rows(format: str, file: File, options: Options) -> Batches:
    text, odd = TextFile(file, options.encoding), Oddities()
    rows = ({"time": cue.time, "speaker": cue.speaker, "text": cue.text} for cue in _cues(text, format, odd))
    return Batches(
        record_frames(rows, file.name), Detected(format, text.encoding), [*text.notes, *odd], ("text",)
    )


def _read_document(format: str, file: File, encoding: str | None) -> Document:
    text, odd = TextFile(file, encoding), Oddities()
    text.whole()  # refuses a long file before it is parsed
    cues = _cues(text, format, odd)
    builder = DocumentBuilder(file.name, [*text.notes, *odd])
    for _, turn in groupby(cues, lambda cue: cue.speaker):
        last = ""
        for cue in turn:
            if cue.after_pause and last.endswith(tuple(".!?。！？")):
                builder.end_paragraph()
            builder.write(f" {(last := cue.text)}")
        builder.end_paragraph()
    return builder.build(format, text.encoding)


VTT = Format(
    "WebVTT",
    ("vtt",),
    lambda glimpse: glimpse.text.startswith("WEBVTT"),
    partial(_read_rows, "vtt"),
    partial(_read_document, "vtt"),
)
SRT = Format(
    "SRT",
    ("srt",),
    lambda glimpse: bool(SRT_START.match(glimpse.text)),
    partial(_read_rows, "srt"),
    partial(_read_document, "srt"),
)
