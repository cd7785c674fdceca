"""Shared passages in class sets: python -m benchmarks.overlaps DATA"""

import argparse
import random
import resource
import time
from itertools import combinations
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from textad.breach.analysis import plain_document
from textad.breach.overlaps.pairs import overlaps

CLASS_SIZE, PAIRS, RING, CHANGED_EVERY = 60, 6, 4, 10


def _passage(text: str, rng: random.Random) -> list[str]:
    words, length = text.split(), rng.randint(60, 120)
    start = rng.randrange(max(len(words) - length, 1))
    return words[start : start + length]


def _with(text: str, passage: list[str], reworded: bool, rng: random.Random) -> str:
    others, sentences = text.split(), text.split(". ")
    changed = range(rng.randrange(CHANGED_EVERY), len(passage), CHANGED_EVERY) if reworded else ()
    words = [rng.choice(others) if at in changed else word for at, word in enumerate(passage)]
    sentences.insert(rng.randrange(len(sentences) + 1), " ".join(words))
    return ". ".join(sentences)


def class_set(essays: pd.DataFrame, seed: int, one_subject: bool) -> tuple[list[str], set[tuple[int, int]]]:
    """Essays that all open with one task, and the planted pairs: six apart, and a ring of four."""
    rng, drawn = random.Random(seed), essays.sample(frac=1, random_state=seed)
    if one_subject:
        words = TfidfVectorizer(stop_words="english").fit_transform(drawn["student"])
        drawn = drawn.iloc[(-words @ words[0].T).toarray().ravel().argsort()]
    drawn = drawn.head(CLASS_SIZE)
    texts, order = drawn["student"].tolist(), rng.sample(range(CLASS_SIZE), 2 * PAIRS + RING)
    planted = set()
    for number, (giver, *takers) in enumerate(
        [order[at : at + 2] for at in range(0, 2 * PAIRS, 2)] + [order[-RING:]]
    ):
        passage = _passage(texts[giver], rng)
        for place, taker in enumerate(takers):
            texts[taker] = _with(texts[taker], passage, (number + place) % 2 == 1, rng)
        planted |= set(combinations(sorted([giver, *takers]), 2))
    return [f"{drawn['task'].iloc[0]}\n\n{text}" for text in texts], planted


def accuracy(essays: pd.DataFrame, seeds: range, one_subject: bool) -> None:
    rows = []
    for seed in seeds:
        texts, planted = class_set(essays, seed, one_subject)
        listed = [(pair.first, pair.second) for pair in overlaps(list(map(plain_document, texts))).pairs]
        found, leading = planted.intersection(listed), planted.intersection(listed[: len(planted)])
        rows.append((len(found) / len(planted), len(leading) / len(planted), len(listed) - len(found)))
    print(
        pd.DataFrame(rows, columns=["listed", "leading", "other pairs"]).agg(["mean", "min", "max"]).round(3)
    )


def speed(data: Path, essays: pd.DataFrame) -> None:
    texts = [
        *essays["student"],
        *essays["chatgpt"],
        *pd.read_parquet(data / "machine_essays.parquet")["text"],
    ]
    for count in (250, 500, 1_000, 2_000):
        documents, start = list(map(plain_document, texts[:count])), time.process_time()
        pairs = len(overlaps(documents).pairs)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{count:,} essays: {time.process_time() - start:.1f} s, {peak:.0f} MB, {pairs} pairs")


def many_passages() -> None:
    """Two texts of made-up words that share every other stretch."""
    for count in (200, 2_000):
        texts = [
            " ".join(f"{side * (word % 50 >= 30)}w{word}" for word in range(50 * count)) for side in "ab"
        ]
        start = time.process_time()
        (pair,) = overlaps(list(map(plain_document, texts))).pairs
        print(f"{len(pair.passages):,} passages in one pair: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    school = pd.read_parquet(folder / "school_essays.parquet")
    speed(folder, school)
    many_passages()
    for alike in (False, True):
        print("Essays on one subject, as far as there are enough" if alike else "Essays drawn at random")
        accuracy(school, range(100, 120), alike)
