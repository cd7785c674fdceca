from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import OneClassSVM

from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.preparing import terms
from textad.anomaly.preparing.passages import split_passages
from textad.anomaly.preparing.table import prepare
from textad.anomaly.ranking import cutoff, ocsvm
from textad.anomaly.ranking.measures import measure
from textad.encoders.base import unit
from textad.encoders.vectors.encoder import StaticEncoder
from textad.encoders.vectors.word_vectors import WordTable
from textad.text.content_words import WordFilter
from textad.text.words import fold, word_spans, words


def test_near_duplicates_are_grouped_and_others_are_not():
    long = "the quick brown fox jumps over a lazy dog near our old garden gate"
    table = prepare([long, "", long.upper() + "!", long + " today", "the quick brown fox sleeps", long])
    groups = table.to_rows(table.groups, -1).tolist()
    assert [groups.index(group) for group in groups] == [0, 1, 0, 0, 4, 0] and len(table) == 4


def test_neighbour_distances_match_brute_force():
    vectors = unit(np.random.default_rng(0).normal(size=(700, 8))).astype(np.float32)
    counts, groups = terms.term_counts([f"w{at % 50} x" for at in range(700)]), np.arange(700)
    found = measure(Reference(vectors, counts, groups, WordFilter()), vectors, counts, groups)
    distances = 1 - vectors @ vectors.T + 9 * np.eye(700)
    np.testing.assert_allclose(found.neighbours, np.sort(distances, axis=1)[:, :5].mean(axis=1), atol=1e-5)
    assert (found.nearest == np.argsort(distances, axis=1)[:, :3]).all()


def test_the_cut_off_comes_from_the_scores():
    random = np.random.default_rng(0)
    even, bell = random.uniform(size=2000), random.normal(size=2000)
    assert (even > cutoff.threshold_from_scores(even)).sum() == 0
    mixed = np.r_[bell, random.normal(8, 1, 100)]
    assert 100 <= (mixed > cutoff.threshold_from_scores(mixed)).sum() <= 115
    assert cutoff.threshold_at_rate(np.arange(1.0, 100), 0.05) == 95
    assert cutoff.threshold_at_rate(np.arange(10.0), 0.001) == 9


def test_svm_pooling_and_scores():
    table = WordTable(["cat", "dog"], np.array([[1, 0], [-1, 2]], np.float32))
    texts = ["cat cat dog unknown"]
    encoded, weights = StaticEncoder(table).encode(texts), np.ones(terms.COLUMNS, np.float32)
    weights[terms.column("cat")] = 3
    for pooling, expected in {"mean": [1, 2], "tfidf": [5, 2], "max": [1, 2]}.items():
        np.testing.assert_allclose(
            ocsvm.pool(texts, encoded, pooling, weights)[0], unit(np.array(expected)), atol=1e-6
        )
    points = unit(np.random.default_rng(0).normal(1, 1, (60, 5)))
    reference = OneClassSVM(kernel="linear", nu=0.2).fit(points)
    expected = -reference.decision_function(points) / reference.dual_coef_.sum()
    np.testing.assert_allclose(
        ocsvm.boundary_scores(points, ocsvm.fit_boundary(points, 0.2)), expected, atol=1e-4
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t PANIC: cafe\u0301 4x4", ["don't", "panic", "café", "4x4"]),
        ("👨‍👩‍👧 ऑर्डर नहीं\r\nلم يصل", ["👨‍👩‍👧", "ऑर्डर", "नहीं", "لم", "يصل"]),
        ("订单没到ok", ["订单", "没到", "ok"]),
    ],
)
def test_words_in_any_script(text, expected):
    assert words(text) == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from(["word ", "e\u0301 ", "👍", ".\r\n\r\n", "订", "İ'", "end. ", "a b c d "]),
        max_size=300,
    )
)
def test_offsets_of_words_and_passages(pieces):
    text = "".join(pieces)
    assert [fold(text[start:end]) for start, end in word_spans(text)] == words(text)
    spans = split_passages(text)
    assert "".join(text[start:end] for start, end in spans) == text
    assert all(end == start for (_, end), (start, _) in pairwise(spans))
    assert max(end - start for start, end in spans) <= 640
