"""JSONL: every value as it is."""

from collections.abc import Iterable
from typing import IO

import pandas as pd

from textad.export.values import json_text
from textad.reading.tables.frames import cells


def write_jsonl(frames: Iterable[pd.DataFrame], file: IO[bytes]) -> None:
    for frame in frames:
        keys = [f"{json_text(name)}: " for name in frame.columns]
        for row in zip(*(cells(column) for _, column in frame.items()), strict=True):
            fields = ", ".join(key + json_text(value) for key, value in zip(keys, row, strict=True))
            file.write(f"{{{fields}}}\n".encode())
