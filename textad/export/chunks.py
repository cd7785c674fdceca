"""Chunks that can be gone through again, since a header or schema must fit chunks still to come."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa

from textad.reading.storage import pack, unpack
from textad.reading.tables.frames import cells, unique_names

SLICE_ROWS = 20_000


@dataclass(frozen=True)
class Chunks:
    columns: list[str]
    frames: Callable[[], Iterator[pd.DataFrame]]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        for frame in self.frames():
            gap = [None] * len(frame)
            yield from zip(
                *(cells(frame[name]) if name in frame else gap for name in self.columns), strict=True
            )


def slices(frames: pd.DataFrame | Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Frames of a bounded size whose column names are distinct strings."""
    for frame in [frames] if isinstance(frames, pd.DataFrame) else frames:
        for start in range(0, max(len(frame), 1), SLICE_ROWS):
            yield frame.iloc[start : start + SLICE_ROWS].set_axis(unique_names(frame.columns), axis=1)


@contextmanager
def replayable(frames: pd.DataFrame | Iterable[pd.DataFrame], scratch: Path | None) -> Iterator[Chunks]:
    if isinstance(frames, pd.DataFrame):
        whole = frames
        yield Chunks(unique_names(whole.columns), lambda: slices(whole))
        return
    # Beside the output, because the system's temporary folder is often held in memory.
    with tempfile.TemporaryFile(dir=scratch) as spool:
        columns: list[str] = []
        for frame in slices(frames):
            _merge_columns(columns, list(frame.columns))
            _append(spool, frame)
        yield Chunks(columns, partial(_replay, spool, spool.tell()))


def _merge_columns(known: list[str], names: list[str]) -> None:
    """Put a new column before the known one that follows it, so that appended results stay last."""
    present, place = set(known), len(known)
    if present.issuperset(names):
        return
    for name in reversed(names):
        if name in present:
            place = known.index(name)
        else:
            known.insert(place, name)


def _append(spool: IO[bytes], frame: pd.DataFrame) -> None:
    table, columns = pack(frame)
    table = table.replace_schema_metadata({"columns": json.dumps(columns)})
    with pa.ipc.new_stream(spool, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
        writer.write_table(table)


def _replay(spool: IO[bytes], end: int) -> Iterator[pd.DataFrame]:
    spool.seek(0)
    while spool.tell() < end:
        table = pa.ipc.open_stream(spool).read_all()
        yield unpack(table, json.loads(table.schema.metadata[b"columns"]))
