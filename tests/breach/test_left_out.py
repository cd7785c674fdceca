import textwrap

import pytest

from tests.breach.test_present_day import CHATBOT, PUPIL
from tests.breach.test_views import Page
from textad import BreachDetector
from textad.breach.left_out import amount_lines, warning_lines
from textad.breach.storage import load_analysis, save_analysis
from textad.breach.verdict import decide
from textad.views.document_report import document_report

INDENTED = textwrap.indent(textwrap.fill(CHATBOT, 70), "    ")


def essay(passage, lead_in=""):
    return "\n\n".join([PUPIL[0], PUPIL[1] + lead_in, passage, PUPIL[2]])


@pytest.mark.parametrize("passage", [INDENTED, f"\t{CHATBOT}", f"“{CHATBOT}”", f"> {CHATBOT}"])
def test_a_passage_that_is_only_set_as_a_quotation_is_named(analysed, passage):
    analysis = analysed(essay(passage), encoder="corpus")
    verdict = decide(analysis)
    assert (verdict.borders, verdict.marked_if_compared) == ((), (range(10, 15),))
    assert amount_lines(analysis) == ["Left out as quotations: 88 of 291 words."]
    assert "would have been marked: sentences 11 to 15" in warning_lines(analysis, verdict)[0]
    assert not decide(analysis, 100).marked_if_compared


@pytest.mark.parametrize(
    "text",
    [
        essay(INDENTED, " A doctor explains it:"),
        essay(INDENTED, " This is how a doctor puts it."),
        essay(f"{INDENTED} (Lee 12)"),
        essay(f"{INDENTED}\n\n— Dr Lee"),
        essay(f"“{CHATBOT}” [3]"),
        essay(f"A doctor said “{CHATBOT}”"),
    ],
)
def test_a_lead_in_or_a_citation_makes_it_a_quotation(analysed, text):
    analysis = analysed(text, encoder="corpus")
    assert analysis.skipped.count("quotation") >= 5 and not decide(analysis).marked_if_compared


def test_the_writers_own_indented_paragraph_is_not_named(analysed, host):
    analysis = analysed(host.replace("\n\nThen I started", "\n\n\tThen I started"), encoder="corpus")
    assert analysis.unattributed and not decide(analysis).marked_if_compared


def test_it_is_named_where_too_little_is_left_to_compare(analysed):
    analysis = analysed("\n\n".join([PUPIL[0], f"“{CHATBOT}”", PUPIL[2]]), encoder="corpus")
    verdict = decide(analysis)
    assert (verdict.answer, verdict.marked_if_compared) == ("Too short to tell", (range(5, 10),))


def test_it_is_stored_and_said_in_the_report_the_api_and_the_command(analysed, textad, tmp_path):
    save_analysis(analysed(essay(INDENTED), encoder="corpus"), tmp_path / "saved")
    analysis = load_analysis(tmp_path / "saved")
    said = [*amount_lines(analysis), *warning_lines(analysis, decide(analysis))]
    detector = BreachDetector(encoder="corpus").fit(essay(INDENTED))
    assert len(said) == 2 and detector.notes_ == said and detector.left_out_.count("quotation") == 5
    (tmp_path / "a.txt").write_text(essay(INDENTED))
    _, printed = textad("breaches", tmp_path / "a.txt", "--out", tmp_path / "out", "--encoder", "corpus")
    report = Page(document_report(analysis, decide(analysis))).text
    assert all(line in report and f"a.txt: {line}" in printed for line in said)
