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
from benchmarks.timing import posts, python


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


def scale(data: Path, folder: Path) -> None:
    seconds = []
    for count in (10_000, 100_000):
        posts(data, count).to_parquet(folder / "in.parquet")
        outputs = ("--out", folder / "out.parquet", "--findings", folder / "found.json")
        cost = python(
            "-m", "textad", "score", folder / "in.parquet", *outputs, TEXTAD_HOME=folder / str(count)
        )
        seconds.append(cost.seconds)
        print(f"{count:,} posts: {cost}, {seconds[-1] / seconds[0]:.1f} times the first", flush=True)


def reuse(data: Path, folder: Path) -> None:
    rows = posts(data, 10_500)
    rows.head(10_000).to_parquet(folder / "10000.parquet")
    rows.to_parquet(folder / "10500.parquet")
    common = ("-m", "textad", "score", "--out", folder / "out.parquet")
    first = python(*common, folder / "10000.parquet", TEXTAD_HOME=folder)
    print(f"10,000 posts, first run: {first}")
    for name, source, contexts in (("8 contexts", "10000.parquet", 8), ("5% more rows", "10500.parquet", 5)):
        again = python(*common, folder / source, "--contexts", contexts, TEXTAD_HOME=folder)
        print(f"then {name}: {again}, {again.seconds / first.seconds:.2f} of the first")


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
    "scale": scale,
    "cvdd": static_cvdd,
    "reuse": reuse,
    "long": long_texts,
    "stream": stream,
}

if __name__ == "__main__":
    given = arguments(__doc__, tuple(PARTS))
    for part in given.parts:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](given.data, Path(scratch))
