"""Corpora whose odd texts come in numbers."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.corpora import Mixture


def odd_kinds(data: Path) -> Iterator[Mixture]:
    for name, rows in pd.read_parquet(data / "odd_kinds.parquet").groupby("corpus"):
        yield Mixture(str(name), rows["text"].tolist(), rows["odd"].to_numpy() == 1)
