"""A Corpus as one Parquet file. This is a stored format: `textad.migrations.corpus` updates old ones.

The Parquet columns are named "0", "1", ... for the table's columns in order, followed by "texts".
The schema's metadata has one key, "textad.corpus", which holds a JSON object with `version`, `name`,
`text_columns`, `detected`, `notes` and `columns`. That is a list of `{"name", "storage"}`, and
`storage` says how to get the values back:

- "text" or "values": Python values of one type, such as strings or dates, as Arrow stores them, with null for None.
- "arrow": the column has the Arrow type that it is stored with.
- "json": a nested or mixed column, with each cell as JSON text (NaN and Infinity allowed) and null for None.
  A value that JSON lacks, such as a date among words, becomes its text.
- "pandas:DTYPE": converted to that pandas type.

Pages carry checksums. The same Corpus gives the same bytes with the same version of pyarrow.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import asdict
from datetime import date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textad import notes
from textad.errors import StorageError
from textad.files import replacing
from textad.migrations.corpus import VERSION, migrated
from textad.reading.corpus import Corpus, Detected
from textad.reading.tables.cell_text import cell_text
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
        # Only JSON cells are new in 3. The same bytes let an upload find its review though the stored copy is damaged.
        "version": VERSION if any(column["storage"] == "json" for column in columns) else 2,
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
        description = migrated(json.loads(table.schema.metadata[METADATA_KEY]), table)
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


def unpack(table: pa.Table, columns: list[dict[str, Any]]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(
        {
            one["name"]: object_column(one["cells"])
            if "cells" in one
            else _unpack_column(table[str(place)], one["storage"])
            for place, one in enumerate(columns)
        },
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
    kinds = set(map(type, objects)) - {type(None)}
    # A workbook gives midnight as a date.
    if kinds == {date, datetime}:
        objects = [datetime.combine(one, time()) if type(one) is date else one for one in objects]
        kinds = {datetime}
    if len(kinds) < 2 and not kinds & {list, tuple, dict}:
        with suppress(
            UnicodeEncodeError, OverflowError, pa.ArrowException
        ):  # half a character; a huge number
            is_text = kinds <= {str}
            return "text" if is_text else "values", pa.array(objects, pa.large_string() if is_text else None)
    encode = json.JSONEncoder(separators=(",", ":"), default=cell_text).encode
    return "json", pa.array([None if one is None else encode(one) for one in objects], pa.large_string())


def _unpack_column(values: pa.ChunkedArray, storage: str) -> pd.Series:
    import pandas as pd

    if storage in ("text", "values"):
        return object_column(values.to_pylist())
    if storage == "json":
        return object_column(json.loads(f"[{','.join(values.fill_null('null').to_pylist())}]"))
    if storage == "arrow":
        return pd.Series(pd.arrays.ArrowExtensionArray(values))
    dtype = pd.api.types.pandas_dtype(storage.removeprefix("pandas:"))
    if hasattr(dtype, "__from_arrow__"):
        return pd.Series(dtype.__from_arrow__(values))
    return values.to_pandas().astype(dtype)
