"""Long texts are skimmed, and read again if they look unusual. So few are read again here that it shows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textad import read_corpus
from textad.anomaly.fitting import Fitting
from textad.anomaly.highlighting import highlights_to_end
from textad.anomaly.passes import screen
from textad.anomaly.passes.skimming import KEY_WORDS, Skimmed, key_words
from textad.anomaly.pipeline import Fitted, Listener, analyse
from textad.anomaly.preparing.terms import term_counts
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.storage import load_model, save_model
from textad.encoders.transformer.encoder import TransformerEncoder
from textad.store import corpus_task
from textad.store.corpus_runs import corpus_request
from textad.store.execution import Preview, Task
from textad.store.workspace import Workspace
from textad.text.content_words import WordFilter
from textad.text.words import words

READ_AGAIN = 15
STRAY = (
    "Jupiter has dozens of moons made of ice and rock. Astronomers first saw the four largest through a small "
    "telescope, and probes have since flown past them. One hides a salty ocean under its frozen crust, another "
    "is covered in sulphur volcanoes, and the outermost is scarred by ancient craters."
)


@pytest.fixture(scope="module", autouse=True)
def few_read_again():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screen, "FEWEST_READ_AGAIN", READ_AGAIN)
        yield


@pytest.fixture(scope="module")
def texts(sample):
    usual = sorted({text for text in sample.texts if {"parcel", "refund", "order"} & set(words(text))})
    random = np.random.default_rng(0)
    # Without full stops, or sentences that recur would be left out as shared blocks.
    long = [" ".join(words(" ".join(random.choice(usual, 7, replace=False)))) for _ in range(99)]
    return [STRAY, *long, *usual[:20]]


@pytest.fixture(scope="module")
def watched(texts):
    """The analysis, and in order what the encoder was given and what the listener was told."""
    events, encode = [], TransformerEncoder.encode
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            TransformerEncoder, "encode", lambda self, some: events.append(some) or encode(self, some)
        )
        listener = Listener(skimmed=lambda *told: events.append(told))
        return analyse(texts, Fitting(CorpusSettings()), None, listener, findings=False), events


@pytest.fixture(scope="module")
def analysis(watched):
    return watched[0]


def test_the_first_pass_is_told_before_the_second_reads_the_most_unusual_long_texts(watched, texts):
    (first, (positions, scores), second, *later) = watched[1]
    assert positions[scores.argmax()] == 0
    assert max(len(words(text)) for text in first[:100]) <= KEY_WORDS and first[100:] == texts[100:]
    assert set(second) == {texts[at] for at in positions[np.argsort(-scores[:100])[:READ_AGAIN]]}
    assert not later, "no text is encoded or ranked twice"


def test_the_stray_is_read_whole_and_ranks_first(analysis):
    scored = analysis.scored
    assert scored.scores.auto.argmax() == 0 and not scored.cut[0]
    assert scored.cut.sum() == 100 - READ_AGAIN
    assert any(
        "85 of 120 texts are long" in str(note) and "key words" in str(note) for note in analysis.notes
    )


def test_a_saved_detector_reads_a_text_as_far_whatever_its_batch(analysis, texts, tmp_path):
    save_model(analysis.fitted.model, tmp_path / "saved.textad")
    model = load_model(tmp_path / "saved.textad")
    loaded = Fitted(model, model.load_encoder())
    new = [STRAY.replace("Jupiter", "The planet"), " ".join(texts[100:107])]
    together = analyse([*texts, *new], loaded, findings=False).scored
    np.testing.assert_allclose(together.scores.auto[:-2], analysis.scored.scores.auto, atol=1e-4)
    assert together.cut[-2:].tolist() == [False, True]
    for at in (0, 1, 2, 110, -2, -1):
        alone = analyse([[*texts, *new][at]], loaded, findings=False).scored
        assert alone.scores.auto[0] == pytest.approx(together.scores.auto[at], abs=1e-4)


@pytest.mark.parametrize("long", [READ_AGAIN, READ_AGAIN + 1])
def test_the_row_that_brings_in_skimming_changes_the_reading_of_one_text(texts, long):
    analysis = analyse([*texts[:long], *texts[100:]], Fitting(CorpusSettings()), findings=False)
    assert analysis.scored.cut.sum() == long - READ_AGAIN


def test_reading_everything_skims_nothing(texts):
    analysis = analyse(texts[:30], Fitting(CorpusSettings(read_everything=True)), findings=False)
    assert analysis.fitted.model.screen is None and not analysis.scored.cut.any()


def test_a_skimmed_texts_words_are_marked_where_they_stand(analysis, texts):
    row = int(analysis.scored.cut.argmax())
    spans = analysis.scored.highlights(row).spans.tolist()
    assert spans == [list(span) for span in key_words(texts[row], WordFilter())]


def test_an_opened_text_is_highlighted_to_its_end(analysis, texts):
    text = " ".join([*texts[1:9], "It ended with a meteorite."])
    scored = analyse([text], analysis.fitted, findings=False).scored
    whole = highlights_to_end(analysis.fitted.model, analysis.fitted.encoder, scored, 0, text)
    assert scored.highlights(0).spans.max() < len(text) / 2
    assert whole.spans.tolist() == [list(span) for _, span in WordFilter()(text)]
    np.testing.assert_allclose(whole.attention.sum(axis=0), 1, atol=1e-4)
    marked = {text[start:end] for start, end in whole.odd_spans}
    assert set(scored.odd_words(0, text)) <= marked and whole.odd_spans[-1][0] > len(text) * 0.9


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(
        st.sampled_from(["the ", "Café ", "订单", "没到", "👍", "x9, ", "\n", "z" * 30, "a b "]), min_size=60
    )
)
def test_skimming_never_leaves_a_text_empty_or_adds_to_it(parts):
    text = "".join(parts)
    (skimmed,) = Skimmed.of([text], term_counts([text]), WordFilter()).texts
    assert bool(skimmed.strip()) == bool(text.strip())
    assert all(stretch in text for stretch in skimmed.split())


def test_a_run_previews_the_words_ranking_and_then_the_first_pass(texts, tmp_path):
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "long.csv", index=False)
    request = corpus_request(read_corpus(tmp_path / "long.csv"), CorpusSettings(epochs=1))
    workspace, events = Workspace.of(), []
    workspace.store_inputs(request := workspace.placed(request))
    progress = lambda stage, *_: events.append(stage)  # noqa: E731
    corpus_task.execute(Task(workspace, request, tmp_path / "output", progress, preview=events.append))
    before = events[: events.index("Second pass: reading the unusual texts")]
    previews = [event for event in before if isinstance(event, Preview)]
    assert [preview.skimmed for preview in previews] == [False, True]
    assert previews[1].texts[0] == STRAY
    assert [event for event in events if isinstance(event, Preview)] == previews, "scoring had nothing to add"
