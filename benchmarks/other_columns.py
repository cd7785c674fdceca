"""The finders that use a table's other columns.

python -m benchmarks.other_columns DATA [--parts ...]
"""

import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpora import arguments, table
from benchmarks.timing import posts
from textad.anomaly.findings.broken import BROKEN
from textad.anomaly.findings.finding import Finder, Finding
from textad.anomaly.findings.inputs import Batch, Texts
from textad.anomaly.findings.new import NEW_IN_BATCH, NEW_OVER_TIME, word_vectors
from textad.anomaly.findings.stray_answers import STRAY_ANSWERS
from textad.anomaly.findings.wrong_labels import WRONG_LABELS
from textad.anomaly.fitting import Fitting
from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.pipeline import analyse
from textad.anomaly.preparing.dates import Dates, read_dates
from textad.anomaly.preparing.labels import Labels
from textad.anomaly.preparing.other_columns import OtherColumns
from textad.anomaly.preparing.table import prepare
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import DEFAULT_ENCODER
from textad.encoders.cache import EncodingCache
from textad.encoders.loading import load_encoder
from textad.text.content_words import WordFilter

DRAWS, LARGE = 20, 100_000


def batch_of(texts: Iterable[str], cache: Path, encoded: bool = True) -> Batch:
    """As the pipeline makes it. Of a fitted model, these finders use only the vectors."""
    passages, words = prepare(list(texts)), WordFilter()
    encoder = load_encoder(DEFAULT_ENCODER, words)
    if encoded:
        fitting, stored = Fitting(CorpusSettings(epochs=1)), EncodingCache(cache / "encodings.sqlite")
        scored = analyse(passages.rows, fitting, stored, findings=False).scored
        numbers, rows = np.unique(passages.text_of_row, return_index=True)
        vectors = scored.vectors[rows[numbers >= 0]]
    else:
        vectors = word_vectors(passages.counts, 384)
    own = Texts(passages.texts, vectors.astype(np.float16), passages.counts, "en")
    return Batch(passages, own, np.zeros(len(vectors)), words, 0, None, OtherColumns(), encoder.embed)


def found(finder: Finder, batch: Batch, columns: OtherColumns) -> list[Finding]:
    given = finder.find(replace(batch, columns=columns)) or ()
    return [one for one in given if isinstance(one, Finding) and len(one.rows)]


def f1(findings: list[Finding], truth: np.ndarray) -> float:
    rows = np.unique(np.concatenate([np.zeros(0, int), *(finding.rows for finding in findings)]))
    return float(2 * truth[rows].sum() / (len(rows) + truth.sum()))


def tweets(data: Path, cache: Path) -> None:
    rows = table(data, "tweets")
    batch, dates = batch_of(rows["text"], cache), read_dates("created", rows["created"].tolist())
    for finding in found(NEW_OVER_TIME, batch, OtherColumns(dates)):
        print(
            f"{finding.title} ({finding.band}):",
            rows["airline"][finding.rows].value_counts().head(2).to_dict(),
        )
    shuffled = (Dates("", np.random.default_rng(seed).permutation(dates.times)) for seed in range(DRAWS))
    print(
        f"findings in {DRAWS} shuffles:",
        sum(len(found(NEW_OVER_TIME, batch, OtherColumns(one))) for one in shuffled),
    )


def planted(data: Path, cache: Path) -> None:
    """Each category has close siblings among the other 76; the off-topic rows share no one subject."""
    rows = pd.read_csv(data / "tickets.csv")
    batch, rng = batch_of(rows["text"], cache), np.random.default_rng(100)

    def score(truth: np.ndarray) -> float:
        days = np.where(truth, rng.integers(27, 30, len(rows)), rng.integers(0, 30, len(rows)))
        dates = Dates("", days.astype("datetime64[D]").astype("datetime64[s]"))
        return f1(found(NEW_OVER_TIME, batch, OtherColumns(dates)), truth)

    sizes = rows.query("off_topic == 0")["category"].value_counts()
    scores = pd.Series([score((rows["category"] == name).to_numpy()) for name in sizes.index], sizes.index)
    print(f"each of {len(scores)} categories in turn: F1", scores.describe().round(2).to_dict())
    print(f"at 0.85 or more: {(scores >= 0.85).mean():.0%}; under 20 texts: {scores[sizes < 20].mean():.2f}")
    print(f"the off-topic rows: F1 {score(rows['off_topic'].to_numpy(bool)):.2f}")


def labels(data: Path, cache: Path) -> None:
    rows = pd.read_csv(data / "tickets.csv")
    batch, given, scores = batch_of(rows["text"], cache), Labels.of("", rows["category"].tolist()), []
    for rng in map(np.random.default_rng, range(100, 100 + DRAWS)):
        flipped, count = rng.random(len(rows)) < 0.03, len(given.values)
        codes = (given.codes + flipped * rng.integers(1, count, len(rows))) % count
        findings = found(WRONG_LABELS, batch, OtherColumns(labels=replace(given, codes=codes)))
        scores.append((f1(findings[:1], flipped), f1(findings, flipped)))
    print(pd.DataFrame(scores, columns=["F1, likely", "F1, both bands"]).agg(["mean", "min"]).round(2))
    print("unflipped:", [one.title for one in found(WRONG_LABELS, batch, OtherColumns(labels=given))])


def ratings(data: Path, cache: Path) -> None:
    """They have no truth, so the first 20 are printed to be read."""
    rows = pd.read_parquet(data / "product_reviews.parquet").fillna({"review": ""})
    batch, stars = batch_of(rows["review"], cache), rows["rating"].to_numpy()

    def listed(numbers: np.ndarray) -> list[Finding]:
        return found(WRONG_LABELS, batch, OtherColumns(labels=Labels.of("rating", list(map(str, numbers)))))

    findings = listed(stars)
    print([finding.title for finding in findings])
    top = rows.iloc[np.concatenate([finding.rows for finding in findings])].drop_duplicates("review").head(20)
    print(*(f"{row.rating} {row.review[:400]}" for row in top.itertuples()), sep="\n")
    flipped = (np.random.default_rng(100).random(len(rows)) < 0.03) & (stars != 3)
    findings = listed(np.where(flipped, 6 - stars, stars))
    first = np.concatenate([finding.rows for finding in findings])[:20]
    print(f"with 3% turned round: F1 {f1(findings, flipped):.2f}, {flipped[first].sum()} of the first 20")


def fields(data: Path, cache: Path) -> None:
    rows = pd.read_parquet(data / "instructions.parquet")
    parts = {name: rows[name].tolist() for name in ("instruction", "input", "output")}
    batch = batch_of(map("\n".join, zip(*parts.values(), strict=True)), cache)
    findings = [
        one
        for finder in (BROKEN, STRAY_ANSWERS)
        for one in found(finder, batch, OtherColumns(fields=parts, answer="output"))
    ]
    named = rows.index.isin(np.concatenate([finding.rows for finding in findings]))
    print(pd.Series(named).groupby(rows["defect"]).agg(["sum", "size"]))


def cost(data: Path, cache: Path) -> None:
    """Vectors made of the words stand in for the encoder's, which would take a quarter of an hour."""
    texts, rng = posts(data, LARGE)["text"].tolist(), np.random.default_rng(0)
    batch = batch_of(texts, cache, encoded=False)
    halves = {
        "question": [text[: len(text) // 2] for text in texts],
        "answer": [text[len(text) // 2 :] for text in texts],
    }
    times = (
        pd.to_datetime(1.7e9 + rng.integers(0, 30_000_000, LARGE), unit="s")
        .strftime("%d/%m/%Y %H:%M:%S")
        .tolist()
    )
    kinds = [str(kind) for kind in batch.texts.vectors[batch.table.text_of_row, :50].argmax(axis=1)]
    known = Reference(
        batch.texts.vectors[:10_000], batch.texts.counts[:10_000], np.arange(10_000), batch.word_filter
    )
    steps = {
        "dates and new": lambda: found(NEW_OVER_TIME, batch, OtherColumns(read_dates("", times))),
        "new in a batch": lambda: found(NEW_IN_BATCH, replace(batch, reference=known), OtherColumns()),
        "labels": lambda: found(WRONG_LABELS, batch, OtherColumns(labels=Labels.of("", kinds))),
        "broken fields": lambda: found(BROKEN, batch, OtherColumns(fields=halves)),
        "answers": lambda: found(STRAY_ANSWERS, batch, OtherColumns(fields=halves, answer="answer")),
    }
    for name, step in steps.items():
        start = time.process_time()
        step()
        print(f"{name}: {time.process_time() - start:.0f} s of processor time", flush=True)


PARTS = {part.__name__: part for part in (planted, labels, ratings, fields, tweets, cost)}

if __name__ == "__main__":
    given = arguments(__doc__, tuple(PARTS))
    for part in given.parts:
        print(f"\n{part}", flush=True)
        PARTS[part](given.data, given.cache)
