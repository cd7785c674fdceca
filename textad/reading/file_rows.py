"""One file of any format, as batches of rows."""

import re

from textad.reading.archives import Allowance
from textad.reading.corpus import Detected
from textad.reading.decoding import find_encoding
from textad.reading.document import Document
from textad.reading.document_reader import extract_document
from textad.reading.extensions import DOCUMENT_FORMATS
from textad.reading.formats.delimited import read_delimited
from textad.reading.formats.json_file import read_json
from textad.reading.formats.json_lines import has_json_lines, read_json_lines
from textad.reading.formats.text_lines import read_text_lines
from textad.reading.frames import Batches, batched, frame_of
from textad.reading.options import Options
from textad.reading.sniffing import sniff
from textad.reading.sources import File


def read_rows(file: File, options: Options, *, streaming: bool) -> Batches:
    """With `streaming`, the caller has not checked the file's size, so it is checked where it matters."""

    def before_loading_whole() -> None:
        if streaming:
            Allowance().admit(file)

    format = sniff(file)
    if format == "parquet":
        from textad.reading.formats.parquet import read_parquet

        if file.gzipped or file.archived:
            before_loading_whole()
        return read_parquet(file, streaming=streaming)
    if format in ("xlsx", "xls", "ods"):
        from textad.reading.formats.spreadsheet import read_spreadsheet

        before_loading_whole()
        return read_spreadsheet(file, format, options)
    if format in DOCUMENT_FORMATS.values() and (format != "text" or options.split == "file"):
        before_loading_whole()
        return _document_rows(extract_document(file, options.encoding), options.split or "paragraph")

    encoding = find_encoding(file, options.encoding)
    if format in ("json", "jsonl"):
        if has_json_lines(file, encoding, named_so=format == "jsonl"):
            return read_json_lines(file, encoding)
        before_loading_whole()
        return read_json(file, encoding, options.sheet)
    table = None
    if format == "csv" or options.split is None:
        table = read_delimited(
            file, encoding, options, surely_table=format == "csv" or options.describes_table
        )
    return table or read_text_lines(file, encoding, options.split)


def _document_rows(document: Document, split: str) -> Batches:
    pieces = (
        [document.text] if split == "file" else re.split("\n" if split == "line" else "\n\n", document.text)
    )
    frames = (frame_of({"text": batch}) for batch in batched(filter(str.strip, pieces)))
    detected = Detected(document.format, document.encoding, split=split)
    return Batches(frames, detected, list(document.notes), ("text",))
