import textwrap

import numpy as np
import pytest

from textad.breach.features.axes import CHATBOT
from textad.breach.features.surface import SURFACE
from textad.breach.lenses import scan
from textad.breach.notes import NotEnglishProse
from textad.breach.verdict import decide

WITH_AND_WITHOUT_MODEL = pytest.mark.parametrize("settings", [{}, {"encoder": "corpus"}])


@WITH_AND_WITHOUT_MODEL
def test_finds_the_inserted_passage(analysed, sample, true_borders, settings):
    verdict = decide(analysed(sample, **settings))
    assert verdict.borders == true_borders
    assert verdict.answer == "1 passage reads differently"
    assert [passage.group for passage in verdict.passages] == [0, 1, 0]
    assert 0 < verdict.false_alarm_rate <= 0.06


@WITH_AND_WITHOUT_MODEL
def test_one_writer_comes_back_clean(analysed, host, settings):
    verdict = decide(analysed(host, **settings))
    assert (verdict.answer, verdict.borders) == ("No change of style found", ())
    assert not verdict.flagged.any()


def test_a_change_that_lasts_to_the_end(analysed, host, guest):
    opening = host[: host.index("What I would do")]
    assert decide(analysed(opening + guest, encoder="corpus")).borders == (len(opening),)


def test_two_passages_in_one_voice_share_a_group(analysed, host, guest):
    first, second = guest.strip().split("\n\n")
    text = host.replace("Then I started", f"{first}\n\nThen I started").replace(
        "I'd also", f"{second}\n\nI'd also"
    )
    verdict = decide(analysed(text))
    assert verdict.answer == "2 passages read differently"
    assert [text[slice(*passage.span)].strip() for passage in verdict.passages[1::2]] == [first, second]
    assert [passage.group for passage in verdict.passages] == [0, 1, 0, 1, 0]


def test_no_paragraph_breaks(analysed, sample):
    text = " ".join(paragraph for paragraph in sample.split("\n\n") if len(paragraph) > 250)
    expected = (text.index("The efficacy"), text.index("So here's my plan"))
    assert decide(analysed(text, encoder="corpus")).borders == expected


def test_typography_is_not_style(analysed, host):
    paragraphs = host.split("\n\n")
    curly = [text.replace("'", "’") if 3 <= at <= 6 else text for at, text in enumerate(paragraphs)]
    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(text, 72, break_on_hyphens=False)) for text in curly)
    plain, altered = (analysed(text, encoder="corpus").scores.statistic for text in (host, wrapped))
    np.testing.assert_allclose(altered, plain, atol=1e-3)


def test_a_quoted_passage_is_left_out_unless_asked_for(analysed, sample, guest):
    text = sample.replace(guest, f"“{' '.join(guest.split())}”\n\n")
    assert decide(analysed(text, encoder="corpus")).borders == ()
    assert text.index("“") in decide(analysed(text, encoder="corpus", skip_quoted=False)).borders


def test_a_long_document_is_scanned_in_blocks(analysed, sample, true_borders, monkeypatch):
    monkeypatch.setattr(scan, "_MOST_BLOCKS", 30)
    assert decide(analysed(sample + "\n", encoder="corpus")).borders == true_borders


def test_another_language_gets_a_warning_and_no_false_alarm_rate(analysed):
    text = " ".join(
        f"Der Zug Nummer {number} kommt heute leider wieder später als geplant." for number in range(50)
    )
    analysis = analysed(text, encoder="corpus")
    assert analysis.notes == (NotEnglishProse(),)
    assert decide(analysis).false_alarm_rate is None


def test_run_measures_match_a_direct_calculation():
    random = np.random.default_rng(0)
    vectors, weights = random.normal(size=(30, 8)) + 0.5, random.integers(10, 40, 30).astype(float)
    blocks = scan.make_blocks({SURFACE.name: vectors, CHATBOT: vectors[:, :1]}, weights, np.ones(30, bool))
    inside = (np.arange(30) >= 5) & (np.arange(30) < 12)
    run, rest = (np.average(vectors[side], axis=0, weights=weights[side]) for side in (inside, ~inside))
    measures = scan.run_measures(blocks, np.array([5]), np.array([12]))
    assert measures["chatbot.side*gap"].item() == pytest.approx(np.tanh(run[0] - rest[0]), rel=1e-5)
    assert measures["surface.alike"].item() == pytest.approx(
        run @ rest / np.linalg.norm(run) / np.linalg.norm(rest), rel=1e-5
    )
