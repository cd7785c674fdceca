"""The model reads a sample, its student every text, and the model the most suspect. Here the sample is tiny."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.corpora import foreign_endings, table
from textad import CorpusDetector, read_corpus
from textad.anomaly.encoding import budget
from textad.anomaly.encoding.highlighting import highlights_to_end
from textad.anomaly.fitting import Fitting
from textad.anomaly.pipeline import Fitted, analyse
from textad.anomaly.settings import CorpusSettings, preset
from textad.anomaly.storage import load_model, save_model
from textad.encoders.base import DEFAULT_ENCODER
from textad.encoders.student import Student
from textad.encoders.transformer.encoder import TransformerEncoder
from textad.store import corpus_task
from textad.store.corpus_runs import corpus_request
from textad.store.execution import Task
from textad.store.workspace import Workspace
from textad.text.content_words import WordFilter
from textad.text.words import words

STRAY = (
    "Jupiter has dozens of moons made of ice and rock. Astronomers first saw the four largest through a small "
    "telescope, and probes have since flown past them. One hides a salty ocean under its frozen crust, another "
    "is covered in sulphur volcanoes, and the outermost is scarred by ancient craters."
)


@pytest.fixture(scope="module", autouse=True)
def small_budget():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budget, "SAMPLE_CHARACTERS", 40_000)
        patch.setattr(budget, "MORE_READ_AGAIN", 10)
        yield


@pytest.fixture(scope="module")
def texts(sample):
    """A stray text, a long one with a stray ending, and usual ones of several passages and of one."""
    usual = sorted({text for text in sample.texts if {"parcel", "refund", "order"} & set(words(text))})
    random = np.random.default_rng(0)
    # Without full stops, or sentences that recur would be left out as shared blocks.
    long = [
        " ".join(words(" ".join(random.choice(usual, 6 + 8 * (at % 4), replace=False)))) for at in range(100)
    ]
    ending = STRAY.replace("Jupiter", "That planet").replace(". ", "; ")
    return [STRAY, f"{long[99]}\n\n{ending}", *long[:99], *usual[:20]]


@pytest.fixture(scope="module")
def watched(texts):
    """The analysis, and the passages that the model read."""
    read, encode = [], TransformerEncoder.encode
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            TransformerEncoder, "encode", lambda self, some: read.extend(some) or encode(self, some)
        )
        return analyse(texts, Fitting(CorpusSettings())), read


@pytest.fixture(scope="module")
def analysis(watched):
    return watched[0]


def test_the_model_reads_part_of_the_corpus_once_and_the_strays_lead(watched, texts):
    analysis, read = watched
    assert len(set(read)) == len(read) and sum(map(len, read)) < 0.6 * sum(map(len, texts))
    assert {0, 1} < set(np.argsort(-analysis.scored.scores.auto)[:10])
    assert "Unusual words" in analysis.columns()["anomaly_reason"][0]
    assert any("student" in str(note) for note in analysis.notes)


def test_a_student_predicts_the_models_vectors_and_its_examples_are_held_out(sample):
    encoder, texts = TransformerEncoder(DEFAULT_ENCODER), list(dict.fromkeys(sample.texts))
    vectors = encoder.embed(texts)
    predicted = Student.fit(encoder, texts[:200], vectors[:200]).embed(encoder, texts)
    alike, by_the_mean = (predicted * vectors).sum(axis=1), vectors @ vectors.mean(axis=0)
    assert alike[200:].mean() > by_the_mean.mean() + 0.3
    assert alike[:200].mean() == pytest.approx(alike[200:].mean(), abs=0.05)


def test_with_a_saved_detector_a_score_does_not_depend_on_its_batch(analysis, texts, tmp_path):
    save_model(analysis.fitted.model, tmp_path / "saved.textad")
    loaded = Fitted.load(load_model(tmp_path / "saved.textad"))
    batch = [*texts, STRAY.replace("moons", "satellites"), " ".join(texts[101:108])]
    together = analyse(batch, loaded, findings=False).scored.scores
    np.testing.assert_allclose(together.auto[:-2], analysis.scored.scores.auto, atol=1e-3)
    for at in (0, 1, 2, 5, 110, -2, -1):
        alone = analyse([batch[at]], loaded, findings=False).scored.scores
        assert alone.auto[0] == pytest.approx(together.auto[at], abs=1e-3)
        assert alone.distances[0] == pytest.approx(together.distances[at], abs=1e-3)
    assert np.isnan(analyse([" "], loaded).scored.scores.auto).all()


@pytest.mark.parametrize("encoder", ["auto", "corpus"])
def test_the_order_of_the_rows_changes_nothing(texts, encoder):
    forward, backward = (CorpusDetector(encoder=encoder, epochs=2).fit(texts[::step]) for step in (1, -1))
    pd.testing.assert_frame_equal(forward.results_, backward.results_[::-1].reset_index(drop=True))
    assert [one["title"] for one in forward.findings_] == [one["title"] for one in backward.findings_]


@pytest.mark.parametrize(
    "settings", [CorpusSettings(read_everything=True, epochs=1), preset("paper", epochs=1)]
)
def test_reading_everything_and_the_papers_ranking_have_no_student(texts, settings):
    analysis = analyse(texts[:60], Fitting(settings), findings=False)
    assert not analysis.scored.cut.any() and (np.diff(analysis.scored.word_starts) > 0).all()


def test_cvdds_distances_are_estimated_for_unread_texts_unless_they_rank(analysis, texts):
    unread = np.diff(analysis.scored.word_starts) == 0
    read = analyse(texts, analysis.fitted.for_method("cvdd"), findings=False).scored
    assert unread.sum() > 50 and (np.diff(read.word_starts) > 0).all()
    estimates, true = (scored.scores.distances[unread].ravel() for scored in (analysis.scored, read))
    assert (
        np.corrcoef(estimates, true)[0, 1] > 0.4
    )  # these texts are shuffles of one stock, and hardly differ


def test_an_opened_text_is_highlighted_to_its_end(analysis, texts):
    row = next(row for row in np.flatnonzero(analysis.scored.cut) if len(texts[row]) > 1_500)
    whole = highlights_to_end(
        analysis.fitted.model, analysis.fitted.encoder, analysis.scored, row, texts[row]
    )
    assert whole.spans.tolist() == [list(span) for _, span in WordFilter()(texts[row])]
    np.testing.assert_allclose(whole.attention.sum(axis=0), 1, atol=1e-2)


def test_a_run_previews_the_words_ranking_and_then_the_students(texts, tmp_path):
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "long.csv", index=False)
    request = corpus_request(read_corpus(tmp_path / "long.csv"), CorpusSettings(epochs=1))
    workspace, previews = Workspace.of(), []
    workspace.store_inputs(request := workspace.placed(request))
    corpus_task.execute(
        Task(workspace, request, tmp_path / "output", lambda *_: None, preview=previews.append)
    )
    assert [preview.by_student for preview in previews] == [False, True] and STRAY in previews[1].texts[:3]


@pytest.mark.slow
def test_foreign_endings_of_long_texts_rank_high(shared_data, monkeypatch):
    monkeypatch.setattr(budget, "SAMPLE_CHARACTERS", 450_000)
    mixture = next(one for one in foreign_endings(shared_data) if one.name == "reviews")
    scores = CorpusDetector(epochs=1).fit(mixture.texts).scores_
    assert mixture.foreign[np.argsort(-scores)[:10]].sum() == 5


def test_twenty_reference_texts_do_not_make_an_unseen_form_odd(shared_data):
    from sklearn.metrics import roc_auc_score

    stories = table(shared_data, "reuters").assign(text=lambda rows: rows["text"].str[:400])
    reference = stories.query("split == 'train' and label == 'crude'").sample(20, random_state=0)
    test = stories.query("split == 'test'").groupby("label").head(30)
    scores = (
        CorpusDetector(known_normal=True, epochs=1).fit(reference["text"]).decision_function(test["text"])
    )
    assert roc_auc_score(test["label"] != "crude", scores) > 0.9
