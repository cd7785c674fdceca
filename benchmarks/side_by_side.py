"""Time and quality from the same runs, beside PyOD, BERTopic and cleanlab. Run it on an idle machine.

python -m benchmarks.side_by_side DATA [--parts posts queries themes labels]
"""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score, average_precision_score, f1_score

from benchmarks.corpora import arguments, mix, table
from benchmarks.timing import python

# Each as its own documentation has it. They read in.parquet, and write one value a row.
START = "import sys, pandas; rows = pandas.read_parquet(sys.argv[1]); texts = rows['text'].tolist()\n"
END = "\npandas.DataFrame({'value': values}).to_parquet(sys.argv[2])"
PYOD = """
from pyod.models.embedding import EmbeddingOD
values = EmbeddingOD.for_text("fast").fit(texts).decision_scores_
"""
BERTOPIC = """
from bertopic import BERTopic
values, _ = BERTopic().fit_transform(texts)
"""
CLEANLAB = """
from cleanlab.classification import CleanLearning
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression
vectors = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(texts)
learner = CleanLearning(LogisticRegression(max_iter=400), cv_n_folds=5, seed=0)
values = learner.find_label_issues(vectors, rows["label"].factorize()[0])["is_label_issue"]
"""


def _compare(
    title: str,
    rows: pd.DataFrame,
    other: tuple[str, str],
    ours: Callable[[pd.DataFrame, list[dict]], pd.Series],
    quality: Callable[[pd.Series], float],
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, out, found = (Path(scratch) / name for name in ("in.parquet", "out.parquet", "found.json"))
        rows.to_parquet(source)
        options = ["--out", out, "--findings", found, *["--label-column", "label"] * ("label" in rows)]
        cost = python("-m", "textad", "score", source, *options, TEXTAD_HOME=scratch)
        figure = quality(ours(pd.read_parquet(out), json.loads(found.read_bytes())))
        print(f"{len(rows):,} {title}: textad {figure:.3f}, {cost}", flush=True)
        cost = python("-c", START + other[1] + END, source, out)
        print(
            f"{len(rows):,} {title}: {other[0]} {quality(pd.read_parquet(out)['value']):.3f}, {cost}",
            flush=True,
        )


def _ranking(title: str, texts: list[str], foreign: np.ndarray) -> None:
    _compare(
        f"{title}, average precision",
        pd.DataFrame({"text": texts}),
        ("PyOD", PYOD),
        lambda scored, _: scored["anomaly_score"].fillna(-9),
        lambda scores: average_precision_score(foreign, scores),
    )


def posts(data: Path) -> None:
    rows = table(data, "newsgroups")
    is_own = rows["label"] == "comp"
    mixture = mix("", rows["text"][is_own].sample(3_800, random_state=0), rows["text"][~is_own])
    _ranking("posts", mixture.texts, mixture.foreign)


def queries(data: Path) -> None:
    tickets = pd.read_csv(data / "tickets.csv")
    _ranking("queries", tickets["text"].tolist(), tickets["off_topic"].to_numpy())


def themes(data: Path) -> None:
    rows = table(data, "labelled_texts").query("source == 'search_snippets'")
    _compare(
        "search snippets, AMI",
        rows[["text"]],
        ("BERTopic", BERTOPIC),
        lambda scored, _: scored["anomaly_context"].fillna(""),
        lambda found: adjusted_mutual_info_score(rows["label"], found),
    )


def labels(data: Path) -> None:
    rows, random = (
        table(data, "labelled_texts").query("source == 'assistant_requests'"),
        np.random.default_rng(0),
    )
    codes, names = rows["label"].factorize()
    flipped = random.random(len(rows)) < 0.03
    given = names[(codes + flipped * random.integers(1, len(names), len(rows))) % len(names)]

    def likely(scored: pd.DataFrame, findings: list[dict]) -> pd.Series:
        listed = [row for one in findings if one["key"] == "labels" for row in one["rows"]]
        return pd.Series(scored.index.isin(listed))

    _compare(
        "requests with 3% of their labels flipped, F1",
        rows[["text"]].assign(label=given),
        ("cleanlab", CLEANLAB),
        likely,
        lambda listed: f1_score(flipped, listed),
    )


PARTS = {part.__name__: part for part in (posts, queries, themes, labels)}

if __name__ == "__main__":
    given = arguments(__doc__, tuple(PARTS))
    for part in given.parts:
        PARTS[part](given.data)
