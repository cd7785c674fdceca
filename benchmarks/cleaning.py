"""Leaks, personal data and padded answers, planted by script.

python -m benchmarks.cleaning DATA [--parts leaks personal_data padding cost]
"""

import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import planted
from benchmarks.corpora import arguments, table
from benchmarks.other_columns import batch_of, found
from benchmarks.timing import posts
from textad.anomaly.findings.defects import is_looping
from textad.anomaly.findings.leaks import LEAKS
from textad.anomaly.findings.padded import PADDED
from textad.anomaly.findings.personal import PERSONAL
from textad.anomaly.findings.repeated import REPEATED
from textad.anomaly.preparing.labels import Labels
from textad.anomaly.preparing.other_columns import OtherColumns
from textad.text import personal

PLANTED, SHOWN = 100, 40


def _clean(data: Path) -> dict[str, list[str]]:
    return {
        "tickets": pd.read_csv(data / "tickets.csv")["text"].tolist(),
        "tweets": table(data, "tweets")["text"].tolist(),
        "news": [*table(data, "reuters")["text"], *table(data, "journalists")["text"]],
        "reviews": pd.read_parquet(data / "product_reviews.parquet")["review"].dropna().tolist(),
    }


def _one_edit_apart(text: str, other: str) -> bool:
    one, two = (
        Counter("".join(filter(str.isalnum, word)) for word in it.lower().split()) for it in (text, other)
    )
    return max((one - two).total(), (two - one).total()) <= max(1, one.total() / 10)


def leaks(data: Path, cache: Path) -> None:
    """A real corpus has twins of its own, so a listed row counts as true if it is a word or a tenth from its twin."""
    for name, texts in _clean(data).items():
        draw, texts = random.Random(0), [text for text in dict.fromkeys(texts) if text.strip()]
        texts = draw.sample(texts, min(len(texts), 3_000))
        train, vocabulary = 4 * len(texts) // 5, " ".join(texts[:200]).split()
        copies = draw.sample(texts[:train], PLANTED)
        copies[::2] = [planted.edited(text, vocabulary, draw) for text in copies[::2]]
        rows = [*texts, *copies]
        partitions = Labels.of("split", ["train"] * train + ["test"] * (len(rows) - train))
        (finding,) = found(LEAKS, batch_of(rows, cache, encoded=False), OtherColumns(partitions=partitions))
        pairs = zip(finding.rows.tolist(), finding.by_row["twin"], strict=True)
        true = np.mean([row >= len(texts) or _one_edit_apart(rows[row], rows[twin]) for row, twin in pairs])
        hits = (finding.rows >= len(texts)).sum()
        print(
            f"{name}: recall {hits / PLANTED:.2f}; {len(finding.rows) - hits} more listed; {true:.2f} have a true twin"
        )


def personal_data(data: Path, cache: Path) -> None:
    """What it lists in the clean corpora is printed, to be read."""
    clean, draw = _clean(data), random.Random(0)
    hosts = [text[:300] for texts in clean.values() for text in draw.sample(texts, 100)]
    for kind in personal.KINDS:
        texts = [f"{host} {planted.personal_sentence(kind, draw)}" for host in hosts]
        hits = sum(kind in {one.kind for one in own} for own in personal.places_by_row(texts).values())
        print(f"{kind}: recall {hits / len(texts):.2f}")
    for name, texts in clean.items():
        rows = list(personal.places_by_row(texts))
        print(f"{name}: {len(rows)} of {len(texts):,} rows listed")
        for text in (texts[row] for row in rows[:SHOWN]):
            start, end, kind = personal.places_in(text)[0]
            print(f"  {kind}: {text[max(start - 30, 0) : start]!r} {text[start:end]!r}")


def padding(data: Path, cache: Path) -> None:
    essays = pd.read_parquet(data / "school_essays.parquet")
    reviews = list(dict.fromkeys(text for text in _clean(data)["reviews"] if text.strip()))
    asked = "What do you like or dislike about the product?"
    corpora = {
        "school essays": (essays["student"].tolist(), essays["task"].tolist()),
        "product reviews": (reviews, [asked] * len(reviews)),
        "film reviews": (films := table(data, "movie_reviews")["text"].tolist(), [asked] * len(films)),
    }
    for name, (texts, questions) in corpora.items():
        draw = random.Random(0)
        rows = draw.sample(
            [row for row, text in enumerate(texts) if len(text.split()) >= 10], len(texts) // 20
        )
        for row in rows:
            texts[row] = planted.padded(texts[row], questions[row], draw)
        findings = found(PADDED, batch_of(texts, cache, encoded=False), OtherColumns(questions=questions))
        listed = np.array([is_looping(text) for text in texts])  # which `broken` lists too
        listed[np.concatenate([one.rows for one in findings])] = True
        print(f"{name}: recall {listed[rows].mean():.2f}; of the others {np.delete(listed, rows).mean():.2%}")


def cost(data: Path, cache: Path) -> None:
    for size in (10_000, 100_000):
        batch = batch_of(posts(data, size)["text"], cache, encoded=False)
        columns = OtherColumns(
            partitions=Labels.of("", ["train"] * (size - size // 5) + ["test"] * (size // 5))
        )
        for finder in (LEAKS, PERSONAL, PADDED, REPEATED):
            start = time.process_time()
            found(finder, batch, columns)
            print(
                f"{size:,} posts, {finder.name}: {time.process_time() - start:.1f} s of processor time",
                flush=True,
            )


PARTS = {part.__name__: part for part in (leaks, personal_data, padding, cost)}

if __name__ == "__main__":
    given = arguments(__doc__, tuple(PARTS))
    for part in given.parts:
        print(f"\n{part}", flush=True)
        PARTS[part](given.data, given.cache)
