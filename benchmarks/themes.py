"""The themes at default settings: against labels and BERTopic's clustering, with a foreign subject, and their names.

python -m benchmarks.themes DATA [--parts labels foreign names]
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score as agreement

from benchmarks.corpora import arguments, table
from textad.anomaly.fitting import Fitting
from textad.anomaly.pipeline import CorpusAnalysis, analyse
from textad.anomaly.settings import CorpusSettings
from textad.encoders.cache import EncodingCache

NAMED, EXAMPLES = 15, 3


def _analysed(texts: Sequence[str], cache: EncodingCache) -> CorpusAnalysis:
    return analyse(list(texts), Fitting(CorpusSettings()), cache, findings=False)


def _labelled(data: Path) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "tickets", pd.read_csv(data / "tickets.csv").rename(columns={"category": "label"}).fillna("")
    for source, rows in table(data, "labelled_texts").groupby("source"):
        yield str(source), rows.assign(label=rows["label"].str.split(":").str[0])


def _as_bertopic(vectors: np.ndarray) -> np.ndarray:
    from sklearn.cluster import HDBSCAN
    from umap import UMAP

    reduced = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)
    return HDBSCAN(min_cluster_size=10, copy=True).fit_predict(
        reduced.fit_transform(vectors.astype(np.float32))
    )


def labels(data: Path, cache: EncodingCache) -> None:
    for name, rows in _labelled(data):
        analysis, kept = _analysed(rows["text"], cache), np.random.default_rng(0).random(len(rows)) > 0.01
        ours, again = analysis.themes.of_row, _analysed(rows["text"][kept], cache).themes.of_row
        print(
            f"{name}: {ours.max() + 1} themes, {(ours < 0).mean():.1%} in none; "
            f"AMI {agreement(rows['label'], ours):.3f}, "
            f"UMAP and HDBSCAN {agreement(rows['label'], _as_bertopic(analysis.scored.vectors)):.3f}; "
            f"without 1% of the rows {agreement(ours[kept], again):.3f}",
            flush=True,
        )


def foreign(data: Path, cache: EncodingCache) -> None:
    sources = dict(_labelled(data))
    sources["tickets"] = sources["tickets"].query("off_topic == 0")
    pairs = [
        ("tickets", "assistant_requests", "play_radio"),
        ("tickets", "opinions", "climate"),
        ("assistant_requests", "paper_titles", "18"),
        ("paper_titles", "news_stories", "76"),
    ]
    for host, guest, subject in pairs:
        guests = sources[guest].loc[sources[guest]["label"] == subject, "text"][:90].tolist()
        hosts = sources[host]["text"][: round(len(guests) / 0.03) - len(guests)].tolist()
        themes = sorted(_analysed(guests + hosts, cache).themes.themes, key=lambda theme: -theme.distance)
        f1s = [2 * (theme.rows < len(guests)).sum() / (len(theme.rows) + len(guests)) for theme in themes]
        print(
            f"{subject} among {host}: F1 {max(f1s):.2f}, place {np.argmax(f1s) + 1} by distance", flush=True
        )


def names(data: Path, cache: EncodingCache) -> None:
    """Prints them with some of their texts, to be read."""
    corpora = {
        "tweets": table(data, "tweets")["text"].sample(3_000, random_state=0),
        "product_reviews": pd.read_parquet(data / "product_reviews.parquet")["review"].dropna(),
        "newsgroups": table(data, "newsgroups")["text"].sample(3_000, random_state=0),
        "chinese_reviews": table(data, "odd_kinds").query("corpus == 'chinese_reviews'")["text"],
    }
    for name, texts in corpora.items():
        themes = _analysed(texts, cache).themes.themes
        print(f"\n{name}: {len(themes)} themes")
        for theme in themes[:NAMED]:
            examples = (
                " ".join(texts.iloc[row].split())[:60]
                for row in theme.rows[:: len(theme.rows) // EXAMPLES + 1]
            )
            print(f"{len(theme.rows):5,} {theme.name} [{theme.parent}] | {' | '.join(examples)}", flush=True)


if __name__ == "__main__":
    parts = {"labels": labels, "foreign": foreign, "names": names}
    given = arguments(__doc__, tuple(parts))
    for part in given.parts:
        parts[part](given.data, EncodingCache(given.cache / "encodings.sqlite"))
