"""Parquet. A column gets the Arrow type that holds all its values exactly, or else is stored as JSON."""

from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from textad.export.chunks import Chunks
from textad.export.values import is_missing, json_text
from textad.reading.formats.parquet import JSON_COLUMN
from textad.reading.tables.frames import cells
from textad.surrogates import encodable

CONVERSION_ERRORS = (pa.ArrowException, OverflowError, TypeError, ValueError)
ROW_GROUP_BYTES = 16 * 1024 * 1024


def write_parquet(chunks: Chunks, file: IO[bytes]) -> None:
    schema = _schema(chunks)
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        held: list[pa.Table] = []
        for frame in chunks.frames():
            held.append(pa.table([_stored(frame, field) for field in schema], schema=schema))
            if sum(table.nbytes for table in held) >= ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(held))
                held = []
        if held:
            writer.write_table(pa.concat_tables(held))


def _stored(frame: pd.DataFrame, field: pa.Field) -> pa.Array:
    if field.name not in frame:
        return pa.nulls(len(frame), field.type)
    if field.metadata != JSON_COLUMN:
        return _exact_array(frame[field.name], field.type)
    return pa.array([None if is_missing(v) else json_text(v) for v in cells(frame[field.name])], field.type)


def _schema(chunks: Chunks) -> pa.Schema:
    seen: dict[str, list[pa.DataType | None]] = {name: [] for name in chunks.columns}
    for frame in chunks.frames():
        for name, column in frame.items():
            array = _exact_array(column, None)
            found = None if array is None else array.type
            if found not in seen[name]:
                seen[name].append(found)
    types = {name: _common_type(found) for name, found in seen.items()}
    widened = [name for name, found in seen.items() if len(found) > 1]
    for frame in chunks.frames() if widened else ():
        for name in widened:
            if types[name] is not None and name in frame and _exact_array(frame[name], types[name]) is None:
                types[name] = None
    return pa.schema(
        pa.field(name, pa.string(), metadata=JSON_COLUMN) if found is None else pa.field(name, found)
        for name, found in types.items()
    )


def _common_type(types: list[pa.DataType | None]) -> pa.DataType | None:
    if any(found is None for found in types):
        return None
    try:
        schemas = [pa.schema([("value", found)]) for found in types or [pa.null()]]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        # Parquet lacks some Arrow types, such as a struct with no fields.
        pq.write_table(schema.empty_table(), pa.BufferOutputStream())
    except CONVERSION_ERRORS:
        return None
    return schema[0].type


def _exact_array(column: pd.Series, wanted: pa.DataType | None) -> pa.Array | None:
    """The column in the type `wanted`, or in its natural type; None if a value would change."""
    if column.dtype != object:
        array = pa.array(column, from_pandas=True)
        if wanted is None or array.type == wanted:
            return array
    values = [None if is_missing(value) else value for value in cells(column)]
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {str}:
        values = [value and encodable(value) for value in values]
    choices = (
        [wanted] if wanted is not None or kinds != {int} else [pa.int64(), pa.uint64(), pa.decimal128(38)]
    )
    for choice in choices:
        try:
            array = pa.array(values, choice)
        except CONVERSION_ERRORS:
            continue
        if (kinds == {str} and wanted is None) or _same(array.to_pylist(), values):
            return array
    return None


def _same(stored: Any, given: Any) -> bool:
    if isinstance(given, dict):
        same_keys = isinstance(stored, dict) and stored.keys() == given.keys()
        return same_keys and all(_same(stored[key], item) for key, item in given.items())
    if isinstance(given, list | tuple):
        return (
            isinstance(stored, list | tuple) and len(stored) == len(given) and all(map(_same, stored, given))
        )
    if isinstance(stored, bool) != isinstance(given, bool):
        return False
    return bool(stored == given) or (is_missing(stored) and is_missing(given))
