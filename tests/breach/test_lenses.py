from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from textad.breach.analysis import BreachSettings, analyse, analyse_class, plain_document
from textad.breach.lenses import LENSES
from textad.breach.lenses.base import Answers
from textad.breach.lenses.outliers import OUTLIERS, mean_distances
from textad.breach.notes import EncoderNotDownloaded, IdenticalSentences, StyleModelNotDownloaded
from textad.breach.storage import load_analysis, save_analysis
from textad.breach.verdict import decide
from textad.encoders.base import unit
from textad.errors import InputError, LimitError, ModelUnavailableError
from textad.views.document_report import document_report

EVERY_LENS = pytest.mark.parametrize("lens", LENSES)


def test_outlier_statistic_is_the_papers():
    vectors = unit(np.random.default_rng(0).normal(size=(7, 5)))
    np.testing.assert_allclose(mean_distances(vectors), (1 - vectors @ vectors.T).sum(axis=1) / 7)


def test_outliers_finds_the_odd_sentence(analysed):
    fruit = "".join(f"{name} are a sweet fruit. " for name in ("Apples", "Pears", "Plums", "Figs", "Dates"))
    verdict = decide(analysed(fruit + "The gearbox needs new oil.", "outliers"), 0.6)
    assert (verdict.borders, verdict.answer) == ((len(fruit),), "1 sentence stands out")


@pytest.mark.parametrize("settings", [{}, {"encoder": "corpus"}])
def test_any_finds_the_inserted_passage(analysed, sample, true_borders, settings):
    borders = decide(analysed(sample, "any", **settings)).borders
    assert len(borders) < 8
    assert all(min(abs(border - true) for border in borders) < 30 for true in true_borders)


@pytest.mark.parametrize("lens", ["any", "outliers"])
def test_word_vectors_as_the_encoder(analysed, sample, data, lens):
    analysis = analysed(sample, lens, encoder=str(data / "vectors_300d.txt.gz"))
    verdict = decide(analysis)
    assert 0 < len(verdict.borders) < 12
    assert analysis.threshold_range[0] <= verdict.threshold <= analysis.threshold_range[1]
    assert verdict.false_alarm_rate is None


@EVERY_LENS
def test_a_higher_threshold_never_adds_a_border(analysed, sample, lens):
    analysis = analysed(sample, lens)
    low, high, _ = analysis.threshold_range
    verdicts = [decide(analysis, threshold) for threshold in [low - 20, *np.linspace(low, high, 30), 1000]]
    for lower, higher in pairwise(verdicts):
        assert set(higher.borders) <= set(lower.borders)
        assert higher.false_alarm_rate <= lower.false_alarm_rate
    assert verdicts[0].borders
    assert not verdicts[-1].borders
    for verdict in verdicts:
        assert "".join(sample[slice(*passage.span)] for passage in verdict.passages) == sample


@EVERY_LENS
@pytest.mark.parametrize("text", ["", " \r\n", "One sentence only."])
def test_too_short(analysed, lens, text):
    verdict = decide(analysed(text, lens))
    assert (verdict.answer, verdict.borders, verdict.false_alarm_rate) == ("Too short to tell", (), None)


@EVERY_LENS
def test_identical_sentences(analysed, lens):
    analysis = analysed("The same line again. " * 200, lens)
    assert decide(analysis).answer.startswith("No ")
    assert analysis.notes == (IdenticalSentences(),)


@EVERY_LENS
@pytest.mark.parametrize("text", ["Yes. No. " * 300, "👍. 订单没有送到。... ?\n\n" * 150, "word " * 3000])
def test_odd_documents_get_an_answer_without_numerical_trouble(analysed, lens, text):
    with np.errstate(divide="raise", invalid="raise"):
        verdict = decide(analysed(text, lens, encoder="corpus"))
    assert "".join(text[slice(*passage.span)] for passage in verdict.passages) == text
    assert not np.isinf(verdict.statistic).any()


@EVERY_LENS
def test_carries_on_when_the_models_cannot_be_downloaded(no_network, analysed, sample, lens):
    analysis = analyse(plain_document(sample), BreachSettings(lens))
    assert analysis.offline
    missing = {EncoderNotDownloaded()} | ({StyleModelNotDownloaded()} if LENSES[lens].features else set())
    assert set(analysis.notes) == missing
    assert (analysis.made_with.encoder, analysis.made_with.style_models) == ("corpus", [])
    assert decide(analysis).borders == decide(analysed(sample, lens, encoder="corpus")).borders


@EVERY_LENS
def test_the_corpus_encoder_downloads_nothing(no_network, sample, lens):
    analysis = analyse(plain_document(sample), BreachSettings(lens, "corpus"))
    assert (no_network.attempts, analysis.offline, analysis.notes) == ([], False, ())


def test_a_chosen_encoder_is_never_swapped(no_network, sample):
    with pytest.raises(ModelUnavailableError):
        analyse(plain_document(sample), BreachSettings("outliers", "intfloat/e5-small-v2"))


@pytest.mark.parametrize("threshold", [float("nan"), float("inf"), "3", True])
def test_bad_threshold(analysed, threshold):
    with pytest.raises(InputError, match="threshold"):
        decide(analysed("Short."), threshold)


def test_a_new_lens_needs_only_its_entry_in_the_list(monkeypatch, sample, tmp_path):
    lens = replace(OUTLIERS, name="odd", statistic="Oddness", answers=Answers("None", "oddity", "oddities"))
    monkeypatch.setitem(LENSES, lens.name, lens)
    save_analysis(analyse(plain_document(sample), BreachSettings("odd", "corpus")), tmp_path)
    analysis = load_analysis(tmp_path)
    report = document_report(analysis, decide(analysis))
    assert " oddities</h1>" in report and "Oddness" in report and "wavy" in report


def test_unknown_lens():
    with pytest.raises(InputError, match="style, any, outliers"):
        BreachSettings("topic")


def test_sentence_limit(monkeypatch):
    monkeypatch.setenv("TEXTAD_MAX_SENTENCES", "2")
    with pytest.raises(LimitError, match="TEXTAD_MAX_SENTENCES"):
        analyse(plain_document("One. Two. Three."), BreachSettings())


@pytest.mark.parametrize("together", [1, 10**6])
def test_a_class_gives_each_essay_the_analysis_that_it_gets_alone(
    sample, host, analysed, monkeypatch, together
):
    monkeypatch.setattr("textad.breach.analysis.CHARACTERS_TOGETHER", together)
    monkeypatch.setenv("TEXTAD_MAX_SENTENCES", "200")
    texts = [host, "Too short.", "On it goes. " * 201, sample]
    first, short, refused, last = analyse_class(list(map(plain_document, texts)), BreachSettings())
    assert isinstance(refused, LimitError) and short.scores.too_short
    for got, alone in ((first, analysed(host)), (last, analysed(sample))):
        np.testing.assert_array_equal(got.scores.statistic, alone.scores.statistic)
        np.testing.assert_array_equal(got.subject_vectors, alone.subject_vectors)
