"""Whole-process times and memory. Run it on an otherwise idle machine.

python -m benchmarks.speed DATA [--parts ...]
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.corpora import arguments, foreign_endings, table
from benchmarks.timing import Cost, posts, python, short_texts


def static_cvdd(data: Path, folder: Path) -> None:
    from benchmarks.padded_cvdd import padded_scores
    from textad.anomaly.cvdd.training import train_cvdd
    from textad.anomaly.settings import CorpusSettings, preset
    from textad.encoders.loading import load_encoder
    from textad.text.content_words import WordFilter

    rows = table(data, "reuters")
    encoder = load_encoder(str(data / "vectors_300d.txt.gz"), WordFilter(strict=True))
    training = encoder.encode(rows.query("split == 'train' and label == 'acq'")["text"].tolist())
    test_rows = rows.query("split == 'test'")
    test, anomalous = encoder.encode(test_rows["text"].tolist()), test_rows["label"] != "acq"
    training = training.take(np.flatnonzero(training.lengths))
    anomalous, test = anomalous[test.lengths > 0], test.take(np.flatnonzero(test.lengths))
    train_cvdd(training, CorpusSettings(epochs=1))  # so that neither side is charged for imports

    started = time.perf_counter()
    ours = train_cvdd(training, preset("default", method="cvdd", contexts=3))[0].read(test)[0].mean(axis=1)
    between = time.perf_counter()
    plain = padded_scores(training, test)
    ended = time.perf_counter()
    print(
        f"padded CVDD, 100 epochs: {ended - between:.1f} s, AUROC {100 * roc_auc_score(anomalous, plain):.1f}"
    )
    print(
        f"textad's CVDD: {between - started:.2f} s, AUROC {100 * roc_auc_score(anomalous, ours):.1f}, "
        f"{(ended - between) / (between - started):.0f} times faster"
    )


def _scored(rows: pd.DataFrame, folder: Path, *options: object) -> Cost:
    """With every list and the report."""
    rows.to_parquet(folder / "in.parquet")
    outputs = {
        "out": "out.parquet",
        "findings": "found.json",
        "themes": "themes.json",
        "summary": "summary.html",
    }
    files = [part for option, name in outputs.items() for part in (f"--{option}", folder / name)]
    return python("-m", "textad", "score", folder / "in.parquet", *files, *options, TEXTAD_HOME=folder)


def few(data: Path, folder: Path) -> None:
    costs = sorted((_scored(short_texts(data, 20), folder) for _ in range(3)), key=lambda cost: cost.seconds)
    print(f"20 short texts, the median of three: {costs[1]}", flush=True)


def scale(data: Path, folder: Path) -> None:
    for count in (10_000, 100_000):
        print(f"{count:,} posts: {_scored(posts(data, count), folder)}", flush=True)


def million(data: Path, folder: Path) -> None:
    columns = ("--time-column", "created", "--label-column", "category")
    print(f"1,000,000 short texts: {_scored(short_texts(data, 1_000_000), folder, *columns)}", flush=True)


def stream(data: Path, folder: Path) -> None:
    """With the quick "corpus" encoder, which leaves the memory of the streaming itself to show."""
    rows = posts(data, 45_000)
    rows.head(2000).to_parquet(folder / "fit.parquet")
    common = ("-m", "textad", "score", "--out", folder / "out.parquet")
    python(
        *common,
        folder / "fit.parquet",
        "--encoder",
        "corpus",
        "--save-model",
        folder / "small",
        TEXTAD_HOME=folder,
    )
    for count in (15_000, 45_000):
        rows.head(count).to_csv(folder / "in.csv", index=False)
        print(
            f"--model on {count:,} posts: {python(*common, folder / 'in.csv', '--model', folder / 'small')}"
        )


def long_texts(data: Path, folder: Path) -> None:
    for mixture in foreign_endings(data):
        pd.DataFrame({"text": mixture.texts}).to_parquet(folder / "in.parquet")
        cost = python("-m", "textad", "score", folder / "in.parquet", "--out", folder / "out.parquet")
        ranks = pd.read_parquet(folder / "out.parquet")["anomaly_score"].rank(ascending=False)[
            mixture.foreign
        ]
        print(f"5 of 100 {mixture.name} end in a foreign paragraph; ranks {sorted(map(int, ranks))}: {cost}")


PARTS = {
    "few": few,
    "scale": scale,
    "million": million,
    "cvdd": static_cvdd,
    "long": long_texts,
    "stream": stream,
}

if __name__ == "__main__":
    given = arguments(__doc__, tuple(PARTS))
    for part in given.parts:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](given.data, Path(scratch))
