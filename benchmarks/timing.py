"""Running a command as a whole process, with its time and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.corpora import table


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def peak_megabytes(process: psutil.Process) -> float:
    """Waits for its end. The system's own peak would include the memory of this process, its parent."""
    peak = 0
    with suppress(psutil.Error):
        while process.status() != psutil.STATUS_ZOMBIE:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    return peak / 2**20


def python(*arguments: object, **environment: object) -> Cost:
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        settings = os.environ | {name: str(value) for name, value in environment.items()}
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], env=settings, stdout=log, stderr=log
        )
        peak = peak_megabytes(psutil.Process(process.pid))
        if process.wait():
            log.seek(0)
            raise RuntimeError(log.read().decode(errors="replace")[-2000:])
    return Cost(time.perf_counter() - started, peak)


def extended(texts: list[str], count: int) -> tuple[list[str], np.ndarray]:
    """So many texts, and which given one each begins with. Past those there are, new ones join one's first half
    to another's second half, so that neither the cache nor the grouping of duplicates makes the work lighter."""
    pairs = np.random.default_rng(0).integers(len(texts), size=(max(count - len(texts), 0), 2))
    joined = [f"{texts[a][: len(texts[a]) // 2]} {texts[b][len(texts[b]) // 2 :]}" for a, b in pairs]
    return [*texts, *joined][:count], np.r_[np.arange(len(texts)), pairs[:, 0]][:count]


def posts(data: Path, count: int) -> pd.DataFrame:
    rows = table(data, "newsgroups").sample(frac=1, random_state=0)
    texts, sources = extended(rows["text"].tolist(), count)
    return pd.DataFrame({"text": texts, "group": rows["label"].to_numpy()[sources]})


def short_texts(data: Path, count: int) -> pd.DataFrame:
    """Tweets, queries and titles of 88 characters on average, each with its source and a time drawn by chance."""
    sources = [table(data, "tweets").assign(source="tweets"), table(data, "labelled_texts")]
    rows = pd.concat([*sources, pd.read_csv(data / "tickets.csv").assign(source="tickets")]).sample(
        frac=1, random_state=0
    )
    texts, first = extended(rows["text"].tolist(), count)
    times = pd.to_datetime(1.7e9 + np.random.default_rng(0).integers(30_000_000, size=count), unit="s")
    return pd.DataFrame(
        {"text": texts, "category": rows["source"].to_numpy()[first], "created": times.astype(str)}
    )
