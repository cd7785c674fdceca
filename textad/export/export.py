"""Choose the writer for a format, and give it the rows."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, TYPE_CHECKING

from textad.errors import InputError
from textad.files import replacing

if TYPE_CHECKING:
    import pandas as pd

FORMATS = ("csv", "xlsx", "jsonl", "parquet")


def format_of(path: str | os.PathLike[str]) -> str:
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise InputError(f"Can't tell which format to write to {path}. End the name in {_choices('.')}.")
    return format


def _choices(prefix: str = "") -> str:
    return f"{', '.join(prefix + format for format in FORMATS[:-1])} or {prefix}{FORMATS[-1]}"


def table_bytes(frame: pd.DataFrame, format: str) -> bytes:
    if format.lower() not in FORMATS:
        raise InputError(f"Can't export as {format!r}. Choose {_choices()}.")
    buffer = io.BytesIO()
    _write(frame, format.lower(), buffer, None)
    return buffer.getvalue()


def write_table(frames: pd.DataFrame | Iterable[pd.DataFrame], path: str | os.PathLike[str]) -> None:
    """Write a frame, or chunks of one in constant memory. The file appears only once it is complete."""
    format, target = format_of(path), Path(path)
    with replacing(target) as temporary, temporary.open("wb") as file:
        _write(frames, format, file, target.parent)


def _write(
    frames: pd.DataFrame | Iterable[pd.DataFrame], format: str, file: IO[bytes], scratch: Path | None
) -> None:
    from textad.export.chunks import replayable, slices

    if format == "jsonl":
        from textad.export.jsonl_file import write_jsonl

        write_jsonl(slices(frames), file)
        return
    with replayable(frames, scratch) as chunks:
        if format == "csv":
            from textad.export.csv_file import write_csv

            write_csv(chunks, file)
        elif format == "xlsx":
            from textad.export.xlsx_file import write_xlsx

            write_xlsx(chunks, file, scratch)
        else:
            from textad.export.parquet_file import write_parquet

            write_parquet(chunks, file)
