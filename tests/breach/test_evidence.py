from dataclasses import replace

import numpy as np
import pytest

from textad.breach.evidence import comparisons, evidence_for, explaining
from textad.breach.evidence.subject import subject_changed
from textad.breach.features.habits import HABITS
from textad.breach.lenses import LENSES
from textad.breach.verdict import decide


def first_evidence(analysis):
    return evidence_for(analysis, comparisons(analysis, decide(analysis))[0])


def test_a_passage_is_compared_with_the_main_text(analysed, sample):
    evidence = first_evidence(analysed(sample))
    rows = {row.measure: row for row in evidence.rows}
    assert rows["Words per sentence"].here > 2 * rows["Words per sentence"].there
    assert rows["Contractions per 100 words"].here == 0 < rows["Contractions per 100 words"].there
    assert any(it.startswith("No contractions here, but one in every") for it in evidence.statements)
    assert evidence.statements[-1] == "The subject stays much the same."


def test_a_border_is_compared_with_what_comes_before(analysed):
    opening = "".join(f"The walk to the old mill took us {hours} long hours. " for hours in range(2, 9))
    analysis = analysed(opening + "Yes. No. Stop. Go. Wait. Run.", "any", encoder="corpus")
    strength = np.where(np.arange(13) == 7, 1.0, 0.0)
    analysis = replace(analysis, scores=replace(analysis.scores, border_strength=strength))
    assert (
        "Sentences are shorter here: 1 word on average, against 11 before."
        in first_evidence(analysis).statements
    )


@pytest.mark.parametrize("lens", LENSES)
def test_a_negative_explains_its_strongest_candidate(analysed, sample, lens):
    analysis = analysed(sample, lens)
    (candidate,) = comparisons(analysis, decide(analysis, 1000))
    assert candidate.title.startswith("Strongest candidate")
    assert analysis.scores.statistic[candidate.first] == np.nanmax(analysis.scores.statistic)
    assert not set(candidate.here) & set(candidate.there)
    assert evidence_for(analysis, candidate).rows


def test_another_language_is_not_misspelt_english(analysed):
    text = "".join(
        f"Der Zug Nummer {number} kommt heute nicht, aber morgen {'sehr ' * number}spät. "
        for number in range(25)
    )
    rows = first_evidence(analysed(text, encoder="corpus")).rows
    assert [row.measure for row in rows] == ["Words per sentence", "Letters per word", "Commas per 100 words"]


def test_a_change_of_subject(analysed):
    baking = "Knead the dough well. Let the dough rise. Bake the loaf until brown. Cool the bread on a rack. "
    football = (
        "The striker scored twice. The keeper saved a penalty. The referee ended the match. We won the cup."
    )
    vectors = analysed(baking + football, "outliers").subject_vectors
    assert subject_changed(vectors[:4], vectors[4:]) is True
    assert subject_changed(vectors[::2], vectors[1::2]) is False
    assert subject_changed(vectors[:1], vectors[1:]) is None


def test_spelling():
    text = "The colour he realised in the center, an hour of size, don't John's"
    found = {habit.name: uses for habit in HABITS if (uses := habit.find(text))}
    assert found == {
        "British spellings": ["colour", "realised"],
        "American spellings": ["center"],
        "contractions": ["don't"],
        "commas": [", ", ", "],
    }


def test_both_borders_of_a_passage_lead_to_its_evidence(analysed, sample):
    analysis = analysed(sample)
    verdict = decide(analysis)
    (passage,), (first, stop) = comparisons(analysis, verdict), verdict.border_sentences
    found = [explaining([passage], verdict, at) for at in (first - 1, first, first + 1, stop, stop + 1)]
    assert found == [None, passage, passage, passage, None]


def test_a_small_count_comes_with_the_words_that_it_is_in(analysed):
    text = (
        "The walk to the old mill took us a few long hours. " * 30 + "We ran; we hid; we won. Go; run. Stop."
    )
    analysis = analysed(text.replace("hours. The", "hours; the", 1), "any", encoder="corpus")
    strength = np.where(np.arange(32) == 29, 1.0, 0.0)
    analysis = replace(analysis, scores=replace(analysis.scores, border_strength=strength))
    assert (
        "Semicolons: one in every 3 words here, but one in the 360 words before."
        in first_evidence(analysis).statements
    )
