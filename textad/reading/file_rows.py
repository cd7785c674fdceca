"""One file of any format, as batches of rows."""

from textad.reading.corpus import Batches, Detected
from textad.reading.document import PARAGRAPH_BREAK, Document
from textad.reading.document_reader import extract_document
from textad.reading.formats.catalogue import format_of
from textad.reading.options import Options
from textad.reading.remarks import ReadingNote
from textad.reading.sources.files import Allowance, File
from textad.reading.tables.frames import text_frames


def read_rows(file: File, options: Options) -> Batches:
    format = format_of(file)
    read = None if format.read_document and options.split == "file" else format.read_rows
    if options.streaming and not (read and format.streams):
        Allowance().admit(file)
    if read:
        return read(file, options)
    return _document_rows(extract_document(file, options.encoding), options.split or "paragraph")


def _document_rows(document: Document, split: str) -> Batches:
    pieces = (
        [document.text]
        if split == "file"
        else document.text.split("\n" if split == "line" else PARAGRAPH_BREAK)
    )
    notes = [note for note in document.remarks if isinstance(note, ReadingNote)]
    detected = Detected(document.format, document.encoding, split=split)
    return Batches(text_frames(filter(str.strip, pieces)), detected, notes, ("text",))
