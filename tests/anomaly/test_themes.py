import json
from html import escape

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

from tests.conftest import ROOT
from textad import CorpusDetector, read_corpus
from textad.anomaly.themes.communities import _louvain

FOREIGN = [
    f"{planet} {fact}"
    for planet in ("Saturn", "Jupiter", "Neptune", "Uranus")
    for fact in (
        "is a planet with icy moons.",
        "orbits the sun far beyond Mars.",
        "shines in a telescope at night.",
    )
]


@pytest.fixture(scope="module")
def detector(sample):
    return CorpusDetector().fit([*sample.texts, *FOREIGN])


def test_a_foreign_subject_is_one_theme_and_the_furthest(detector):
    furthest = max(detector.themes_, key=lambda theme: theme["distance"])
    foreign = set(range(310, 310 + len(FOREIGN)))
    assert foreign <= set(furthest["rows"]) and len(furthest["rows"]) <= 1.5 * len(foreign)


def test_themes_are_distinct_largest_first_and_those_of_the_table(detector):
    names, sizes = zip(*((theme["name"], len(theme["rows"])) for theme in detector.themes_), strict=True)
    assert len(set(names)) == len(names) > 4 and list(sizes) == sorted(sizes, reverse=True)
    expected = np.full(len(detector.scores_), "", object)
    for theme in detector.themes_:
        expected[theme["rows"]] = theme["name"]
    assert detector.results_["anomaly_context"].tolist() == expected.tolist()


def test_dropping_a_few_rows_keeps_the_themes(detector, sample):
    fewer = CorpusDetector(epochs=1).fit([*sample.texts[3:], *FOREIGN])
    both = (detector.results_["anomaly_context"][3:], fewer.results_["anomaly_context"])
    assert adjusted_mutual_info_score(*both) > 0.8


def test_a_number_of_contexts_gives_exactly_so_many(sample):
    assert len(CorpusDetector(encoder="corpus", contexts=4, epochs=2).fit(sample).themes_) == 4


@pytest.mark.parametrize("encoder", ["auto", "corpus"])
@pytest.mark.parametrize("source", ["twenty texts", "a log"])
def test_small_corpora_and_logs_have_themes(sample, source, encoder):
    log = ROOT / "tests/fixtures/inputs/exports/templated_logs.csv"
    texts = sample.texts[:20] if source == "twenty texts" else read_corpus(log).texts
    themes = CorpusDetector(encoder=encoder, epochs=1).fit(texts).themes_
    assert all(theme["name"] for theme in themes)
    # Twenty short texts have few words in common.
    assert sum(len(theme["rows"]) for theme in themes) > len(texts) / (2 if encoder == "auto" else 5)


def test_the_command_writes_the_same_themes_and_a_summary(detector, sample, textad, tmp_path):
    pd.DataFrame({"text": [*sample.texts, *FOREIGN]}).to_csv(tmp_path / "in.csv", index=False)
    written = ("--themes", tmp_path / "themes.json", "--summary", tmp_path / "summary.html")
    assert textad("score", tmp_path / "in.csv", "--out", tmp_path / "out.csv", *written)[0] == 0
    assert json.loads((tmp_path / "themes.json").read_text()) == detector.themes_
    assert escape(detector.themes_[0]["name"]) in (tmp_path / "summary.html").read_text()


def test_the_same_graph_gives_the_same_themes_however_often_it_is_asked():
    links = np.random.default_rng(0).integers(600, size=(600, 8))
    first, *others = (_louvain(links, 0).tolist() for _ in range(3))
    assert others == [first, first] and len(set(first)) > 1
