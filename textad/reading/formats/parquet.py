"""Parquet, with every column keeping its Arrow type."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

from textad import limits
from textad.reading.corpus import Batches, Detected
from textad.reading.formats.format import Format, Glimpse
from textad.reading.messages import library_errors
from textad.reading.options import Options
from textad.reading.sources.files import Allowance, File
from textad.reading.tables.frames import BATCH_ROWS, object_column, unique_names

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# Marks an exported column whose values fit no single Parquet type, and are stored as JSON text.
JSON_COLUMN = {b"textad:encoding": b"json"}


def _recognises(glimpse: Glimpse) -> bool:
    return glimpse.head.startswith(b"PAR1") and (b"\x00" in glimpse.head or b"\x15" in glimpse.head)


def _read_rows(file: File, options: Options) -> Batches:
    if options.streaming and (file.gzipped or file.archived):
        Allowance().admit(file)
    return Batches(_frames(file, options.streaming), Detected("parquet"))


def _frames(file: File, streaming: bool) -> Iterator[pd.DataFrame]:
    import pandas as pd

    with file.open_seekable() as stream:
        for columns in _batches(stream, file.name, None if streaming else Allowance()):
            yield pd.DataFrame(columns)


def _batches(stream: IO[bytes], name: str, held: Allowance | None) -> Iterator[dict[str, pd.Series]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with library_errors(name, pa.ArrowException, OSError, UnicodeError, json.JSONDecodeError):
        for size in _declared_sizes(stream) if held else ():
            limits.UNPACKED_MB.check(size / limits.MEGABYTE, name)
        reader = pq.ParquetFile(stream, buffer_size=limits.MEGABYTE, pre_buffer=False)
        # One group at a time: across groups, pyarrow holds on to what it has read.
        for index in range(reader.num_row_groups):
            for batch in reader.iter_batches(BATCH_ROWS, row_groups=[index], use_threads=False):
                batch.validate(full=True)
                if held:
                    held.spend(batch.nbytes, name)
                columns = map(_column, batch.schema, batch.columns)
                yield dict(zip(unique_names(batch.schema.names), columns, strict=True))


def _declared_sizes(stream: IO[bytes]) -> Iterator[int]:
    """The file's own figure, then its texts so far: one stored once and used in every row takes far more."""
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(stream)
    yield sum(metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups))
    schema = metadata.schema.to_arrow_schema()
    stored = {
        field.name: field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        for field in schema
    }
    texts = [name for name, kind in stored.items() if kind in (pa.string(), pa.large_string(), pa.binary())]
    if not texts or len(stored) < len(schema):
        return
    size, compact = 0, pq.ParquetFile(stream, read_dictionary=texts, pre_buffer=False)
    for batch in compact.iter_batches(columns=texts, use_threads=False):
        for column in batch.columns:
            if pa.types.is_dictionary(column.type):
                size += pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
                yield size


def _column(field: pa.Field, values: pa.Array) -> pd.Series:
    import pandas as pd
    import pyarrow as pa

    if field.metadata == JSON_COLUMN:
        return object_column([None if cell is None else json.loads(cell) for cell in values.to_pylist()])
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_string_view(values.type):
        values = values.cast(pa.large_string())
    return pd.Series(pd.arrays.ArrowExtensionArray(values))


PARQUET = Format("Parquet", ("parquet", "pq"), _recognises, _read_rows, binary=True, streams=True)
