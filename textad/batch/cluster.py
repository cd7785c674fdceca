"""The same job over a Dask cluster: one Parquet part per shard, and a rerun skips the finished ones."""

import hashlib
import json
import logging
from concurrent.futures import CancelledError
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from textad.anomaly.pipeline import Fitted
from textad.anomaly.storage import load_model
from textad.batch.streaming import CHUNK_ROWS, Scorer, Tally
from textad.errors import InputError, TextadError
from textad.export import write_table
from textad.files import file_stamp, remove
from textad.progress import Progress, silent
from textad.reading import iter_corpus, list_shards
from textad.reading.tables.frames import with_origin

CONNECT_SECONDS = 15


@dataclass(frozen=True)
class Assignment:
    """What every worker is told. Workers must see the files at the same paths."""

    model: str
    model_digest: str
    method: str
    threshold: float
    reading: dict[str, Any]


@lru_cache(maxsize=1)
def _scorer(path: str, digest: str, method: str, threshold: float) -> Scorer:
    model = load_model(Path(path))
    return Scorer(Fitted.load(model).for_method(method), method, threshold)


def score_shard(job: Assignment, shard: Path, name: str | None, part: Path) -> Tally:
    """The part appears whole or not at all, so doing a shard twice is harmless."""
    scorer, tally = _scorer(job.model, job.model_digest, job.method, job.threshold), Tally()
    chunks = iter_corpus(shard, rows=CHUNK_ROWS, **job.reading)
    named = (replace(one, table=with_origin(one.table, name)) if name else one for one in chunks)
    write_table(scorer.tables(named, tally), part)
    return tally


def _part_name(job: Assignment, shard: Path, name: str) -> str:
    """It changes with the shard, the detector and the settings, so a stale part is never taken as finished."""
    identity = json.dumps([asdict(replace(job, model="")), name, file_stamp(str(shard))], sort_keys=True)
    return f"{name.replace('/', '-').lstrip('._')[-150:]}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}.parquet"


def _settled(source: Path, reading: dict[str, Any]) -> dict[str, Any]:
    """The reading options with the text column fixed, so that no shard guesses another."""
    first = next(iter_corpus(source, rows=1, **reading))
    if first.detected.format == "documents":
        raise InputError(
            f"{source} holds documents, not shards. Put the texts in tables, or add --split line."
        )
    return reading if first.detected.format == "text" else reading | {"text_column": list(first.text_columns)}


def score_on_cluster(
    address: str, source: Path, out: Path, job: Assignment, progress: Progress = silent
) -> tuple[Tally, int]:
    """The tally of what was scored now, and how many parts were there already."""
    try:
        from distributed import Client, KilledWorker, as_completed
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError
    except ImportError as error:
        raise InputError("--scheduler needs Dask. In textad's folder, run: pip install '.[dask]'") from error
    source, out = source.resolve(), out.resolve()
    if out.is_file() or out == source or source in out.parents:
        raise InputError(f"With --scheduler, --out must be a folder outside the input; {out} is not.")
    job = replace(job, reading=_settled(source, job.reading))
    shards = list_shards(source)
    names = [shard.relative_to(source).as_posix() if source.is_dir() else shard.name for shard in shards]
    parts = [out / _part_name(job, shard, name) for shard, name in zip(shards, names, strict=True)]
    if stale := sorted(set(out.glob("[!.]*.parquet")) - set(parts)):
        raise InputError(
            f"{stale[0]} comes from another detector, other settings or a shard that has changed. "
            "Delete it, or choose another --out folder."
        )
    todo = [
        (s, n if len(shards) > 1 else None, p)
        for s, n, p in zip(shards, names, parts, strict=True)
        if not p.exists()
    ]

    tally = Tally()
    # The client logs a traceback of its own for what is reported below.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}. Start one with: dask scheduler") from error
    try:
        with client:
            futures = [client.submit(score_shard, job, *shard, pure=False) for shard in todo]
            progress("Scoring the shards", 0, len(todo))
            for done, future in enumerate(as_completed(futures), 1):
                tally.add(future.result())
                progress("Scoring the shards", done, len(todo))
    except KilledWorker as error:
        raise TextadError(
            "Workers keep dying on one shard, most likely for lack of memory. Give them more and run "
            "the same command again; finished parts are kept."
        ) from error
    except (CancelledError, CommClosedError, ClosedClientError) as error:
        raise TextadError(
            f"The connection to the Dask scheduler at {address} was lost. Start it again and run the same "
            "command; finished parts are kept."
        ) from error
    for leftover in out.glob(".tmp-*"):
        remove(leftover)
    return tally, len(parts) - len(todo)
