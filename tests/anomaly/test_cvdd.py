import math

import numpy as np
import pytest

from textad.anomaly.cvdd.network import CVDD
from textad.anomaly.cvdd.training import alpha_at, learning_rates, train_cvdd, untrained
from textad.anomaly.settings import CorpusSettings, preset
from textad.encoders.base import EncodedTexts, starts_of


def packed(*texts):
    table = np.concatenate(texts).astype(np.float32)
    count, words = len(texts), len(table)
    starts = starts_of([len(text) for text in texts])
    vectors = np.zeros((count, table.shape[1]), np.float32)
    return EncodedTexts(vectors, table, np.arange(words), np.zeros((words, 2)), starts, np.zeros(count, bool))


def by_the_paper(words, w1, w2, contexts):
    """One text at a time, in the paper's notation and in float64."""
    h, c = words.T, contexts.T
    raised = np.exp(np.tanh(h.T @ w1) @ w2)
    a = raised / raised.sum(axis=0)
    m = h @ a
    cosines = [
        m[:, k] @ c[:, k] / np.linalg.norm(m[:, k]) / np.linalg.norm(c[:, k]) for k in range(c.shape[1])
    ]
    return (1 - np.array(cosines)) / 2, a


@pytest.fixture
def case():
    random = np.random.default_rng(1)
    weights = [random.normal(size=shape) for shape in ((6, 4), (4, 3), (3, 6))]
    return weights, [random.normal(size=(length, 6)) for length in (1, 9, 4)]


def test_a_case_worked_out_by_hand():
    # Logits ln 3 and 0 give attention 3/4 and 1/4, so m = (3, 1) / 4 and its cosine to (1, 0) is 3 / sqrt(10).
    network = CVDD(np.array([[math.atanh(0.5)], [0]]), np.array([[2 * math.log(3)]]), np.array([[1.0, 0]]))
    distances, attention = network.read(packed(np.eye(2)))
    assert attention[:, 0] == pytest.approx([0.75, 0.25])
    assert distances[0, 0] == pytest.approx((1 - 3 / math.sqrt(10)) / 2, abs=1e-6)


def test_distances_and_attention_match_the_formulas(case):
    weights, texts = case
    distances, attention = CVDD(*weights).read(packed(*texts))
    expected = [by_the_paper(text, *weights) for text in texts]
    np.testing.assert_allclose(distances, [one[0] for one in expected], atol=1e-5)
    np.testing.assert_allclose(attention, np.concatenate([one[1] for one in expected]), atol=1e-5)


@pytest.mark.parametrize("alpha", [0, 0.1, 30])
@pytest.mark.parametrize("penalty", ["contexts", "attention"])
def test_loss_matches_the_formulas(case, alpha, penalty):
    weights, texts = case
    read = [by_the_paper(text, *weights) for text in texts]
    fit = np.mean([s @ np.exp(-alpha * s) / np.exp(-alpha * s).sum() for s, _ in read])
    grams = [weights[2] @ weights[2].T] if penalty == "contexts" else [a.T @ a for _, a in read]
    expected = fit + 0.01 * np.mean([np.linalg.norm(gram - np.eye(3), "fro") ** 2 for gram in grams])
    assert CVDD(*weights).loss(packed(*texts), alpha, 0.01, penalty).item() == pytest.approx(
        expected, rel=1e-4
    )


def test_a_score_does_not_depend_on_the_batch(case):
    weights, texts = case
    network = CVDD(*weights)
    alone = np.concatenate([network.read(packed(text))[0] for text in texts])
    together = network.read(packed(np.full((500, 6), 9.0), *texts, np.zeros((0, 6))))[0]
    np.testing.assert_allclose(together[1:-1], alone, atol=1e-6)
    assert together[-1] == pytest.approx(0.5)


def test_the_papers_schedule():
    assert [alpha_at("annealed", epoch / 100) for epoch in (0, 19, 20, 40, 60, 99)] == [
        0,
        0,
        1e-4,
        1e-3,
        1e-2,
        0.1,
    ]
    assert learning_rates(128, preset("paper")) == [0.01] * 80 + [0.001] * 120


def test_the_default_length_is_bounded_and_never_past_the_papers():
    assert len(learning_rates(3000, preset("default"))) == 150
    assert learning_rates(3000, preset("default", method="cvdd")) == [0.01] * 240 + [0.001] * 60
    assert learning_rates(64, preset("default", method="cvdd")) == [0.01] * 40 + [0.001] * 60
    assert (preset("paper").epochs, preset("paper").penalty_weight) == (100, 1)


def test_ranking_by_cvdd_takes_the_papers_alpha_unless_told_otherwise():
    assert preset("default").alpha_schedule == "sharp"
    assert (
        preset("default", method="cvdd").alpha_schedule
        == preset("default", encoder="glove.6B").alpha_schedule
        == "annealed"
    )
    assert preset("default", method="cvdd", alpha_schedule="zero").alpha_schedule == "zero"


def test_training_finds_two_planted_directions_and_repeats():
    random = np.random.default_rng(0)
    texts = packed(*(np.eye(8)[[at % 2] * 3] + random.normal(0, 0.2, (3, 8)) for at in range(80)))
    assert np.linalg.norm(untrained(texts, 2, 0).arrays()["contexts"], axis=1) == pytest.approx(1)
    network, losses = train_cvdd(texts, CorpusSettings(contexts=2, epochs=20))
    nearest = network.read(texts)[0].argmin(axis=1)
    assert len(losses) == 40 and np.mean(losses[-6:]) < np.mean(losses[:2])
    assert len(set(nearest[::2])) == len(set(nearest[1::2])) == 1 and nearest[0] != nearest[1]
    assert train_cvdd(texts, CorpusSettings(contexts=2, epochs=20))[1] == losses
    assert train_cvdd(texts, CorpusSettings(contexts=2, epochs=20, seed=1))[1] != losses
