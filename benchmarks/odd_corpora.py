"""Corpora whose odd texts come in numbers, built from the data folder with fixed seeds."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpora import Mixture, table

HELD_OUT = "email_spam"


def odd_kinds(data: Path) -> Iterator[Mixture]:
    for name, rows in pd.read_parquet(data / "odd_kinds.parquet").groupby("corpus"):
        yield Mixture(str(name), rows["text"].tolist(), rows["odd"].to_numpy() == 1)


def _planted(name: str, hosts: pd.Series, size: int, guests: pd.Series, share: float) -> Mixture:
    hosts = hosts.sample(min(size, len(hosts)), random_state=3)
    texts = [*hosts, *guests.sample(round(len(hosts) * share / (1 - share)), random_state=3)]
    order = np.random.default_rng(3).permutation(len(texts))
    return Mixture(name, [texts[at] for at in order], order >= len(hosts))


def planted_groups(data: Path) -> Iterator[Mixture]:
    """One kind of text among another. The defaults were chosen on these."""
    odd = pd.read_parquet(data / "odd_kinds.parquet").query("corpus == 'sms_spam'")
    spam, sms = (odd.loc[odd["odd"] == value, "text"] for value in (1, 0))
    tweets = pd.read_parquet(data / "tweets.parquet")
    reviews = pd.read_parquet(data / "product_reviews.parquet").dropna().drop_duplicates("review")
    tickets = pd.read_csv(data / "tickets.csv").query("off_topic == 0")["text"]
    posts = dict(list(table(data, "newsgroups").query("split == 'test'").groupby("label")["text"]))
    news = dict(list(table(data, "reuters").query("split == 'test'").groupby("label")["text"]))
    essays = pd.read_parquet(data / "school_essays.parquet")
    machine = dict(list(table(data, "machine_essays").groupby("model")["text"]))
    books = dict(list(table(data, "books").groupby("author")["text"]))
    mood = dict(list(tweets.groupby("sentiment")["text"]))
    stars = dict(list(reviews.groupby("rating")["review"]))
    stories = table(data, "journalists")["text"]
    yield _planted("spam in tweets", tweets["text"], 2500, spam, 0.03)
    yield _planted("spam in reviews", reviews["review"], 2000, spam, 0.01)
    yield _planted("reviews in tweets", tweets["text"], 2500, reviews["review"], 0.05)
    yield _planted("bank queries in SMS", sms, 2000, tickets, 0.03)
    yield _planted("tweets in SMS", sms, 2000, tweets["text"].str.replace(r"@\w+ ?", "", regex=True), 0.12)
    yield _planted("reviews in tickets", tickets, 1500, reviews["review"], 0.25)
    yield _planted("angry in glad tweets", mood["positive"], 1500, mood["negative"], 0.05)
    yield _planted("one star in five", stars[5], 1500, stars[1], 0.04)
    yield _planted("adverts in politics", posts["pol"], 800, posts["misc"], 0.04)
    yield _planted("religion in computing", posts["comp"], 1200, posts["rel"], 0.03)
    yield _planted("oil in takeovers", news["acq"], 700, news["crude"], 0.05)
    yield _planted("opinion in news", stories, 800, posts["pol"][posts["pol"].str.len() > 1200], 0.04)
    yield _planted("davinci in essays", essays["student"], 500, essays["davinci"], 0.08)
    yield _planted("flan-t5 in GPT-3.5", machine["gpt-3.5-turbo"], 273, machine["flan-t5-11b"], 0.06)
    yield _planted("Ford in Wells", books["Wells"], 650, books["Ford"], 0.05)
