"""Every source of texts in the data folder, and corpora drawn from them with fixed seeds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count as numbers
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpora import Mixture, mixtures, table
from benchmarks.odd_corpora import odd_kinds
from textad.text.words import words

SIZES, SHARES = (30, 100, 200, 400, 700, 1000, 1500, 2500, 4000), (0.006, 0.25)
SIZE_ODDS = np.array([1, 1.5, 2, 3, 3, 3, 2, 1.5, 0.5])
KINDS = {"clean": 0.27, "other source": 0.5, "sibling": 0.12, "other subject": 0.11}
SHORTEST_ESSAY = 500  # one model's shorter texts are answers to another task, and so a source of their own
CHARACTERS_A_CORPUS = 3_000_000
UNFIT_TO_HOST = ("sms spam", "email spam", "hotel reviews", "assistant queries", "log lines")
DRAWS, CAMPAIGNS, WITHOUT_A_MODEL = 430, 40, 50


@dataclass(frozen=True)
class Source:
    name: str
    family: str  # sources of one family are left out together
    texts: pd.Series  # indexed by their subjects


@dataclass(frozen=True)
class Drawn:
    kind: str
    name: str
    families: frozenset[str]
    texts: list[str]
    origin: np.ndarray  # for each text: 0 for the host's, or its guest's number
    by_words: bool = False  # with the `corpus` encoder


def sources(data: Path) -> list[Source]:
    found = []

    def add(name: str, family: str, texts: pd.Series, subjects: pd.Series | None = None) -> None:
        labelled = pd.Series(texts.to_numpy(), texts.map(lambda _: "") if subjects is None else subjects)
        labelled = labelled.dropna().drop_duplicates()
        labelled = labelled[[bool(words(text[:2000])) for text in labelled]].str[:6000]
        found.append(Source(name, family, labelled.sample(frac=1, random_state=0)))

    def read(name: str) -> pd.DataFrame:
        return pd.read_parquet(data / f"{name}.parquet")

    tickets, odd = pd.read_csv(data / "tickets.csv"), read("odd_kinds").set_index(["corpus", "odd"])["text"]
    banking = tickets.query("off_topic == 0")
    add("bank queries", "queries", banking["text"], banking["category"])
    add("assistant queries", "queries", tickets.query("off_topic == 1")["text"])
    for name, rows in read("labelled_texts").groupby("source"):
        add(str(name), str(name), rows["text"], rows["label"].str.split(":").str[0])
    for corpus, names in {
        "sms_spam": ("sms", "sms spam"),
        "email_spam": ("email", "email spam"),
        "chinese_reviews": ("takeaway reviews", "hotel reviews"),
    }.items():
        for is_odd, name in enumerate(names):
            add(name, corpus, odd.sort_index()[corpus, is_odd])
    add("log lines", "logs", odd["log_alerts"])
    add("tweets", "tweets", read("tweets")["text"])
    add("product reviews", "product reviews", read("product_reviews")["review"])
    add("movie reviews", "movie reviews", read("movie_reviews")["text"])
    for name, family in (("reuters", "news"), ("newsgroups", "newsgroups")):
        rows = table(data, name)
        add(name, family, rows["text"], rows["label"])
    add("journalists", "news", read("journalists")["text"], read("journalists")["writer"])
    for writer in ("student", "chatgpt", "davinci"):
        add(f"essays by {writer}", "essays", read("school_essays")[writer])
    for model, rows in read("machine_essays").groupby("model"):
        add(f"essays by {model}", "essays", rows["text"][rows["text"].str.len() > SHORTEST_ESSAY])
    for author, rows in read("books").groupby("author"):
        add(f"book by {author}", "books", rows["text"])
    add("forum", "forum", read("pan23_train")["paragraphs"].explode())
    pages = pd.Series([file.read_text("utf-8") for file in sorted((data / "pan17_train").glob("*.txt"))])
    add("web pages", "web pages", pages.str.split("\n").explode().loc[lambda lines: lines.str.len() > 80])
    for field in ("instruction", "output"):
        add(f"{field}s", "instructions", read("instructions").query("defect == 'none'")[field])
    return found


def _some_subjects(texts: pd.Series, random: np.random.Generator) -> pd.Series:
    """All of them, or a few of very unequal size: a corpus's own small subjects are the hard case."""
    subjects = random.permutation(texts.index.unique())
    if len(subjects) == 1 or random.random() < 0.35:
        return texts
    kept = subjects[: max(int(len(subjects) * random.uniform(0.1, 0.9)), 1)]
    shares = pd.Series(np.arange(1, len(kept) + 1) ** -random.uniform(0, 0.7), kept)
    return texts[random.random(len(texts)) < shares.reindex(texts.index, fill_value=0).to_numpy()]


def _take(texts: pd.Series, count: int, random: np.random.Generator) -> list[str]:
    """From the front, so that corpora share their texts and few have to be encoded."""
    front = texts.iloc[: max(int(1.3 * count), 60)]
    return front.sample(min(count, len(front)), random_state=random).tolist()


def _disguised(guests: list[str], hosts: list[str], random: np.random.Generator) -> list[str]:
    """Cut to the hosts' lengths, so that length alone doesn't give them away."""
    lengths = random.choice([len(text) for text in hosts], len(guests))
    cut = (re.match(rf"(?s).{{0,{length}}}\S*", text) for text, length in zip(guests, lengths, strict=True))
    return [match[0] for match in cut if match]


def _guests(kind: str, host: Source, every: list[Source], random: np.random.Generator) -> list[Source]:
    others = [one for one in every if one is not host and (one.family == host.family) == (kind == "sibling")]
    if kind in ("clean", "other subject") or not others:
        return []
    # Sources that people mix up are often alike in length.
    lengths = np.log([one.texts.iloc[:200].str.len().median() for one in (host, *others)])
    odds = np.exp(-abs(lengths[1:] - lengths[0])) * _by_family(others)
    count = min(1 + (random.random() < 0.12), len(others))
    return [others[at] for at in random.choice(len(others), count, replace=False, p=odds / odds.sum())]


def _by_family(some: list[Source]) -> np.ndarray:
    """Odds under which a family of twelve books doesn't outweigh the others."""
    return np.array([sum(other.family == one.family for other in some) ** -0.7 for one in some])


def _draw(every: list[Source], random: np.random.Generator) -> Drawn:
    kind = str(random.choice(list(KINDS), p=list(KINDS.values())))
    hosts = [
        one
        for one in every
        if one.name not in UNFIT_TO_HOST
        and (kind != "other subject" or one.texts.index.nunique() > 1)
        and (kind != "sibling" or sum(other.family == one.family for other in every) > 1)
    ]
    odds = _by_family(hosts) * [3 if one.texts.index.nunique() in (6, 7) else 1 for one in hosts]
    host = hosts[random.choice(len(hosts), p=odds / odds.sum())]
    own = _some_subjects(host.texts, random)
    size = random.choice(SIZES, p=SIZE_ODDS / SIZE_ODDS.sum())
    parts = [_take(own, min(size, int(CHARACTERS_A_CORPUS / own.iloc[:200].str.len().mean())), random)]
    guests = _guests(kind, host, every, random)
    if kind == "other subject" and len(rest := host.texts[~host.texts.index.isin(own.index)]):
        guests = [Source(host.name, host.family, rest)]
    for guest in guests:
        share = (
            np.exp(random.uniform(*np.log(SHARES))) if random.random() < 0.3 else random.uniform(0.02, 0.15)
        )
        count = max(round(len(parts[0]) * share / (1 - share) / len(guests)), 3)
        texts = _take(_some_subjects(guest.texts, random), count, random)
        parts.append(_disguised(texts, parts[0], random) if random.random() < 0.25 else texts)
    texts = [text for part in parts for text in part]
    if guests and max(map(len, texts)) < 400 and random.random() < 0.35:  # typed alike, as by a form
        texts = [re.sub(r"[^\w\s']", "", text.lower()) for text in texts]
    origin = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    name, families = " + ".join(one.name for one in (host, *guests)), {one.family for one in (host, *guests)}
    return Drawn(kind if guests else "clean", name, frozenset(families), texts, origin)


def _campaign(every: list[Source], random: np.random.Generator) -> Drawn:
    """Texts written to a pattern: each of a few slots is filled from one of some short texts of another source."""
    short = [one for one in every if one.texts.iloc[:200].str.len().median() < 300]
    host = (hosts := [one for one in short if one.name not in UNFIT_TO_HOST])[random.integers(len(hosts))]
    guests = [
        one for one in short if one.family != host.family and (one.texts.str.count(" ") >= 9).sum() > 20
    ]
    odds = np.array([5.0 if "spam" in one.name else 1 for one in guests])
    guest = guests[random.choice(len(guests), p=odds / odds.sum())]
    own = _take(host.texts, random.choice([150, 300, 600, 1500]), random)
    long = guest.texts[guest.texts.str.count(" ") >= 9]
    slots = [
        np.array_split(np.array(text.split()[:25]), 5)
        for text in _take(long, int(random.integers(4, 12)), random)
    ]
    texts = [
        " ".join(word for place in range(5) for word in slots[random.integers(len(slots))][place])
        for _ in range(round(len(own) * random.uniform(0.03, 0.12)))
    ]
    origin = np.repeat([0, 1], [len(own), len(texts)])
    return Drawn(
        "campaign", f"{host.name} + {guest.name}", frozenset([host.family, guest.family]), own + texts, origin
    )


def family_of(mixture: Mixture) -> str:
    source = mixture.name.split()[0].rstrip(",")
    families = {"chatbot_essays": "essays", "log_alerts": "logs", "tickets": "queries", "reuters": "news"}
    return families.get(source, source)


def _part(mixture: Mixture, kind: str, share: float, seed: int) -> Drawn:
    kept = np.random.default_rng(seed).random(len(mixture.texts)) < np.where(
        mixture.foreign, share**0.5, share
    )
    texts = [text for text, is_kept in zip(mixture.texts, kept, strict=True) if is_kept]
    return Drawn(
        kind, mixture.name, frozenset([family_of(mixture)]), texts, mixture.foreign[kept].astype(int)
    )


def corpora(data: Path) -> Iterator[Drawn]:
    """Drawn at random; then those that come with their odd texts, and the topical ones, whole and in parts."""
    every = sources(data)
    yield from (_draw(every, np.random.default_rng(number)) for number in range(DRAWS))
    for mixture in odd_kinds(data):
        for seed, share in enumerate((1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3) * (mixture.name != "log_alerts")):
            yield _part(mixture, "odd kind", share, seed)
    for mixture in mixtures(data):
        for seed, share in enumerate((1, 0.8, 0.6)):
            yield _part(mixture, "sibling" if mixture.name == "tickets" else "other subject", share, seed)
    for number in range(CAMPAIGNS):
        yield replace(_campaign(every, np.random.default_rng(number)), by_words=number % 3 == 0)
    more = (_draw(every, np.random.default_rng(number)) for number in numbers(DRAWS))
    small = (one for one in more if sum(map(len, one.texts)) < CHARACTERS_A_CORPUS / 10)
    yield from (replace(one, by_words=True) for one in islice(small, WITHOUT_A_MODEL))
