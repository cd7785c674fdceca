"""Build and join tables without letting pandas change a value's type."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import TYPE_CHECKING, Any, TypeVar

from textad.errors import InputError
from textad.surrogates import encodable

if TYPE_CHECKING:
    import pandas as pd

BATCH_ROWS = 2000
MOST_KEYS = 5000
Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int = BATCH_ROWS) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def object_column(values: Sequence[Any]) -> pd.Series:
    import numpy as np
    import pandas as pd

    return pd.Series(np.fromiter(values, dtype=object, count=len(values)), dtype=object)


def frame_of(columns: Mapping[str, Sequence[Any]]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame({name: object_column(values) for name, values in columns.items()})


def text_frames(texts: Iterable[str]) -> Iterator[pd.DataFrame]:
    return (frame_of({"text": batch}) for batch in batched(texts))


def record_frames(records: Iterable[Mapping[str, Any]], name: str) -> Iterator[pd.DataFrame]:
    keys: dict[str, None] = {}
    for batch in batched(records):
        keys |= dict.fromkeys(chain.from_iterable(batch))
        if len(keys) > MOST_KEYS:
            raise InputError(
                f"The records of {name} have over {MOST_KEYS:,} different keys. "
                'Give every record the same keys, as in {"id": 1, "text": "..."}.'
            )
        present = list(keys) or ["text"]
        columns = ([record.get(key) for record in batch] for key in present)
        yield frame_of(dict(zip(unique_names(present), columns, strict=True)))


def cells(column: pd.Series) -> list[Any]:
    """The column as Python values, with None for every kind of missing value that pandas adds."""
    if column.dtype == object:
        return list(column.to_numpy())

    import pyarrow as pa

    return list(pa.array(column, from_pandas=True).to_pylist())


def unique_names(names: Iterable[Any]) -> list[str]:
    given = [encodable("" if name is None else str(name)) for name in names]
    taken, unique = set(given), dict[str, None]()
    copies: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for number, name in enumerate(given, 1):
        if not name or name in unique:
            stem = name or f"column_{number}"
            choices = (stem if copy == 1 else f"{stem}_{copy}" for copy in copies[stem])
            name = next(choice for choice in choices if choice not in taken)
            taken.add(name)
        unique[name] = None
    return list(unique)


def with_origin(table: pd.DataFrame, file: str) -> pd.DataFrame:
    """With a first column that names the file."""
    table = table.copy(deep=False)
    column = unique_names([*table.columns, "source_file" if "file" in table.columns else "file"])[-1]
    table.insert(0, column, object_column([file] * len(table)))
    return table


def stack(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One frame under another, with every column of each."""
    import pandas as pd

    if len(frames) == 1:
        return frames[0].reset_index(drop=True)
    columns = {}
    for name in dict.fromkeys(name for frame in frames for name in frame.columns):
        pieces = [frame.get(name) for frame in frames]
        types = {piece.dtype for piece in pieces if piece is not None}
        if len(types) == 1 and isinstance(dtype := types.pop(), pd.ArrowDtype):
            filled = [
                pd.Series([None] * len(frame), dtype=dtype) if piece is None else piece
                for frame, piece in zip(frames, pieces, strict=True)
            ]
            columns[name] = pd.concat(filled, ignore_index=True)
            continue
        values: list[Any] = []
        for frame, piece in zip(frames, pieces, strict=True):
            values += [None] * len(frame) if piece is None else cells(piece)
        columns[name] = object_column(values)
    return pd.DataFrame(columns, copy=False)
