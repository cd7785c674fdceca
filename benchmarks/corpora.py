"""The corpora that the corpus benchmarks share, built from the data folder with fixed seeds."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from platformdirs import user_cache_path

from textad.text.words import words

FOREIGN_SHARE = 0.05


@dataclass(frozen=True)
class Mixture:
    name: str
    texts: list[str]
    foreign: np.ndarray


def arguments(description: str | None, parts: tuple[str, ...] = ()) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "data", type=Path, help="the folder with tickets.csv, newsgroups.parquet and the rest"
    )
    parser.add_argument("--cache", type=Path, default=user_cache_path("textad-benchmarks"))
    if parts:
        parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parsed = parser.parse_args()
    parsed.cache.mkdir(parents=True, exist_ok=True)
    return parsed


def table(data: Path, name: str) -> pd.DataFrame:
    """Without the texts that have no words, which textad leaves unscored."""
    rows = pd.read_parquet(data / f"{name}.parquet")
    return rows[rows["text"].map(lambda text: bool(words(text[:2000])))].reset_index(drop=True)


def mix(name: str, normal: pd.Series, others: pd.Series, seed: int = 7) -> Mixture:
    foreign = others.sample(round(len(normal) * FOREIGN_SHARE / (1 - FOREIGN_SHARE)), random_state=seed)
    texts = [*normal, *foreign]
    order = np.random.default_rng(seed).permutation(len(texts))
    return Mixture(name, [texts[at] for at in order], order >= len(normal))


def mixtures(data: Path) -> Iterator[Mixture]:
    """The tickets, and each class's training texts with 5% from the other classes."""
    tickets = pd.read_csv(data / "tickets.csv")
    yield Mixture("tickets", tickets["text"].tolist(), tickets["off_topic"].to_numpy() == 1)
    for source in ("reuters", "newsgroups"):
        rows = table(data, source).query("split == 'train'")
        for label, members in rows.groupby("label"):
            yield mix(f"{source} {label}", members["text"], rows.loc[rows["label"] != label, "text"])


def small_mixtures(data: Path) -> Iterator[Mixture]:
    """Ten more draws for each small class, where one draw has only 6 to 13 foreign texts."""
    rows = table(data, "reuters").query("split == 'train'")
    for label, members in rows.groupby("label"):
        for seed in range(100, 110) if len(members) < 500 else ():
            yield mix(f"reuters {label}", members["text"], rows.loc[rows["label"] != label, "text"], seed)


def untuned_mixtures(data: Path) -> Iterator[Mixture]:
    """From sources that had no part in choosing the defaults."""
    books = table(data, "books")
    for author in ("Ford", "Twain", "Wells"):
        own = books["author"] == author
        yield mix(f"books {author}", books.loc[own, "text"], books.loc[~own, "text"])
    forum = pd.read_parquet(data / "pan23_train.parquet")["paragraphs"].explode().drop_duplicates()
    on_ukraine = forum.str.contains("Ukrain|Russia|Putin")
    yield mix("forum, one subject", forum[on_ukraine].sample(600, random_state=7), forum[~on_ukraine])


def many_subjects(data: Path) -> Iterator[Mixture]:
    """Short texts on half of a source's subjects, with a few on each of the others."""
    for source, rows in table(data, "labelled_texts").groupby("source"):
        subjects = rows["label"].str.split(":").str[0]  # an opinion's label also has its stance
        for draw in (0, 1):
            own = subjects.isin(subjects.drop_duplicates().sample(frac=0.5, random_state=draw))
            yield mix(f"{source} {draw + 1}", rows.loc[own, "text"], rows.loc[~own, "text"], draw)


def foreign_endings(data: Path) -> Iterator[Mixture]:
    """100 long texts, of which five end with a passage from another source."""
    news, posts = (
        table(data, "journalists")["text"],
        table(data, "newsgroups").query("label == 'comp'")["text"],
    )
    essays, reviews = (
        pd.read_parquet(data / "school_essays.parquet")["student"],
        table(data, "movie_reviews")["text"],
    )
    books = table(data, "books")
    chapters = books.groupby(["book", books.groupby("book").cumcount() // 8])["text"].agg("\n\n".join)
    ford = books.query("author == 'Ford'")["text"].tolist()
    sections = pd.Series(["\n\n".join(ford[start : start + 4]) for start in range(0, 400, 4)])
    on_religion = table(data, "newsgroups").query("label == 'rel'")["text"].str.split().str.join(" ")
    pairs = {
        "sections": (sections, on_religion, "\n\n"),
        "news": (news, books["text"], "\n\n"),
        "reviews": (reviews, news.str[:600].str.lower(), " "),
        "essays": (essays, posts, "\n\n"),
        "chapters": (chapters, news.str[:600], "\n\n"),
    }
    for name, (hosts, guests, gap) in pairs.items():
        texts = (
            (hosts[hosts.str.len() > 2_000] if len(hosts) > 100 else hosts)
            .sample(100, random_state=1)
            .tolist()
        )
        endings = guests[guests.str.len().between(400, 800)].sample(5, random_state=1)
        texts[:5] = [text + gap + ending for text, ending in zip(texts, endings, strict=False)]
        yield Mixture(name, texts, np.arange(100) < 5)
