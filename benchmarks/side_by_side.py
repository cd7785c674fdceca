"""Time and accuracy from the same runs, beside the last release and PyOD. Run it in a clone, on an idle machine.

python -m benchmarks.side_by_side DATA [--parts 4000 20000 100000 queries]
"""

import compileall
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

import textad
from benchmarks.corpora import Mixture, arguments, mix, table
from benchmarks.timing import Cost, extended, python

RELEASE = "2a9c008"
TURNS = 3  # of textad and the release, which differ by less than one run does from the next
PYOD = """
import sys, pandas
from pyod.models.embedding import EmbeddingOD
texts = pandas.read_parquet(sys.argv[1])["text"].tolist()
scores = EmbeddingOD.for_text("fast").fit(texts).decision_scores_
pandas.DataFrame({"anomaly_score": scores}).to_parquet(sys.argv[3])
"""


def _posts(data: Path, groups: tuple[str, ...], normal: int) -> Mixture:
    rows = table(data, "newsgroups")
    own = rows.loc[rows["label"].isin(groups), "text"]
    texts, _ = extended(own.sample(min(normal, len(own)), random_state=0).tolist(), normal)
    return mix("posts", pd.Series(texts), rows["text"].drop(own.index))


def _queries(data: Path) -> Mixture:
    tickets = pd.read_csv(data / "tickets.csv")
    own, foreign = (tickets.loc[tickets["off_topic"] == side, "text"].tolist() for side in (0, 1))
    normal, _ = extended(own, 6_000 - len(foreign))
    texts, order = [*normal, *foreign], np.random.default_rng(0).permutation(6_000)
    return Mixture("queries", [texts[at] for at in order], order >= len(normal))


CORPORA = {
    "4000": lambda data: _posts(data, ("comp",), 3_800),
    "20000": lambda data: _posts(data, ("comp", "rec"), 19_000),
    "100000": lambda data: _posts(data, ("comp", "rec"), 95_000),
    "queries": _queries,
}


def _runs(folder: Path, slow_ones: bool) -> Iterator[tuple[str, Cost]]:
    """Each starts with an empty cache, and writes out.parquet."""
    subprocess.run(["git", "archive", "--output", folder / "release.zip", RELEASE], check=True)
    shutil.unpack_archive(folder / "release.zip", folder / "release")
    for package in (folder / "release" / "textad", Path(textad.__file__).parent):
        compileall.compile_dir(package, quiet=1)  # as installing would
    files = (folder / "in.parquet", "--out", folder / "out.parquet")
    today = ("score", *files, "--findings", folder / "found.json")
    released = ("-P", "-m", "textad", *today)
    for turn in range(TURNS):
        yield "textad", python("-m", "textad", *today, TEXTAD_HOME=folder / f"a{turn}")
        yield RELEASE, python(*released, PYTHONPATH=folder / "release", TEXTAD_HOME=folder / f"b{turn}")
    if slow_ones:
        yield (
            "reading everything",
            python("-m", "textad", *today, "--read-everything", TEXTAD_HOME=folder / "c"),
        )
        yield "PyOD", python("-c", PYOD, *files)


def compare(mixture: Mixture, folder: Path) -> None:
    pd.DataFrame({"text": mixture.texts}).to_parquet(folder / "in.parquet")
    runs = []
    for name, cost in _runs(folder, len(mixture.texts) <= 20_000):
        scores = pd.read_parquet(folder / "out.parquet")["anomaly_score"].fillna(-9)
        accuracy = (measure(mixture.foreign, scores) for measure in (average_precision_score, roc_auc_score))
        runs.append((name, cost.seconds, cost.megabytes, *accuracy))
        print(f"{len(scores):,} {mixture.name}, {name}: {cost}", flush=True)
    medians = (
        pd.DataFrame(runs, columns=["run", "seconds", "MB", "AP", "AUROC"])
        .groupby("run", sort=False)
        .median()
    )
    medians["of textad's"] = medians["seconds"] / medians.loc["textad", "seconds"]
    print(f"{medians.round(3)}\n", flush=True)


if __name__ == "__main__":
    given = arguments(__doc__, tuple(CORPORA))
    for part in given.parts:
        with tempfile.TemporaryDirectory() as scratch:
            compare(CORPORA[part](given.data), Path(scratch))
