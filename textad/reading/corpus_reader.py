"""Read a corpus from any source, whole or in chunks."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Any

from textad import limits
from textad.errors import InputError
from textad.reading.corpus import Batches, Corpus, Detected
from textad.reading.document import PARAGRAPH_BREAK
from textad.reading.document_reader import extract_document
from textad.reading.formats.catalogue import TABLE_SUFFIXES, format_of
from textad.reading.formats.format import HEAD_BYTES
from textad.reading.formats.mail import EML, is_archive, read_message
from textad.reading.formats.plain_text import TEXT
from textad.reading.formats.slack import NoticesLeftOut, SlackExport, day_files
from textad.reading.formats.whatsapp import CHAT_NAME
from textad.reading.messages import stream_errors
from textad.reading.notes import MoreNotes, NotRead, ReadingNote
from textad.reading.options import Options
from textad.reading.selection import chosen_files, corpus_files, nothing_to_read, passed_over
from textad.reading.sources.decoding import GuessedEncoding
from textad.reading.sources.files import Allowance, File, extension
from textad.reading.sources.listing import Listing, Source, listing
from textad.reading.tables.frames import (
    BATCH_ROWS,
    batched,
    object_column,
    record_frames,
    stack,
    text_frames,
    with_origin,
)
from textad.reading.tables.text_columns import (
    NoTextColumnError,
    guess_text_column,
    has_empty_column,
    row_texts,
    select_columns,
)

if TYPE_CHECKING:
    import pandas as pd

MOST_NOTES = 200
DOCUMENTS_PER_BATCH = 200
BATCHES_AHEAD = 50  # searched for a text column that is empty at first


def read_corpus(
    source: Source,
    *,
    text_column: str | Sequence[str] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    split: str | None = None,
) -> Corpus:
    """Read a file, a folder, a ZIP archive or several of them. Each option left at None is detected.

    `header` is the line or row that names the columns, counted from 1; 0 means there is none.
    `split` cuts plain text and documents by "line", "paragraph" or "file".
    Several files are put one under another, with a `file` column.
    """
    options = Options(text_column, encoding, separator, header, sheet, split)
    with listing(source) as found:
        reader, pieces, rows = _CorpusReader(found, options), [], 0
        for piece in reader.pieces():
            limits.ROWS.check(rows := rows + len(piece.texts), reader.name)
            pieces.append(piece)
        return _join(pieces, reader.notes)


def iter_corpus(source: Source, *, rows: int = BATCH_ROWS, **options: Any) -> Iterator[Corpus]:
    """The rows of `read_corpus` with these options, at most `rows` at a time. The last chunk carries the notes.

    CSV, JSONL, text and Parquet are streamed, whatever their size. A later chunk may have more columns.
    """
    if rows < 1:
        raise InputError(f"A chunk can't have {rows} rows. Choose 1 or more.")
    with listing(source) as found:
        reader = _CorpusReader(found, Options(**options, streaming=True))
        held: list[Corpus] = []
        for piece in reader.pieces():
            held.append(piece)
            size = sum(len(one.texts) for one in held)
            if size > rows:
                joined, last = _join(held, []), (size - 1) // rows * rows
                yield from (_slice(joined, start, start + rows) for start in range(0, last, rows))
                held = [_slice(joined, last, size)]
        yield _join(held, reader.notes)


def _slice(corpus: Corpus, start: int, stop: int) -> Corpus:
    table = corpus.table.iloc[start:stop].reset_index(drop=True)
    return replace(corpus, table=table, texts=corpus.texts[start:stop])


def _join(pieces: list[Corpus], notes: list[ReadingNote]) -> Corpus:
    table = stack([piece.table for piece in pieces])
    columns = tuple(dict.fromkeys(column for piece in pieces for column in piece.text_columns))
    texts = [text for piece in pieces for text in piece.texts]
    if len(notes) > MOST_NOTES:
        notes = [*notes[:MOST_NOTES], MoreNotes(len(notes) - MOST_NOTES)]
    return replace(pieces[0], table=table, text_columns=columns, texts=texts, notes=tuple(notes))


class _CorpusReader:
    def __init__(self, found: Listing, options: Options) -> None:
        self.name, self.options = found.name, options
        self.files, self.others = chosen_files(found, corpus_files)
        self.notes: list[ReadingNote] = [*passed_over(self.others), *map(NotRead, found.problems.values())]
        self.errors = [InputError(problem) for problem in found.problems.values()]
        self.guessed: tuple[str, ...] = ()
        self.held = Allowance()
        self.slack = SlackExport(found.files) if any(day_files([file.name for file in found.files])) else None
        self.notes += [NoticesLeftOut()] if self.slack else []
        if not options.streaming:
            Allowance().admit(*self.files)

    def pieces(self) -> Iterator[Corpus]:
        """At least one piece, or an error."""
        if len(self.files) == 1 and not self.slack:
            yield from self._file_pieces(self.files[0], self.notes)
            return
        empty = True
        for whole, files in groupby(self.files, self._is_read_whole):
            for piece in self._documents(files) if whole else chain.from_iterable(map(self._shard, files)):
                empty = False
                yield piece
        if empty and self.errors:
            first = self.errors[0]
            first.args = (f"None of the files in {self.name} could be read. {first}",)
            raise first
        if empty:
            raise nothing_to_read(self.name, self.others)

    def _is_read_whole(self, file: File) -> bool:
        """Whether the file is a document or a few messages, and not a table of its own."""
        if self.slack or extension(file.name) in EML.extensions:
            return True
        if extension(file.name) in TABLE_SUFFIXES or self.options.split in ("line", "paragraph"):
            return False
        lined = extension(file.name) == "log" or CHAT_NAME.search(file.name) or self.options.describes_table
        return self.options.split == "file" or not (lined or _is_mail_archive(file))

    def _report(self, error: InputError) -> None:
        self.errors = self.errors or [error]
        self.notes.append(NotRead(str(error)))

    def _documents(self, files: Iterator[File]) -> Iterator[Corpus]:
        detected = Detected("slack") if self.slack else Detected("documents", split="file")
        for batch in batched(self._whole_rows(files), DOCUMENTS_PER_BATCH):
            corpus = Corpus(self.name, next(record_frames(batch, self.name)), (), [], detected)
            yield corpus.with_text_columns(self.options.text_columns or "text")

    def _whole_rows(self, files: Iterator[File]) -> Iterator[dict[str, Any]]:
        for file in files:
            try:
                if self.options.streaming:
                    Allowance().admit(file)
                with stream_errors(file.name):
                    rows = list(self.slack.rows(file)) if self.slack else [self._row(file)]
            except InputError as error:
                self._report(error)
                continue
            self._hold([row["text"] for row in rows])
            yield from ({"file": file.name, **row} for row in rows)

    def _row(self, file: File) -> dict[str, str]:
        if extension(file.name) in EML.extensions:
            return read_message(file)
        document = extract_document(file, self.options.encoding)
        guesses = (note for note in document.notes if isinstance(note, GuessedEncoding))
        self.notes += [replace(note, file=file.name) for note in guesses]
        return {"text": document.text}

    def _hold(self, texts: list[str]) -> None:
        """Each DOCX or workbook may be within the limit while thousands together are not."""
        if not self.options.streaming:
            self.held.spend(sum(map(len, texts)), f"The text of {self.name}")

    def _shard(self, file: File) -> Iterator[Corpus]:
        notes: list[ReadingNote] = []
        pieces = self._file_pieces(file, notes)
        try:
            # Rows that were handed on can't be taken back, so when streaming, later damage is an error.
            ready = [next(pieces)] if self.options.streaming else list(pieces)
        except InputError as error:
            self._report(error)
            return
        for piece in chain(ready, pieces):
            self._hold(piece.texts)
            yield replace(piece, table=with_origin(piece.table, file.name))
        self.notes += [replace(note, file=file.name) for note in notes]

    def _file_pieces(self, file: File, notes: list[ReadingNote]) -> Iterator[Corpus]:
        count = 0
        with stream_errors(file.name):
            batches = _rows(file, self.options)
            columns: tuple[str, ...] = ()
            frames, ahead = batches.frames, deque["pd.DataFrame"]()
            while (table := ahead.popleft() if ahead else next(frames, None)) is not None:
                if not columns:
                    is_given = self.options.text_columns or batches.text_columns
                    if not is_given and (not self.options.streaming or has_empty_column(table, file.name)):
                        ahead += islice(frames, BATCHES_AHEAD)
                    table, columns = self._text_columns(table, ahead, batches.text_columns, file.name)
                elif self.options.text_columns and not set(columns) <= set(table.columns):
                    table = _with_nested_columns(table, columns, file.name)
                texts = row_texts(table, columns, file.name, count + 1)
                count += len(table)
                yield Corpus(self.name, table, columns, texts, batches.detected)
        if not count and batches.detected.header:
            raise InputError(
                f"{file.name} has a header but no rows. Add the texts below it, or set the header to none "
                "if that row is a text.",
                option="--header 0",
            )
        if not count:
            raise InputError(f"{file.name} is empty. Choose a file with one text in each row or line.")
        notes += batches.notes

    def _text_columns(
        self, table: pd.DataFrame, later: Sequence[pd.DataFrame], own: tuple[str, ...], name: str
    ) -> tuple[pd.DataFrame, tuple[str, ...]]:
        if self.options.text_columns:
            return select_columns(table, self.options.text_columns, name)
        if own:
            return table, own
        # Shards of one data set use one column, even where a small shard would suggest another.
        if not self.guessed or self.guessed[0] not in table.columns:
            self.guessed = (guess_text_column(table, name, later),)
        return table, self.guessed


def _is_mail_archive(file: File) -> bool:
    with suppress(InputError), stream_errors(file.name):  # damage is reported when the file is read
        return extension(file.name) in ("txt", "") and is_archive(file.head(HEAD_BYTES).decode("latin-1"))
    return False


def _rows(file: File, options: Options) -> Batches:
    format = format_of(file, as_plain_text=bool(options.split or options.separator))
    is_whole = format.read_document and options.split == "file"
    read = None if is_whole and format is not TEXT else format.read_rows
    if options.streaming and (is_whole or not (read and format.streams)):
        Allowance().admit(file)
    if read:
        return read(file, options)
    document, split = extract_document(file, options.encoding), options.split or "paragraph"
    text = document.text
    pieces = [text] if split == "file" else text.split("\n" if split == "line" else PARAGRAPH_BREAK)
    notes = [note for note in document.notes if isinstance(note, ReadingNote)]
    detected = Detected(document.format, document.encoding, split=split)
    return Batches(text_frames(filter(str.strip, pieces)), detected, notes, ("text",))


def _with_nested_columns(table: pd.DataFrame, columns: tuple[str, ...], name: str) -> pd.DataFrame:
    for column in columns:
        try:
            table = select_columns(table, [column], name)[0]
        except NoTextColumnError:
            table = table.assign(**{column: object_column([None] * len(table))})
    return table
