"""Parquet, with every column keeping its Arrow type."""

import json
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from textad import limits
from textad.reading.archives import Allowance
from textad.reading.corpus import Detected
from textad.reading.frames import BATCH_ROWS, Batches, object_column, unique_names
from textad.reading.sources import File

# Marks an exported column whose values fit no single Parquet type, and are stored as JSON text.
JSON_COLUMN = {b"textad:encoding": b"json"}
TEXT_TYPES = (pa.string(), pa.large_string(), pa.binary())


def read_parquet(file: File, *, streaming: bool) -> Batches:
    return Batches(_frames(file, streaming), Detected("parquet"))


def _frames(file: File, streaming: bool) -> Iterator[pd.DataFrame]:
    with file.open_seekable() as stream:
        reader = pq.ParquetFile(stream, buffer_size=limits.MEGABYTE, pre_buffer=False)
        groups = [reader.metadata.row_group(index) for index in range(reader.num_row_groups)]
        if not streaming:
            limits.UNPACKED_MB.check(
                sum(group.total_byte_size for group in groups) / limits.MEGABYTE, file.name
            )
            _check_repeats(stream, reader, file.name)
        allowance = Allowance()
        # One group at a time: across groups, pyarrow holds on to what it has read.
        for index in range(len(groups)):
            for batch in reader.iter_batches(BATCH_ROWS, row_groups=[index], use_threads=False):
                batch.validate(full=True)
                if not streaming:
                    allowance.spend(batch.nbytes, file.name)
                columns = map(_column, batch.schema, batch.columns)
                yield pd.DataFrame(dict(zip(unique_names(batch.schema.names), columns, strict=True)))


def _check_repeats(stream: object, reader: pq.ParquetFile, name: str) -> None:
    """A long text that is stored once and used in every row takes far more than the file declares."""
    import pyarrow.compute as pc

    texts = [
        field.name
        for field in reader.schema_arrow
        if (field.type.value_type if pa.types.is_dictionary(field.type) else field.type) in TEXT_TYPES
    ]
    if not texts or len(set(reader.schema_arrow.names)) < len(reader.schema_arrow):
        return
    allowance = Allowance()
    compact = pq.ParquetFile(stream, read_dictionary=texts, pre_buffer=False)
    for batch in compact.iter_batches(columns=texts, use_threads=False):
        for column in batch.columns:
            if pa.types.is_dictionary(column.type):
                sizes = pc.binary_length(column.dictionary).take(column.indices)
                allowance.spend(pc.sum(sizes).as_py() or 0, name)


def _column(field: pa.Field, values: pa.Array) -> pd.Series:
    if field.metadata == JSON_COLUMN:
        return object_column([None if cell is None else json.loads(cell) for cell in values.to_pylist()])
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_string_view(values.type):
        values = values.cast(pa.large_string())
    return pd.Series(pd.arrays.ArrowExtensionArray(values))
