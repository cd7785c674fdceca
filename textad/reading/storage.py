"""A Corpus as one Parquet file. This is a stored format: `textad.migrations.corpus` updates old ones.

The Parquet columns are named "0", "1", ... for the table's columns in order, followed by "texts".
The schema's metadata has one key, "textad.corpus", which holds a JSON object with `version`, `name`,
`text_columns`, `detected`, `notes` and `columns`. That is a list of `{"name", "storage"}`, and
`storage` says how to get the values back:

- "text": Python strings, with null for None.
- "arrow": the column has the Arrow type that it is stored with.
- "json": each cell is JSON text (NaN and Infinity allowed), with null for None. A value that JSON lacks is
  `{"$type": TAG, "value": ...}`: datetime, timestamp (pandas'), date and time in ISO 8601; timedelta as
  days, seconds and microseconds; decimal and uuid as strings; bytes in base 64; tuple as a list; dict as
  a list of pairs, used where a key is not a string or is "$type".
- "pandas:DTYPE": converted to that pandas type.

Pages carry checksums. The same Corpus gives the same bytes with the same version of pyarrow.
"""

from __future__ import annotations

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textad import notes
from textad.errors import StorageError
from textad.files import replacing
from textad.migrations.corpus import VERSION, migrated
from textad.reading import tagged_json
from textad.reading.corpus import Corpus, Detected
from textad.reading.tables.frames import cells, object_column

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

METADATA_KEY = b"textad.corpus"


def save_corpus(corpus: Corpus, path: str | os.PathLike[str]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table, columns = pack(corpus.table)
    description = {
        "version": VERSION,
        "name": corpus.name,
        "text_columns": corpus.text_columns,
        "detected": asdict(corpus.detected),
        "notes": notes.stored(corpus.notes),
        "columns": columns,
    }
    table = pa.table(
        [*table.columns, pa.array(corpus.texts, pa.large_string())],
        names=[*table.column_names, "texts"],
        metadata={METADATA_KEY: json.dumps(description)},
    )
    with replacing(Path(path)) as temporary, temporary.open("wb") as file:
        pq.write_table(table, file, compression="zstd", write_statistics=False, write_page_checksum=True)


def load_corpus(path: str | os.PathLike[str]) -> Corpus:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with Path(path).open("rb") as file:
            table = pq.ParquetFile(file, page_checksum_verification=True, pre_buffer=False).read(
                use_threads=False
            )
        description = migrated(json.loads(table.schema.metadata[METADATA_KEY]))
        if description["version"] > VERSION:
            raise StorageError(f"{path} was saved by a newer version of textad. Upgrade textad to open it.")
        detected = description["detected"]
        return Corpus(
            description["name"],
            unpack(table, description["columns"]),
            tuple(description["text_columns"]),
            table["texts"].to_pylist(),
            Detected(**{**detected, "sheets": tuple(detected["sheets"])}),
            notes.restored(description["notes"]),
        )
    # The description has no checksum, so damage may show as a missing key or a wrong type.
    except (OSError, pa.ArrowNotImplementedError, ValueError, KeyError, TypeError) as error:
        raise StorageError(
            f"The saved corpus {path} is damaged or missing. Load the original again."
        ) from error


def pack(frame: pd.DataFrame) -> tuple[pa.Table, list[dict[str, str]]]:
    """The frame as Arrow columns, and the description that `unpack` needs."""
    import pyarrow as pa

    packed = [(str(name), *_pack_column(column)) for name, column in frame.items()]
    table = pa.table({str(place): values for place, (_, _, values) in enumerate(packed)})
    return table, [{"name": name, "storage": storage} for name, storage, _ in packed]


def unpack(table: pa.Table, columns: list[dict[str, str]]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(
        {one["name"]: _unpack_column(table[str(place)], one["storage"]) for place, one in enumerate(columns)},
        index=pd.RangeIndex(table.num_rows),
    )


def _pack_column(column: pd.Series) -> tuple[str, Any]:
    import pandas as pd
    import pyarrow as pa

    if column.dtype != object:
        values = pa.array(column, from_pandas=True)
        # One chunk, so that the bytes don't depend on how the rows were read.
        values = pa.table([values], names=["values"]).combine_chunks()["values"]
        return "arrow" if isinstance(column.dtype, pd.ArrowDtype) else f"pandas:{column.dtype}", values
    objects = cells(column)
    if set(map(type, objects)) <= {str, type(None)}:
        try:
            return "text", pa.array(objects, pa.large_string())
        except UnicodeEncodeError:
            pass  # Half a character, which only JSON's escapes can hold.
    encoded = [None if value is None else tagged_json.dumps(value) for value in objects]
    return "json", pa.array(encoded, pa.large_string())


def _unpack_column(values: pa.ChunkedArray, storage: str) -> pd.Series:
    import pandas as pd

    if storage == "text":
        return object_column(values.to_pylist())
    if storage == "json":
        return object_column(tagged_json.loads(f"[{','.join(values.fill_null('null').to_pylist())}]"))
    if storage == "arrow":
        return pd.Series(pd.arrays.ArrowExtensionArray(values))
    dtype = pd.api.types.pandas_dtype(storage.removeprefix("pandas:"))
    if hasattr(dtype, "__from_arrow__"):
        return pd.Series(dtype.__from_arrow__(values))
    return values.to_pandas().astype(dtype)
