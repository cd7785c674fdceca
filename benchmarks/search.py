"""Searching with a script for the reader, who marks five texts at a time until three times as many are read as sought.

python -m benchmarks.search DATA [--parts recall interval student speed]
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.corpora import arguments, table
from benchmarks.timing import extended
from textad.anomaly.fitting import Fitting
from textad.anomaly.pipeline import analyse
from textad.anomaly.search.search import Prior, Search, SearchIndex
from textad.anomaly.settings import CorpusSettings
from textad.encoders.cache import EncodingCache

SOUGHT, SIZE, STEP = 0.03, 2_000, 5


@dataclass(frozen=True)
class SearchTask:
    name: str
    description: str  # model-written, before any result was seen
    texts: list[str]
    sought: np.ndarray
    held_out: bool = False  # of all tuning


def _task(
    name: str, description: str, texts: pd.Series, sought: pd.Series, held_out: bool = False
) -> SearchTask:
    yes, no = (
        texts[sought == side].drop_duplicates().sample(frac=1, random_state=0) for side in (True, False)
    )
    count = min(round(SOUGHT * min(SIZE, len(no) / (1 - SOUGHT))), len(yes))
    chosen = [*yes[:count], *no[: round(count / SOUGHT) - count]]
    return SearchTask(name, description, chosen, np.arange(len(chosen)) < count, held_out)


def tasks(data: Path) -> Iterator[SearchTask]:
    odd = dict(list(table(data, "odd_kinds").groupby("corpus")))
    short = dict(list(table(data, "labelled_texts").groupby("source")))
    tickets = pd.read_csv(data / "tickets.csv").query("off_topic == 0")
    reviews = pd.read_parquet(data / "product_reviews.parquet").dropna().query("rating in (1, 4, 5)")
    tweets = table(data, "tweets").query("sentiment != 'neutral'")
    calm = table(data, "tweets").query("sentiment != 'positive'")
    posts = table(data, "newsgroups").query("label in ('rec', 'rel')")
    news, requests, opinions = table(data, "reuters"), short["assistant_requests"], short["opinions"]
    stolen = tickets["category"].isin(["lost_or_stolen_card"])
    yield _task(
        "SMS spam",
        "spam: prizes, offers and premium numbers",
        odd["sms_spam"]["text"],
        odd["sms_spam"]["odd"] == 1,
    )
    yield _task("stolen cards", "a lost or stolen card", tickets["text"], stolen)
    yield _task(
        "one star", "a disappointed customer; it does not work", reviews["review"], reviews["rating"] == 1
    )
    yield _task(
        "praise", "thanks and praise for great service", tweets["text"], tweets["sentiment"] == "positive"
    )
    yield _task("religion", "religion, God and faith", posts["text"], posts["label"] == "rel")
    yield _task(
        "alarms", "setting or removing an alarm", requests["text"], requests["label"].str.startswith("alarm")
    )
    yield _task("climate", "climate change", opinions["text"], opinions["label"].str.startswith("climate"))
    yield _task(
        "complaints", "an angry complaint about bad service", calm["text"], calm["sentiment"] == "negative"
    )
    yield _task(
        "PIN", "trouble with a PIN", tickets["text"], tickets["category"].str.contains("pin_|_pin"), True
    )
    yield _task("shipping", "ships, ports and shipping", news["text"], news["label"] == "ship", True)
    chinese = odd["chinese_reviews"]
    yield _task("hotels", "酒店的房间", chinese["text"], chinese["odd"] == 1, True)
    yield _task(
        "for feminism", "support for feminism", opinions["text"], opinions["label"] == "feminist: for", True
    )


def _starter(task: SearchTask, cache: EncodingCache, read_everything: bool = False) -> Callable[[], Search]:
    # Themes and CVDD have no part in a search.
    settings = CorpusSettings(contexts=1, epochs=1, read_everything=read_everything)
    analysis = analyse(task.texts, Fitting(settings), cache, findings=False)
    index = SearchIndex.of(task.texts, analysis.scored.vectors, analysis.scored.subject)
    prior = Prior.of(index, task.description, analysis.fitted.encoder.embed)
    return lambda: Search(index, prior)


def _read(search: Search, task: SearchTask, times: float = 3, wrong: float = 0.0, step: int = STEP) -> float:
    """The share of the sought texts that the reader came to see."""
    random, read = np.random.default_rng(0), 0
    while read < times * task.sought.sum() and (rows := search.next(step)):
        search.mark({row: bool(task.sought[row]) != (random.random() < wrong) for row in rows})
        read += len(rows)
    return float(task.sought[list(search.marks)].sum() / task.sought.sum())


def _by_svm(task: SearchTask) -> float:
    """TF-IDF and a linear SVM, which start from the description's words."""
    vectoriser = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2))
    words, read = vectoriser.fit_transform(task.texts), list[int]()
    scores = (words @ vectoriser.transform([task.description]).T).toarray()[:, 0]
    scores += 1e-9 * np.random.default_rng(0).random(len(scores))
    while len(read) < 3 * task.sought.sum():
        if len(set(task.sought[read])) == 2:
            scores = (
                LinearSVC(C=0.1, class_weight="balanced")
                .fit(words[read], task.sought[read])
                .decision_function(words)
            )
        scores[read] = -np.inf
        read += np.argsort(-scores)[:STEP].tolist()
    return float(task.sought[read].sum() / task.sought.sum())


def recall(data: Path, cache: EncodingCache) -> None:
    rows = {}
    for task in tasks(data):
        start = _starter(task, cache)
        _read(early := start(), task, times=0.5)
        guessed = early.matches() & early.unmarked
        rows[task.name + " (held out)" * task.held_out] = {
            "recall": _read(start(), task),
            "a tenth wrong": _read(start(), task, wrong=0.1),
            "TF-IDF, SVM": _by_svm(task),
            "guesses' recall": guessed[task.sought & early.unmarked].mean(),
            "precision": task.sought[guessed].mean() if guessed.any() else np.nan,
            "expected": early.chances()[guessed].mean() if guessed.any() else np.nan,
        }
    results = pd.DataFrame(rows).T
    means = {"first five": results[:5].mean(), "held out": results[8:].mean(), "all": results.mean()}
    print(pd.concat([results, pd.DataFrame(means).T]).round(3).to_string(), flush=True)


def interval(data: Path, cache: EncodingCache) -> None:
    outcomes = []
    for task in tasks(data):
        search = _starter(task, cache)()
        for _ in range(17):  # each a search that has gone a little further, with a sample of its own
            search.mark({row: bool(task.sought[row]) for row in search.next(STEP)})
            marks = dict(search.marks)
            search.mark({row: bool(task.sought[row]) for row in search.sample(100)})
            (low, high), left = search.remaining(), (task.sought & search.unmarked).sum()
            outcomes.append((low <= left <= high, (high - low) / search.unmarked.sum()))
            search.mark({row: None for row in search.marks if row not in marks})
    held, widths = zip(*outcomes, strict=True)
    print(
        f"{len(held)} intervals, {np.mean(held):.1%} hold; median width {median(widths):.1%} of the unread texts"
    )


def _large(data: Path, count: int) -> SearchTask:
    tweets = table(data, "tweets").drop_duplicates("text")
    praise = tweets.loc[tweets["sentiment"] == "positive", "text"].tolist()[
        : int(SOUGHT * min(count, 20_000))
    ]
    others, _ = extended(tweets.loc[tweets["sentiment"] == "negative", "text"].tolist(), count - len(praise))
    return SearchTask(
        "praise", "thanks and praise for great service", praise + others, np.arange(count) < len(praise)
    )


def student(data: Path, cache: EncodingCache) -> None:
    task = _large(data, 20_000)
    for name, everything in (("the student's", False), ("the model's", True)):
        found = _read(_starter(task, cache, everything)(), task, step=30)
        print(f"20,000 tweets, {name} vectors: recall {found:.3f}", flush=True)


def speed(data: Path, cache: EncodingCache) -> None:
    """A step's time doesn't depend on what the vectors say, so they are drawn by chance."""
    task, random = _large(data, 100_000), np.random.default_rng(0)
    vectors, started = (
        random.standard_normal((100_000, 384), np.float32).astype(np.float16),
        time.perf_counter(),
    )
    index = SearchIndex.of(task.texts, vectors, random.standard_normal(100_000))
    search, times = Search(index, Prior.of(index, task.description)), []
    print(f"100,000 tweets: ready after {time.perf_counter() - started:.1f} s")
    for _ in range(30):
        started = time.perf_counter()
        search.mark({row: bool(task.sought[row]) for row in search.next(10)})
        times.append(time.perf_counter() - started)
    print(f"a step, with up to 300 marks: median {median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    parts = {"recall": recall, "interval": interval, "student": student, "speed": speed}
    given = arguments(__doc__, tuple(parts))
    for part in given.parts:
        parts[part](given.data, EncodingCache(given.cache / "encodings.sqlite"))
