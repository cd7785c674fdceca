"""The style lens on a short school essay. Both texts are model-written, one in a pupil's manner."""

import numpy as np
import pytest

from textad.breach.evidence import comparisons, evidence_for
from textad.breach.features.axes import along_axes
from textad.breach.features.habits import HABIT_RATES, HABITS, spelling_slips
from textad.breach.fitted_parts import fitted_part
from textad.breach.lenses.style import offsets
from textad.breach.verdict import decide
from textad.views.document_heatmap import pooled_distances

PUPIL = [
    "I think school should start later becuase most kids are to tired in the morning. My bus comes at 6:40 and "
    "it is still dark outside when i get on it. Half the people on it are asleep and the other half are trying "
    "to finish there homework. When we get to first period nobody is realy listening. The teacher gets mad but "
    "its not our fault we cant stay awake.",
    "Another reason is that kids dont have time to eat breakfast. I usualy just grab something and run out the "
    "door. By third period my stomach is making noises and i cant think about math. My freind skips it every "
    "day and she gets headaches alot. If we had one more hour we could sit down and eat like normal people.",
    "Some people say that we would just stay up later if school started later. Maybe some kids would do that "
    "but not all of them. I have practice until seven and then i have to eat and do my homework so i cant go "
    "to bed any earlyer. So thats why i think school should start later. I hope you think about it becuase it "
    "would help alot of us.",
]
CHATBOT = (
    "Moreover, a later start time offers significant benefits for adolescents' overall well-being. Research "
    "consistently demonstrates that adequate sleep enhances memory, concentration, and emotional regulation. "
    "By aligning academic schedules with students' natural circadian rhythms, schools can foster a more "
    "productive and supportive learning environment. Additionally, well-rested students are better equipped "
    "to navigate the challenges of daily life, from managing stress to building meaningful relationships. "
    "Ultimately, prioritizing sleep is not merely a matter of convenience; it is an essential investment in "
    "long-term academic success and personal growth."
)
MIXED = [*PUPIL[:2], CHATBOT, PUPIL[2]]
WITH_AND_WITHOUT_MODEL = pytest.mark.parametrize("settings", [{}, {"encoder": "corpus"}])


@WITH_AND_WITHOUT_MODEL
@pytest.mark.parametrize("gap", ["\n\n", " "])
def test_a_chatbots_paragraph_is_found_also_in_one_block(analysed, settings, gap):
    text = gap.join(MIXED)
    # With no paragraph breaks to go by, a border may be a sentence or two out.
    expected = pytest.approx((text.index(CHATBOT), text.index(PUPIL[2])), abs=130 * (gap == " "))
    assert decide(analysed(text, **settings)).borders == expected


@WITH_AND_WITHOUT_MODEL
def test_two_hundred_words_come_back_clean_with_a_miss_rate_and_a_candidate(analysed, settings):
    analysis = analysed("\n\n".join(PUPIL), **settings)
    verdict = decide(analysis)
    assert (verdict.answer, len(analysis.document.text.split()) // 10) == ("No change of style found", 20)
    assert verdict.false_alarm_rate <= 0.05 < verdict.found_rate < 0.6 < verdict.chatbot_found_rate
    assert 3 <= len(verdict.candidate) < 10


def test_the_rates_follow_the_threshold_and_the_length(analysed, sample):
    short = analysed("\n\n".join(PUPIL))
    assert decide(short, 2).found_rate > decide(short).found_rate > decide(short, 8).found_rate
    assert decide(short).found_rate != decide(analysed(sample)).found_rate


@WITH_AND_WITHOUT_MODEL
def test_the_found_passage_is_a_block_in_the_heatmap(analysed, settings):
    analysis = analysed("\n\n".join(MIXED), **settings)
    inside = decide(analysis).flagged
    distances = pooled_distances(analysis, range(len(inside))).distances
    within = max(distances[np.ix_(side, side)].mean() for side in (inside, ~inside))
    assert distances[np.ix_(inside, ~inside)].mean() > 3 * within


def test_the_evidence_can_be_said_aloud(analysed):
    analysis = analysed("\n\n".join(MIXED))
    (comparison,) = comparisons(analysis, decide(analysis))
    statements = evidence_for(analysis, comparison).statements
    assert comparison.title == "Passage 1: sentences 11 to 15"
    assert any(it.startswith("Long words: one in every") and "“significant”" in it for it in statements)
    assert any(
        it.startswith("No spelling slips here, but one in every") and "“becuase”" in it for it in statements
    )


def test_only_differences_within_a_document_reach_the_lens():
    rows, weights = np.random.default_rng(0).random((9, len(HABITS) + 3)), np.arange(1, 10)
    part = fitted_part("style_model_free", {})
    first, shifted = (along_axes({HABIT_RATES: rows + shift}, weights, part) for shift in (0, 0.5))
    for name, places in first.items():
        np.testing.assert_allclose(shifted[name], places, atol=1e-9)


@pytest.mark.parametrize("name", ["style", "style_model_free"])
def test_neither_length_nor_poor_spelling_lowers_the_bar(name):
    part = fitted_part(name, {})
    assert (np.diff([offsets(words, 0, part) for words in (200, 500, 2000, 90_000)], axis=0) <= 0).all()
    assert (np.diff([offsets(500, slips, part) for slips in (0, 0.5, 2, 10)], axis=0) <= 0).all()


def test_what_is_no_spelling_slip():
    correct = "Nguyen's colour, centres, realised, travelled, smartphones, driverless, apps and a@exampel"
    assert spelling_slips(f"{correct} or pre-existing co-operation.") == []
    assert spelling_slips("Thier freind dont beleive it.") == ["freind", "dont", "beleive"]
